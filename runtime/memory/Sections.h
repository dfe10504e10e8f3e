// A saved VM keeps metadata in sections, by kind. On a fault the kernel maps 64 KB of a file, so if each class lay in
// one piece, a run that used a little of every class would map much that it never reads.
#pragma once

#include "runtime/memory/Metadata.h"

namespace jaot {

enum class MetadataSection : uint8_t { Classes, Methods, MethodData, Fields, Pools, Code, Count };

/// Where to allocate metadata of one kind: in its section if the VM is to be saved, and otherwise in `own`.
Arena& arenaFor(Arena& own, MetadataSection section);
/// Only in a VM that is to be saved: copies bytes, unpadded, to the section of names or else to the cold section.
const uint8_t* copyToSection(Bytes bytes, bool isName);

/// Like `own.copy`, for what is seldom read and never written: class files, and the positions of calls. A VM that is to
/// be saved puts it in the cold section.
const void* copyColdBytes(Arena& own, std::span<const std::byte> bytes);
template <class T> std::span<const T> copyCold(Arena& own, std::span<const T> elements) {
  return {static_cast<const T*>(copyColdBytes(own, std::as_bytes(elements))), elements.size()};
}

/// Drops the pages of a restored VM's cold section, its names and the module image, most of which only start-up has
/// read. They come back from their files on use.
void dropColdPages();

} // namespace jaot
