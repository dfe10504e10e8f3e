// A saved VM keeps metadata of one kind together. The system maps a file in windows of 64 KB, so a run that used a
// little of every class would otherwise map all that it never reads.
#pragma once

#include "runtime/memory/Metadata.h"

namespace jaot {

enum class Shelf : uint8_t { Classes, Methods, Fields, Pools, Code, Count };

/// Where to put metadata that would belong in `own`: there, unless the VM is to be saved.
Arena& shelved(Arena& own, Shelf shelf);
/// Copies bytes to a VM that is to be saved, with no padding: among the names, or else to the archive.
const uint8_t* shelveBytes(Bytes bytes, bool isName);

/// Like `own.copy`, for what is seldom read and never written: class files, and the positions of calls.
const void* archiveBytes(Arena& own, std::span<const std::byte> bytes);
template <class T> std::span<const T> archive(Arena& own, std::span<const T> elements) {
  return {static_cast<const T*>(archiveBytes(own, std::as_bytes(elements))), elements.size()};
}

/// Unmaps a restored VM's archive, its names and the module image, most of which only start-up has read. They come back
/// on use.
void releaseArchive();

} // namespace jaot
