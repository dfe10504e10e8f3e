// One thread of a dump that HotSpotDiagnosticMXBean.dumpThreads writes. It lists no monitors.
#include "runtime/heap/Heap.h"
#include "runtime/java/Call.h"
#include "runtime/java/Known.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/sync/JavaThread.h"

namespace jaot {
namespace {

constexpr std::string_view kSnapshotName = "jdk/internal/vm/ThreadSnapshot";
constinit KnownClass snapshotClass{kSnapshotName}, enumClass{"java/lang/Enum"},
    virtualThreadClass{"java/lang/VirtualThread"};
constinit KnownField<Object*> snapshotName{snapshotClass, "name"}, snapshotCarrier{snapshotClass, "carrierThread"},
    snapshotTrace{snapshotClass, "stackTrace"}, snapshotBlocker{snapshotClass, "blockerObject"},
    threadName{known::thread, "name"}, parkBlocker{known::thread, "parkBlocker"},
    carrierThread{virtualThreadClass, "carrierThread"};
constinit KnownField<int32_t> snapshotStatus{snapshotClass, "threadStatus"}, ordinal{enumClass, "ordinal"};
constinit KnownMethod threadState{known::thread, "threadState"}, getStackTrace{known::thread, "getStackTrace"};

/// By the ordinals of Thread.State.
constexpr ThreadStatus kStatuses[] = {ThreadStatus::New,     ThreadStatus::Runnable,     ThreadStatus::Blocked,
                                      ThreadStatus::Waiting, ThreadStatus::TimedWaiting, ThreadStatus::Terminated};

Result<Object*> create(Object* thread) {
  ThreadStatus status = kStatuses[ordinal.get(TRY(callVirtual<Object*>(threadState, thread)))];
  if (status == ThreadStatus::Terminated) return nullptr;
  Object* snapshot = TRY(heap::allocateInstance(snapshotClass));
  snapshotName.set(snapshot, threadName.get(thread));
  snapshotStatus.set(snapshot, static_cast<int32_t>(status));
  snapshotBlocker.set(snapshot, parkBlocker.get(thread));
  if (thread->klass == virtualThreadClass.get()) snapshotCarrier.set(snapshot, carrierThread.get(thread));
  snapshotTrace.set(snapshot, TRY(call<Object*>(getStackTrace, thread)));
  return snapshot;
}

constexpr Builtin kBuiltins[] = {builtin<create>("create")};
const BuiltinClass registration{kSnapshotName, kBuiltins};

} // namespace
} // namespace jaot
