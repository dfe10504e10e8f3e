// Finds out which compiled code is running. Unlike counters, it costs that code nothing.
#pragma once

#include "runtime/code/CompiledCode.h"

namespace jaot::sampler {

constexpr unsigned kSampleMicroseconds = 4000;

/// Once the process has used `unsampled` microseconds of processor time, `report` is called for every
/// kSampleMicroseconds of a thread's that end in compiled code. That thread calls it at its next poll, so it must not
/// be a safepoint. A short method's nearest callers are reported too.
void start(uint32_t unsampled, void (*report)(CompiledCode*));
/// Ends the unsampled time early.
void sampleFromNow();

} // namespace jaot::sampler
