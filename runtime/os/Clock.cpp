#include "runtime/os/Clock.h"

#include "runtime/base/SnapshotHooks.h"
#include "runtime/os/Futex.h"

namespace jaot::javaClock {
namespace {

bool isSimulated = false;
int64_t simulatedMillis = 0;
const SnapshotHook simulateInBuilds{SnapshotEvent::BuildStarts, [] { isSimulated = true; }};

int64_t read(clockid_t clock) { return isSimulated ? ++simulatedMillis * kNanosPerMilli : nanosOn(clock); }

} // namespace

int64_t currentTimeMillis() { return read(CLOCK_REALTIME) / kNanosPerMilli; }

int64_t nanoTime() { return read(CLOCK_MONOTONIC); }

} // namespace jaot::javaClock
