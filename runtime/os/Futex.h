// Sleeping on a word of memory, which is how every wait in the VM ends up in the kernel.
#pragma once

#include <atomic>
#include <climits>
#include <cstdint>
#include <ctime>

namespace jaot {

constexpr int64_t kNanosPerMilli = 1'000'000, kNanosPerSecond = 1'000'000'000;

int64_t nanosOn(clockid_t clock);
constexpr double millisecondsOf(int64_t nanos) { return static_cast<double>(nanos) / kNanosPerMilli; }
constexpr double secondsOf(int64_t nanos) { return static_cast<double>(nanos) / kNanosPerSecond; }

/// A moment on one of the system's clocks. The default one, and one that would overflow, never comes.
struct Deadline {
  int64_t nanos = INT64_MAX;
  clockid_t clock = CLOCK_MONOTONIC;

  static Deadline afterNanos(int64_t nanos);
  static Deadline afterMillis(int64_t millis);
  static Deadline atEpochMillis(int64_t millis);
};

namespace futex {

using Word = std::atomic<uint32_t>;

/// Sleeps if `word` holds `expected`, and may return early. False once the deadline has passed. Keeps errno.
bool wait(Word& word, uint32_t expected, Deadline deadline = {});
/// Safe in a signal handler.
void wake(Word& word, int threads = INT_MAX);

} // namespace futex
} // namespace jaot
