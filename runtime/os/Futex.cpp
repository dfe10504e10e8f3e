#include "runtime/os/Futex.h"

#include <cerrno>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace jaot {
namespace {

int64_t toNanos(int64_t millis) { return millis > INT64_MAX / kNanosPerMilli ? INT64_MAX : millis * kNanosPerMilli; }

} // namespace

int64_t nanosOn(clockid_t clock) {
  timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * kNanosPerSecond + time.tv_nsec;
}

Deadline Deadline::afterNanos(int64_t nanos) {
  int64_t now = nanosOn(CLOCK_MONOTONIC);
  return {nanos > INT64_MAX - now ? INT64_MAX : now + nanos};
}

Deadline Deadline::afterMillis(int64_t millis) { return afterNanos(toNanos(millis)); }

Deadline Deadline::atEpochMillis(int64_t millis) { return {toNanos(millis), CLOCK_REALTIME}; }

bool futex::wait(Word& word, uint32_t expected, Deadline deadline) {
  int savedErrno = errno;
  timespec time{deadline.nanos / kNanosPerSecond, deadline.nanos % kNanosPerSecond};
  int operation = FUTEX_WAIT_BITSET_PRIVATE | (deadline.clock == CLOCK_REALTIME ? FUTEX_CLOCK_REALTIME : 0);
  long result = syscall(SYS_futex, &word, operation, expected, deadline.nanos == INT64_MAX ? nullptr : &time, nullptr,
                        FUTEX_BITSET_MATCH_ANY);
  bool timedOut = result != 0 && errno == ETIMEDOUT;
  errno = savedErrno;
  return !timedOut;
}

void futex::wake(Word& word, int threads) { syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, threads); }

} // namespace jaot
