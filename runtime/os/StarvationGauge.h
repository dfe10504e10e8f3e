#pragma once

#include "frontend/support/Support.h"
#include "runtime/os/Futex.h"

namespace jaot {

/// Tells whether a thread has lately had to wait for a processor during its work.
class StarvationGauge {
public:
  void measure(FunctionRef<void()> work) {
    int64_t wall = nanosOn(CLOCK_MONOTONIC), used = nanosOn(CLOCK_THREAD_CPUTIME_ID);
    work();
    wall_ += nanosOn(CLOCK_MONOTONIC) - wall - wall_ / kRemembered;
    used_ += nanosOn(CLOCK_THREAD_CPUTIME_ID) - used - used_ / kRemembered;
  }
  bool isStarved() const { return wall_ > kLeastNanos && used_ * 100 < wall_ * kLeastPercent; }

private:
  /// Estimates: the pieces of work that count, many time slices, and clearly less than a processor of its own.
  static constexpr int64_t kRemembered = 50, kLeastNanos = 200 * kNanosPerMilli, kLeastPercent = 60;
  int64_t wall_ = 0, used_ = 0;
};

} // namespace jaot
