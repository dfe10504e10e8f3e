// A saved VM: a header, and then the pages of the metadata space, the image heap and the code space.
#pragma once

#include "runtime/vm/Vm.h"

namespace jaot {

/// Within `withBuildVm`: freezes the heap, and gives the VM's pages in turn to `append`.
Checked<> writeSnapshot(FunctionRef<Checked<>(Bytes)> append);

/// The header counts as metadata.
struct SnapshotParts {
  Bytes metadata, heap, code;
};
SnapshotParts partsOf(Bytes snapshot);

/// What a snapshot has that another, its base, has not.
struct SnapshotLayer {
  /// Stands for the metadata and the heap.
  std::string pages;
  /// How much of the start of the code is the base's.
  size_t sharedCodeBytes = 0;
};
SnapshotLayer layerOver(Bytes base, Bytes snapshot);

/// Whether a snapshot can serve `vmOptions`.
bool canRestore(SnapshotFile file);
/// Maps a snapshot over the reserved spaces; false if the file holds none. Without a VM, its metadata can be read.
bool mapSnapshot(SnapshotFile file);

} // namespace jaot
