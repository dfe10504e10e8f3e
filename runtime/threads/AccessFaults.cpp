#include "runtime/threads/AccessFaults.h"

#include "runtime/base/Options.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/model/Upcalls.h"

#include <csetjmp>

namespace jaot::accessFaults {
namespace {

constinit thread_local sigjmp_buf* guardedAccess [[gnu::tls_model("initial-exec")]] = nullptr;

/// A build must crash instead, or the zeros that it read could be saved.
bool areSurvivable = true;
const SnapshotHook crashInBuilds{SnapshotEvent::BuildStarts, [] { areSurvivable = false; }};

/// The VM cannot go on without its own files.
bool isOfVm(uintptr_t address) {
  return address < heapEndFor(referenceShift) ||
         address - reinterpret_cast<uintptr_t>(host.moduleImage.data()) < host.moduleImage.size();
}

} // namespace

bool survive(const void* address, void* signalContext) {
  if (!Thread::attached || !areSurvivable) return false;
  ThreadRecord& self = ThreadRecord::current();
  auto place = reinterpret_cast<uintptr_t>(address);
  if (!self.running || isOfVm(place) || place / kPageSize == processor::programCounterOf(signalContext) / kPageSize)
    return false;
  if (!guardedAccess && !self.detour.take(signalContext)) return false;
  if (!std::exchange(self.hasAccessFault, true)) self.nativeCallsAtFault = self.pins.nativeCalls;
  __atomic_store_n(&self.stackLimit, UINTPTR_MAX, __ATOMIC_RELAXED);
  if (guardedAccess) siglongjmp(*guardedAccess, 1);
  return true;
}

void guard(FunctionRef<void()> access) {
  sigjmp_buf end;
  if (sigsetjmp(end, 0) == 0) {
    guardedAccess = &end;
    access();
  }
  guardedAccess = nullptr;
}

Thrown throwNow() {
  ThreadRecord& self = ThreadRecord::current();
  self.hasAccessFault = false;
  __atomic_store_n(&self.stackLimit, self.realStackLimit, __ATOMIC_SEQ_CST);
  // The limit may also have been raised for this.
  self.poll();
  return throwNew("java/lang/InternalError", "a fault occurred in an unsafe memory access operation");
}

} // namespace jaot::accessFaults
