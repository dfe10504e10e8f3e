// Locks.
//
// Every change to a status word is a compare-and-swap, so a contender can inflate a lock that another thread holds:
// it copies the owner and the count into a monitor and swaps in the monitor's index. The owner's next swap fails,
// and it finds the monitor. Monitors are deflated only while the world is stopped, so a running thread may use one
// freely; a thread that blocks on one counts itself in `users` first.
//
// Every access to a status word, and every change of a monitor's `word` once it is published, is sequentially
// consistent. That gives the acquire and release of JLS §17.4.4, and publishes a new monitor's fields. `owner` may be
// relaxed, because a running thread only compares it with its own `lockId`, which nobody else stores in a published
// monitor.
#include "runtime/sync/Monitor.h"

#include "runtime/arch/Processor.h"
#include "runtime/heap/CollectorHooks.h"
#include "runtime/java/Exceptions.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/sync/VirtualThreads.h"
#include "runtime/threads/ThreadRecord.h"
#include "runtime/threads/ToolEvents.h"

#include <cstdlib>

namespace jaot::monitor {
namespace {

using namespace status;

constexpr uint32_t kOwnerMask = ~0U << kOwnerShift;
constexpr uint32_t kOneEntry = 1U << kRecursionShift;
constexpr uint32_t kRecursionMask = (1U << kOwnerShift) - kOneEntry;
constexpr uint32_t kMaxThinRecursion = kRecursionMask >> kRecursionShift;
constexpr size_t kMaxMonitors = size_t{1} << 26, kMonitorsPerSlab = 1024;

/// A contender looks at the lock this many times, pausing twice as long each time, before it sleeps. An estimate: the
/// 127 pauses take a few microseconds, about what sleeping and waking cost.
constexpr unsigned kSpinRounds = 7;

void backOff(unsigned round) {
  for (unsigned i = 0; i < 1U << round; ++i) processor::relax();
}

/// Guards every monitor's `entrants`.
constinit Mutex entrantLock{"monitor entrants"};

struct alignas(64) Monitor {
  static constexpr uint32_t kFree = 0, kHeld = 1, kContended = 2;

  futex::Word word = kFree;
  /// A `lockId`, or 0.
  std::atomic<uint32_t> owner = 0;
  uint32_t recursion = 0;
  std::atomic<uint32_t> users = 0;
  /// Null while the monitor is spare.
  Object* object = nullptr;
  Monitor* nextSpare = nullptr;
  /// Only the owner changes these. A notified thread is not woken at once, since it would find the lock held: each
  /// release wakes one.
  WaiterQueue waiting, notified;
  /// Virtual threads that have left their carriers until the lock is free. Platform threads sleep on `word`.
  WaiterQueue entrants;
  std::atomic<uint32_t> entrantCount = 0;
  /// Its place in the table.
  uint32_t index = 0;

  bool tryAcquire() {
    uint32_t expected = kFree;
    return word.load(std::memory_order_relaxed) == kFree && word.compare_exchange_strong(expected, kHeld);
  }

  void acquireOnCarrier() {
    ThreadRecord& self = ThreadRecord::current();
    ++self.activity.blockedCount;
    self.activity.awaitedMonitor = object;
    threads::setStatus(self, ThreadStatus::Blocked);
    self.blocking([&] {
      while (word.exchange(kContended) != kFree) futex::wait(word, kContended);
    });
    threads::setStatus(self, ThreadStatus::Runnable);
  }

  void acquireUnmounted(Fiber& fiber) {
    Waiter& entrant = fiber.entrant;
    entrant.virtualThread = fiber.pinned.virtualThread;
    for (bool acquired = false; !acquired;) {
      std::unique_lock guard(entrantLock);
      entrant.state = Waiter::State::Waiting;
      entrants.append(entrant);
      ++entrantCount;
      guard.unlock();
      acquired = word.exchange(kContended) == kFree;
      if (!acquired) virtualThreads::block(entrant.virtualThread);
      guard.lock();
      if (entrant.state == Waiter::State::Waiting) entrants.remove(entrant);
      --entrantCount;
    }
  }

  /// The thread may be on another carrier afterwards, if it `mayUnmount`.
  void acquire(bool mayUnmount, bool hasWaited = false) {
    bool acquired = tryAcquire();
    for (unsigned round = 0; !acquired && round < kSpinRounds; ++round) {
      backOff(round);
      acquired = tryAcquire();
    }
    // The stack keeps it in place.
    Object* locked = object;
    int64_t start = acquired ? 0 : startTimeFor(ToolEvent::MonitorEntered);
    if (!acquired) {
      ++users;
      if (!hasWaited) notifyTools(ToolEvent::MonitorContended, {.object = locked});
      if (Fiber* fiber = mayUnmount ? virtualThreads::unmountable() : nullptr)
        acquireUnmounted(*fiber);
      else
        acquireOnCarrier();
      --users;
    }
    ThreadRecord& self = ThreadRecord::current();
    self.activity.awaitedMonitor = nullptr;
    ASSERT(owner == 0 && recursion == 0);
    owner.store(self.lockId, std::memory_order_relaxed);
    if (!acquired && !hasWaited) notifyTools(ToolEvent::MonitorEntered, {.object = locked, .start = start});
  }

  void wakeEntrant() {
    std::lock_guard guard(entrantLock);
    Waiter* entrant = entrants.first;
    if (!entrant) return;
    entrants.remove(*entrant);
    entrant->state = Waiter::State::Woken;
    virtualThreads::unblock(entrant->virtualThread);
  }

  void release() {
    ASSERT(owner == Thread::current().lockId && recursion == 0);
    ThreadRecord* successor = nullptr;
    Object* virtualSuccessor = nullptr;
    if (Waiter* waiter = notified.first) {
      notified.remove(*waiter);
      successor = waiter->thread;
      virtualSuccessor = waiter->virtualThread;
      waiter->state = Waiter::State::Woken;
    }
    owner.store(0, std::memory_order_relaxed);
    if (word.exchange(kFree) == kContended) {
      futex::wake(word, 1);
      if (entrantCount) wakeEntrant();
    }
    if (successor) successor->wake();
    if (virtualSuccessor) virtualThreads::unblock(virtualSuccessor);
  }
};

constinit Mutex tableLock{"monitor table"};
/// Monitors never move, so the table grows by slabs.
Monitor* slabs[kMaxMonitors / kMonitorsPerSlab];
size_t tableSize = 0;
Monitor* spareMonitors = nullptr;

Monitor& withIndex(size_t index) { return slabs[index / kMonitorsPerSlab][index % kMonitorsPerSlab]; }

const RootSet roots{RootSet::Strength::Strong, [](RootSet::Visitor visit) {
                      for (size_t index = 0; index < tableSize; ++index)
                        if (Object*& object = withIndex(index).object) object = visit(object);
                    }};

Monitor& takeMonitor() {
  std::lock_guard guard(tableLock);
  if (spareMonitors) return *std::exchange(spareMonitors, spareMonitors->nextSpare);
  if (tableSize == kMaxMonitors) fatal("too many objects are waited on or contended for at once");
  Monitor*& slab = slabs[tableSize / kMonitorsPerSlab];
  if (!slab) slab = static_cast<Monitor*>(std::aligned_alloc(alignof(Monitor), kMonitorsPerSlab * sizeof(Monitor)));
  if (!slab) fatal("the system has no memory for monitors");
  auto index = static_cast<uint32_t>(tableSize++);
  return *new (&withIndex(index)) Monitor{.index = index};
}

void returnMonitor(Monitor& monitor) {
  std::lock_guard guard(tableLock);
  monitor.object = nullptr;
  monitor.nextSpare = std::exchange(spareMonitors, &monitor);
}

std::atomic_ref<uint32_t> statusOf(Object* object) { return std::atomic_ref(object->status); }

Monitor& monitorAt(uint32_t status) { return withIndex(status >> kRecursionShift); }

Monitor& inflate(Object* object) {
  NoSafepointScope noDeflation;
  uint32_t status = statusOf(object);
  if (status & kInflated) return monitorAt(status);
  Monitor& monitor = takeMonitor();
  monitor.object = object;
  uint32_t inflated = monitor.index << kRecursionShift | kInflated;
  while (!(status & kInflated)) {
    monitor.owner.store(status & kOwnerMask, std::memory_order_relaxed);
    monitor.word.store(status & kOwnerMask ? Monitor::kHeld : Monitor::kFree, std::memory_order_relaxed);
    monitor.recursion = (status & kRecursionMask) >> kRecursionShift;
    if (statusOf(object).compare_exchange_weak(status, (status & kHeapMask) | inflated)) return monitor;
  }
  returnMonitor(monitor);
  return monitorAt(status);
}

/// False if the lock is inflated, or must be.
bool enterThin(Object* object, uint32_t lockId) {
  for (unsigned round = 0;;) {
    uint32_t status = statusOf(object);
    if (status & kInflated) return false;
    uint32_t owner = status & kOwnerMask;
    if (owner == 0) {
      if (statusOf(object).compare_exchange_weak(status, status | lockId)) return true;
    } else if (owner == lockId) {
      if ((status & kRecursionMask) == kRecursionMask) return false;
      if (statusOf(object).compare_exchange_weak(status, status + kOneEntry)) return true;
    } else {
      if (round == kSpinRounds) return false;
      backOff(round++);
    }
  }
}

/// A `lockId`, or 0.
uint32_t ownerOf(Object* object) {
  uint32_t status = statusOf(object);
  return status & kInflated ? monitorAt(status).owner.load(std::memory_order_relaxed) : status & kOwnerMask;
}

Thrown throwNotOwner() { return throwNew("java/lang/IllegalMonitorStateException", "current thread is not owner"); }

void enter(Object* object, bool mayUnmount) {
  ASSERT(threads::isRunning());
  ASSERT_MAY_SAFEPOINT();
  Thread& self = Thread::current();
  ++self.pins.monitors;
  if (enterThin(object, self.lockId)) return;
  Monitor& monitor = inflate(object);
  if (monitor.owner.load(std::memory_order_relaxed) == self.lockId)
    ++monitor.recursion;
  else
    monitor.acquire(mayUnmount);
}

Result<> leave(Object* object, uint32_t lockId) {
  ASSERT(threads::isRunning());
  uint32_t status = statusOf(object);
  while (!(status & kInflated)) {
    if ((status & kOwnerMask) != lockId) return throwNotOwner();
    uint32_t released = status & kRecursionMask ? status - kOneEntry : status & kHeapMask;
    if (statusOf(object).compare_exchange_weak(status, released)) return {};
  }
  Monitor& monitor = monitorAt(status);
  if (monitor.owner.load(std::memory_order_relaxed) != lockId) return throwNotOwner();
  if (monitor.recursion > 0)
    --monitor.recursion;
  else
    monitor.release();
  return {};
}

/// Releases the monitor until the waiter is woken or interrupted, or the time is up.
void awaitOnCarrier(Monitor& monitor, Waiter& waiter, int64_t milliseconds) {
  ThreadRecord& self = ThreadRecord::current();
  self.activity.awaitedMonitor = monitor.object;
  threads::setStatus(self, milliseconds ? ThreadStatus::TimedWaiting : ThreadStatus::Waiting);
  monitor.release();
  self.await(milliseconds ? Deadline::afterMillis(milliseconds) : Deadline{},
             [&] { return waiter.state == Waiter::State::Woken || threads::isInterrupted(self); });
}

/// Turns the monitors that nobody waits for back into thin locks, so that they are no longer roots.
void deflateIdle() {
  ASSERT(threads::isWorldStopped());
  spareMonitors = nullptr;
  for (size_t index = tableSize; index-- > 0;) {
    Monitor& monitor = withIndex(index);
    if (monitor.object && monitor.users == 0 && monitor.recursion <= kMaxThinRecursion) {
      uint32_t& status = std::exchange(monitor.object, nullptr)->status;
      status = (status & kHeapMask) | monitor.owner | monitor.recursion << kRecursionShift;
    }
    if (monitor.object) continue;
    if (index + 1 == tableSize)
      --tableSize;
    else
      monitor.nextSpare = std::exchange(spareMonitors, &monitor);
  }
}

const heap::CollectorHook deflateBeforeCollection{heap::CollectorEvent::Starting, deflateIdle};

} // namespace

void enter(Object* object) { enter(object, /*mayUnmount=*/false); }
void enterFromJava(Object* object) { enter(object, /*mayUnmount=*/true); }

Result<> exit(Object* object) {
  Thread& self = Thread::current();
  TRY(leave(object, self.lockId));
  --self.pins.monitors;
  return {};
}

bool isHeld(Object* object) { return ownerOf(object) == Thread::current().lockId; }

Result<> wait(Object* object, int64_t milliseconds) {
  ASSERT_MAY_SAFEPOINT();
  if (milliseconds < 0) return throwIllegalArgument("timeout value is negative");
  if (!isHeld(object)) return throwNotOwner();
  notifyTools(ToolEvent::MonitorWaiting, {.object = object, .number = milliseconds});
  TRY(threads::checkInterrupt());
  int64_t start = startTimeFor(ToolEvent::MonitorWaited);
  // The thread that is to notify this one, or that this one joins, may not have started yet.
  threads::startDeferred();

  Fiber* fiber = virtualThreads::unmountable();
  Monitor& monitor = inflate(object);
  Waiter own;
  Waiter& waiter = fiber ? fiber->waiter : own;
  waiter.thread = fiber ? nullptr : &ThreadRecord::current();
  waiter.virtualThread = fiber ? fiber->pinned.virtualThread : nullptr;
  waiter.state = Waiter::State::Waiting;
  ++monitor.users;
  monitor.waiting.append(waiter);
  uint32_t recursion = std::exchange(monitor.recursion, 0);
  if (fiber) {
    monitor.release();
    virtualThreads::wait(waiter.virtualThread, milliseconds);
  } else {
    awaitOnCarrier(monitor, waiter, milliseconds);
  }

  monitor.acquire(/*mayUnmount=*/true, /*hasWaited=*/true);
  if (fiber) virtualThreads::forgetNotification(waiter.virtualThread);
  threads::setStatus(Thread::current(), ThreadStatus::Runnable);
  monitor.recursion = recursion;
  --monitor.users;
  if (waiter.state == Waiter::State::Notified) monitor.notified.remove(waiter);
  bool wasNotified = waiter.state != Waiter::State::Waiting;
  if (!wasNotified) monitor.waiting.remove(waiter);
  bool hasTimedOut = !wasNotified && !threads::isInterrupted(Thread::current());
  notifyTools(ToolEvent::MonitorWaited,
              {.object = object, .number = milliseconds, .start = start, .hasTimedOut = hasTimedOut});
  // A thread that took a notification returns normally even if interrupted, or the notification would be lost.
  return wasNotified ? Result<>{} : threads::checkInterrupt();
}

Result<> notify(Object* object, bool all) {
  if (!isHeld(object)) return throwNotOwner();
  uint32_t status = statusOf(object);
  if (!(status & kInflated)) return {};
  Monitor& monitor = monitorAt(status);
  while (Waiter* waiter = monitor.waiting.first) {
    monitor.waiting.remove(*waiter);
    monitor.notified.append(*waiter);
    waiter->state = Waiter::State::Notified;
    if (waiter->virtualThread) {
      virtualThreads::notify(waiter->virtualThread);
    } else {
      ++waiter->thread->activity.blockedCount;
      threads::setStatus(*waiter->thread, ThreadStatus::Blocked);
    }
    if (!all) break;
  }
  return {};
}

} // namespace jaot::monitor

jaot::threads::Ownership jaot::threads::ownershipOf(Object* object) {
  ASSERT(isWorldStopped());
  uint32_t lockId = monitor::ownerOf(object), bits = object->status;
  if (!lockId) return {};
  return {lockId, 1 + (bits & status::kInflated ? monitor::monitorAt(bits).recursion
                                                : (bits & monitor::kRecursionMask) >> status::kRecursionShift)};
}

jaot::Thread* jaot::threads::monitorOwner(Object* object) {
  ASSERT(isWorldStopped());
  uint32_t owner = monitor::ownerOf(object) >> status::kOwnerShift;
  return owner && owner < ThreadRecord::kMostThreads ? &ThreadRecord::withNumber(owner) : nullptr;
}
