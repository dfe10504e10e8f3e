// Finds out which compiled code is running. Unlike counters, it costs that code nothing.
#pragma once

#include "runtime/code/CompiledCode.h"

namespace jaot {

constexpr unsigned kSampleMicroseconds = 4000;

/// After `unsampled` microseconds of processor time, calls `report` for every kSampleMicroseconds that end in compiled
/// code. It runs in a signal handler, but the thread was in Java code: it holds no lock of the C library or the VM, so
/// `report` may take them. A short method's nearest callers are reported too.
void startSampling(uint32_t unsampled, void (*report)(CompiledCode*));
/// Ends the unsampled time early.
void sampleFromNow();

} // namespace jaot
