// Finds out which compiled code is running. Unlike counters, sampling adds no instruction to that code.
#pragma once

#include "runtime/code/CompiledCode.h"

namespace jaot::sampler {

/// The kernel checks these timers only at its ticks, which come every 4 ms in Debian's configuration.
constexpr unsigned kSampleMicroseconds = 4000;

/// Once the process has used `delay` microseconds of processor time, `report` is called for every
/// kSampleMicroseconds of a thread's that end in compiled code. That thread calls it at its next poll, so it must not
/// be a safepoint. A short method's nearest callers are reported too.
void start(uint32_t delay, void (*report)(CompiledCode*));
/// Starts sampling without waiting for the rest of that delay.
void sampleFromNow();

} // namespace jaot::sampler
