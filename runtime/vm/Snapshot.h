// A saved VM: a header, and then the pages of the metadata space, the code space and the image heap.
#pragma once

#include "runtime/vm/Vm.h"

namespace jaot {

/// Maps a snapshot over the reserved spaces, unless it cannot serve `vmOptions`.
bool mapSnapshot(SnapshotFile file);

} // namespace jaot
