// What each part of the VM does when the VM is saved and restored. Make one a global beside the state that it concerns:
//
//   SnapshotHook numberHashes{SnapshotEvent::BuildStarts, [] { hashesAreNumbered = true; }};
//
// The hooks of one event run in no particular order.
#pragma once

#include "runtime/base/Hook.h"

#include <cstdint>

namespace jaot {

enum class SnapshotEvent : uint8_t {
  /// This VM will run in order to be saved, and has yet to start. Nothing particular to the process may reach Java
  /// code from now on, and all that it does must repeat from run to run.
  BuildStarts,
  /// The heap has been frozen, and the spaces are about to be written.
  Saving,
  /// A snapshot has been mapped, for a run or for a further build. No Java code has run yet.
  Restored,
};

using SnapshotHook = Hook<SnapshotEvent>;

} // namespace jaot
