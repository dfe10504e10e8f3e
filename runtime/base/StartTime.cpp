#include "runtime/base/StartTime.h"

#include <chrono>

namespace jaot::startTime {
namespace {

template <class Clock> int64_t now() noexcept {
  return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
}

const int64_t startTicks = now<std::chrono::steady_clock>(), startSinceEpoch = now<std::chrono::system_clock>();

} // namespace

int64_t ticks() { return startTicks; }
int64_t sinceEpoch() { return startSinceEpoch; }
int64_t uptimeNanos() { return now<std::chrono::steady_clock>() - startTicks; }

} // namespace jaot::startTime
