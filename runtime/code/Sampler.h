// Finds out which compiled code is running. Unlike counters, it costs that code nothing.
#pragma once

#include "runtime/code/CompiledCode.h"

namespace jaot {

constexpr unsigned kSampleMicroseconds = 4000;

/// Calls `report` for every kSampleMicroseconds of processor time that end in compiled code. It runs in a signal
/// handler, but the thread was in Java code: it holds no lock of the C library or the VM, so `report` may take them.
/// A short method's nearest callers are reported too.
void startSampling(void (*report)(CompiledCode*));

} // namespace jaot
