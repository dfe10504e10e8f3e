#include "runtime/sync/VirtualThreads.h"

#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/os/Futex.h"

namespace jaot::virtualThreads {
namespace {

constinit KnownClass virtualThreadClass{"java/lang/VirtualThread"};
constinit KnownField<int32_t> stateField{virtualThreadClass, "state"};
constinit KnownField<bool> notifiedField{virtualThreadClass, "notified"},
    isListedField{virtualThreadClass, "onWaitingList"};
constinit KnownField<int64_t> timeoutField{virtualThreadClass, "timeout"};
constinit KnownField<Object*> nextField{virtualThreadClass, "next"};

/// The library's constants for a thread's state.
constinit KnownField<int32_t> running{virtualThreadClass, "RUNNING"}, blocking{virtualThreadClass, "BLOCKING"},
    blocked{virtualThreadClass, "BLOCKED"}, waiting{virtualThreadClass, "WAITING"}, waited{virtualThreadClass, "WAIT"},
    timedWaiting{virtualThreadClass, "TIMED_WAITING"}, timedWaited{virtualThreadClass, "TIMED_WAIT"};

std::atomic<Object*> unblocked = nullptr;
futex::Word arrivals = 0;
const RootSet root{RootSet::Strength::Strong, [](RootSet::Visitor visit) { unblocked = visit(unblocked); }};

void yieldIn(Object* virtualThread, KnownField<int32_t>& state) {
  stateField.atomicIn(virtualThread) = state.getStatic();
  fibers::yield();
}

} // namespace

Fiber* unmountable() {
  ASSERT_MAY_SAFEPOINT();
  Thread& thread = Thread::current();
  Object* self = thread.fiber ? thread.fiber->pinned.virtualThread : nullptr;
  if (!self || !jdk::traits().monitorsUnmount || fibers::pinningOf(thread) != fibers::Pinning::None) return nullptr;
  if (stateField.get(self) != running.getStatic()) return nullptr;
  if (fibers::prepareToYield().ok()) return Fiber::of(thread);
  takePendingException();
  return nullptr;
}

void block(Object* virtualThread) { yieldIn(virtualThread, blocking); }

void wait(Object* virtualThread, int64_t milliseconds) {
  timeoutField.set(virtualThread, milliseconds);
  yieldIn(virtualThread, milliseconds ? timedWaiting : waiting);
}

void notify(Object* virtualThread) {
  notifiedField.atomicIn(virtualThread) = true;
  int32_t state = stateField.atomicIn(virtualThread);
  if (state == waited.getStatic() || state == timedWaited.getStatic())
    stateField.atomicIn(virtualThread).compare_exchange_strong(state, blocked.getStatic());
}

void forgetNotification(Object* virtualThread) { notifiedField.atomicIn(virtualThread) = false; }

void unblock(Object* virtualThread) {
  NoSafepointScope noSafepoint;
  if (isListedField.atomicIn(virtualThread).exchange(true)) return;
  Object* next = unblocked;
  do nextField.set(virtualThread, next);
  while (!unblocked.compare_exchange_weak(next, virtualThread));
  if (next) return;
  ++arrivals;
  futex::wake(arrivals);
}

Object* takeUnblocked() {
  for (;;) {
    uint32_t seen = arrivals;
    if (Object* list = unblocked.exchange(nullptr)) return list;
    Thread::current().blocking([&] { futex::wait(arrivals, seen); });
  }
}

} // namespace jaot::virtualThreads
