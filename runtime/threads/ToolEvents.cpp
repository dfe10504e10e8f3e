#include "runtime/threads/ToolEvents.h"

#include "runtime/base/Checks.h"
#include "runtime/os/Futex.h"
#include "runtime/threads/Thread.h"

namespace jaot {

int64_t startTimeFor(ToolEvent event) { return isWanted(event) ? nanosOn(CLOCK_MONOTONIC) : 0; }

void runToolHooks(ToolEvent event, const ToolEventDetails& details) {
  ASSERT_MAY_SAFEPOINT();
  // Tools know only threads that have a java.lang.Thread.
  if (Thread::current().javaThread.bits) ToolHook::runAll(event, details);
}

[[gnu::noinline]] void notifyTools(ToolEvent event) { notifyTools(event, {}); }

} // namespace jaot
