// A saved VM keeps metadata in sections, by kind. A fault maps a whole window, so if each class lay in
// one piece, a run that used a little of every class would map much that it never reads.
#pragma once

#include "runtime/memory/Metadata.h"

namespace jaot {

enum class MetadataSection : uint8_t {
  Classes,
  Methods,
  MethodData,
  Fields,
  /// Each RuntimePool.
  Pools,
  /// Those of classes and members, which are read all through a run.
  Names,
  /// The rest of them.
  ClassFiles,
  /// Each CompiledCode, with the positions and live values of its calls.
  Code,
  Count,
};

/// Where to allocate metadata of one kind: in its section if the VM is to be saved, and otherwise in `own`.
Arena& arenaFor(Arena& own, MetadataSection section);
// These two are only for a VM that is to be saved.
Arena& sectionArena(MetadataSection section);
/// Copies bytes, unpadded.
const uint8_t* copyToSection(Bytes bytes, MetadataSection section);
/// What the section has taken of the metadata space.
size_t sizeOfSection(MetadataSection section);

} // namespace jaot
