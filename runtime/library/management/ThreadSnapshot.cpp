// One thread of a dump that HotSpotDiagnosticMXBean.dumpThreads writes.
#include "runtime/heap/Heap.h"
#include "runtime/heap/Walk.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/Call.h"
#include "runtime/java/Known.h"
#include "runtime/java/StackTrace.h"
#include "runtime/library/management/ThreadReports.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/sync/JavaThread.h"

#include <algorithm>

namespace jaot {
namespace {

constexpr std::string_view kSnapshotName = "jdk/internal/vm/ThreadSnapshot";
constinit KnownClass snapshotClass{kSnapshotName}, lockClass{"jdk/internal/vm/ThreadSnapshot$ThreadLock"},
    enumClass{"java/lang/Enum"}, virtualThreadClass{"java/lang/VirtualThread"};
constinit KnownField<Object*> snapshotName{snapshotClass, "name"}, snapshotCarrier{snapshotClass, "carrierThread"},
    snapshotTrace{snapshotClass, "stackTrace"}, snapshotBlocker{snapshotClass, "blockerObject"},
    threadName{known::thread, "name"}, snapshotLocks{snapshotClass, "locks"}, lockObject{lockClass, "obj"},
    carrierThread{virtualThreadClass, "carrierThread"};
constinit KnownField<int32_t> snapshotStatus{snapshotClass, "threadStatus"}, ordinal{enumClass, "ordinal"},
    blockerKind{snapshotClass, "blockerTypeOrdinal"}, lockDepth{lockClass, "depth"};
constinit KnownMethod threadState{known::thread, "threadState"};

/// By the ordinals of Thread.State.
constexpr ThreadStatus kStatuses[] = {ThreadStatus::New,     ThreadStatus::Runnable,     ThreadStatus::Blocked,
                                      ThreadStatus::Waiting, ThreadStatus::TimedWaiting, ThreadStatus::Terminated};

/// The ordinals of BlockerLockType.
constexpr int32_t kParkBlocker = 0, kWaitingToLock = 1, kWaitingOn = 2;

bool isShown(JavaFrame frame) { return !frame.method->isHidden; }

Result<Object*> create(Object* thread) {
  ThreadStatus status = kStatuses[ordinal.get(TRY(callVirtual<Object*>(threadState, thread)))];
  if (status == ThreadStatus::Terminated) return nullptr;
  Object* snapshot = TRY(heap::allocateInstance(snapshotClass));
  snapshotName.set(snapshot, threadName.get(thread));
  snapshotStatus.set(snapshot, static_cast<int32_t>(status));
  if (thread->klass == virtualThreadClass.get()) snapshotCarrier.set(snapshot, carrierThread.get(thread));
  ThreadReporter reporter;
  ThreadReport report;
  heap::inspect(
      [&] { report = reporter.report(thread, SIZE_MAX, /*withMonitors=*/true, /*withSynchronizers=*/false); });
  snapshotBlocker.set(snapshot, jni::resolve(report.lock));
  blockerKind.set(snapshot, !report.awaitsMonitor             ? kParkBlocker
                            : status == ThreadStatus::Blocked ? kWaitingToLock
                                                              : kWaitingOn);
  TRY(initializeClass(lockClass));
  snapshotLocks.set(snapshot, TRY(mapToArray(lockClass, report.monitors, [&](auto monitor) -> Result<Object*> {
                      Object* lock = TRY(heap::allocateInstance(lockClass));
                      lockObject.set(lock, jni::resolve(monitor.first));
                      lockDepth.set(
                          lock, monitor.second < 0
                                    ? -1
                                    : std::ranges::count_if(std::span(report.frames).first(monitor.second), isShown));
                      return lock;
                    })));
  std::erase_if(report.frames, std::not_fn(isShown));
  snapshotTrace.set(snapshot, TRY(stackTraceElements(report.frames)));
  return snapshot;
}

constexpr Builtin kBuiltins[] = {builtin<create>("create")};
const BuiltinClass registration{kSnapshotName, kBuiltins};

} // namespace
} // namespace jaot
