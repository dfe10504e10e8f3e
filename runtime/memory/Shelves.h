// A saved VM keeps metadata of one kind together. The system maps a file in windows of 64 KB, so a run that used a
// little of every class would otherwise map all that it never reads.
#pragma once

#include "runtime/memory/Metadata.h"

namespace jaot {

enum class Shelf : uint8_t { Classes, Names, Methods, Fields, Pools, Code, Count };

/// Where to put metadata that would belong in `own`: there, unless the VM is to be saved.
Arena& shelved(Arena& own, Shelf shelf);
/// The same text, on its shelf if the VM is to be saved. Looking for a name then reads no class file.
std::string_view shelvedName(std::string_view name);

/// Like `own.copy`, for what is seldom read and never written: class files, and the positions of calls.
const void* archiveBytes(Arena& own, std::span<const std::byte> bytes);
template <class T> std::span<const T> archive(Arena& own, std::span<const T> elements) {
  return {static_cast<const T*>(archiveBytes(own, std::as_bytes(elements))), elements.size()};
}

/// Unmaps a restored VM's archive and the module image, most of which only start-up has read. They come back on use.
void releaseArchive();

} // namespace jaot
