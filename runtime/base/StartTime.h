// When the process started, for uptimes.
#pragma once

#include <cstdint>

namespace jaot::startTime {

/// In nanoseconds, by CLOCK_MONOTONIC and since the epoch.
int64_t ticks();
int64_t sinceEpoch();

int64_t uptimeNanos();

} // namespace jaot::startTime
