// What the collector sees of the stacks that no thread is running on.
//
// A fiber that has parked lately is a root. Once all that it points to is old it is settled: its chunk lists those
// objects, so collections no longer read its frames, and it dies with its continuation.
#pragma once

#include "runtime/sync/Fibers.h"

namespace jaot::fibers::idleStacks {

/// Before a fiber first yields. It may load classes.
Result<> prepare();

// These need the fiber's lock, or the world stopped.
/// For one that has just parked, or whose frames may change.
void add(Fiber& fiber);
/// For one that is about to run or change.
void unsettle(Fiber& fiber);

} // namespace jaot::fibers::idleStacks
