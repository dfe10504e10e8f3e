// The bounds of the whole heap, from the options and from what the system allows the process.
// `maxBytes`, which Heap.h declares, is defined with them.
#pragma once

#include "runtime/heap/Heap.h"

namespace jaot::heap::limits {

constexpr size_t kSmallestHeap = 2 * kMiB;

/// Ends the process if the options contradict each other.
void check();
/// Whether an option bears on `maxBytes`. If none does, it is at most 24 GB, and a short program never needs it.
bool areGiven();
/// At least `maxBytes`, and quick to find, because it reads no control group unless `areGiven`.
size_t upperBound();
/// What -Xms or -XX:InitialRAMPercentage asks for, or 0.
size_t initialBytes();
/// The footprint that a collection may reach while objects exist twice.
size_t copyLimit();
/// How many addresses the heap may take; SIZE_MAX if the process has no limit on them.
size_t addressBytes();

} // namespace jaot::heap::limits
