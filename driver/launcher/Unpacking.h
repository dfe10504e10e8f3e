// Reading the embedded files that are packed. Only what is asked for is unpacked, and little of it stays in memory.
#pragma once

#include "driver/launcher/Embedded.h"

namespace jaot::embedded {

/// False if some of it was left out. The range lies within the file.
bool readPacked(const EmbeddedFile& file, size_t position, std::span<uint8_t> contents);
/// How many bytes from this position are either all there or all left out.
size_t extentOfChunk(const EmbeddedFile& file, size_t position);

/// Room for all of a packed module image, in which only the index can be read until `unpackInView` has filled a part.
/// `executable` is this program's descriptor.
Bytes viewOfImage(const EmbeddedFile& image, int executable);
bool unpackInView(const EmbeddedFile& image, Bytes part);

/// Writes all of any embedded file; false on failure.
bool writeContents(const EmbeddedFile& file, int descriptor);

} // namespace jaot::embedded
