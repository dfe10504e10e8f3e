// Reading the embedded files that are packed. Only what is asked for is unpacked, and little of it stays in memory.
#pragma once

#include "driver/launcher/Embedded.h"

namespace jaot::embedded {

/// False if some of it was left out, or there is no memory. The range lies within the file.
bool readPacked(const EmbeddedFile& file, size_t position, std::span<uint8_t> contents);
/// How many bytes from this position are either all there or all left out.
size_t extentOfChunk(const EmbeddedFile& file, size_t position);

/// Address space for the whole module image. Its index can be read at once, and any other part after `unpackInView`.
Bytes viewOfImage(const EmbeddedFile& image);
bool unpackInView(const EmbeddedFile& image, Bytes part);

/// Reads a part of any embedded file; false, with errno set, on failure.
bool readContents(const EmbeddedFile& file, size_t position, std::span<uint8_t> contents);
/// Writes all of any embedded file; false on failure.
bool writeContents(const EmbeddedFile& file, int descriptor);

} // namespace jaot::embedded
