#include "runtime/java/Exceptions.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/sync/VirtualThreads.h"

namespace jaot {
namespace {

Result<> enterSpecial(Object* continuation, bool /*hasStarted*/, bool isVirtualThread) {
  return fibers::enter(continuation, isVirtualThread);
}

int32_t isPinned() { return static_cast<int32_t>(fibers::pinningOf(Thread::current())); }

Result<int32_t> doYield() {
  if (int32_t reason = isPinned()) return reason;
  TRY(fibers::prepareToYield());
  fibers::yield();
  return 0;
}

void pin() {
  if (Thread& thread = Thread::current(); thread.fiber) ++thread.pins.criticalSections;
}

Result<> unpin() {
  Thread& thread = Thread::current();
  if (!thread.fiber) return {};
  if (!thread.pins.criticalSections) return throwNew("java/lang/IllegalStateException", "Not pinned");
  --thread.pins.criticalSections;
  return {};
}

constexpr Builtin kBuiltins[] = {builtin<doNothing>("registerNatives"),
                                 builtin<enterSpecial>("enterSpecial"),
                                 builtin<doYield>("doYield"),
                                 builtin<isPinned>("isPinned0"),
                                 builtin<pin>("pin"),
                                 builtin<unpin>("unpin")};
const BuiltinClass registration{"jdk/internal/vm/Continuation", kBuiltins};

constexpr Builtin kSupportBuiltins[] = {builtin<always<true>>("isSupported0")};
const BuiltinClass supportRegistration{"jdk/internal/vm/ContinuationSupport", kSupportBuiltins};

// Tools learn of virtual threads from their fibers.
constexpr Builtin kThreadBuiltins[] = {
    builtin<doNothing>("registerNatives"),
    builtin<doNothing>("notifyJvmtiStart"),
    builtin<doNothing>("notifyJvmtiEnd"),
    builtin<doNothing>("notifyJvmtiMount"),
    builtin<doNothing>("notifyJvmtiUnmount"),
    builtin<doNothing>("notifyJvmtiHideFrames"),
    builtin<doNothing>("notifyJvmtiDisableSuspend"),
    builtin<doNothing>("postPinnedEvent"),
    builtin<virtualThreads::takeUnblocked>("takeVirtualThreadListToUnblock"),
};
const BuiltinClass threadRegistration{"java/lang/VirtualThread", kThreadBuiltins};

} // namespace
} // namespace jaot
