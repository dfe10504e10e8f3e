// The exceptions of monitors, interrupts and virtual threads need the class library: see test/programs.
#include "runtime/sync/Monitor.h"

#include "runtime/threads/Statistics.h"
#include "test/unit/runtime/BareVm.h"

#include <doctest/doctest.h>

#include <list>

namespace jaot::test {
namespace {

/// The most times that a thin lock can be entered.
constexpr int kThinEntries = 1 << (status::kOwnerShift - status::kRecursionShift);

struct Lockable : AttachedThread {
  Object* object = newNode();

  bool isInflated() const { return std::atomic_ref(object->status).load() & status::kInflated; }
  Thread* owner() const {
    Thread* found = nullptr;
    threads::stopTheWorld([&] { found = threads::monitorOwner(object); });
    return found;
  }
  void enter(int times = 1) const {
    for (int i = 0; i < times; ++i) monitor::enter(object);
  }
  void exit(int times = 1) const {
    for (int i = 0; i < times; ++i) CHECK(monitor::exit(object).ok());
  }
  /// Checks that the lock has been entered exactly so many times, and releases it.
  void exitFully(int times) const {
    exit(times - 1);
    CHECK(monitor::isHeld(object));
    exit();
    CHECK(!monitor::isHeld(object));
  }
  /// Returns with the lock held, once `isDone` holds under it.
  void enterWhen(FunctionRef<bool()> isDone) const {
    yieldUntil([&] {
      enter();
      if (isDone()) return true;
      exit();
      return false;
    });
  }
};

TEST_CASE_FIXTURE(Lockable, "an uncontended lock stays thin, and keeps the hash bits") {
  int32_t hash = heap::identityHash(object);
  enter();
  CHECK(object->status == (Thread::current().lockId | status::kHashed));
  {
    OtherThread other([&] { CHECK(!monitor::isHeld(object)); });
  }
  CHECK(monitor::notify(object, /*all=*/true).ok());
  exit();
  CHECK(object->status == status::kHashed);
  CHECK(heap::identityHash(object) == hash);
}

TEST_CASE_FIXTURE(Lockable, "a lock inflates when its count overflows") {
  enter(kThinEntries);
  CHECK(!isInflated());
  enter();
  CHECK(isInflated());
  exitFully(kThinEntries + 1);
}

TEST_CASE_FIXTURE(Lockable, "a contender inflates a lock that another thread holds") {
  std::atomic<bool> hasEntered = false;
  enter(3);
  {
    OtherThread contender([&] {
      enter();
      hasEntered = true;
      exitFully(1);
    });
    yieldUntil([&] { return isInflated(); });
    CHECK(owner() == &Thread::current());
    exit(2);
    CHECK(!hasEntered);
    exitFully(1);
  }
  CHECK(hasEntered);
  CHECK(owner() == nullptr);
}

TEST_CASE_FIXTURE(Lockable, "a lock excludes while it is inflated and deflated") {
  constexpr int kThreads = 4, kRounds = 2000, kRoundsPerCollection = 100;
  int count = 0;
  {
    std::list<OtherThread> workers;
    for (int i = 0; i < kThreads; ++i)
      workers.emplace_back([&] {
        for (int round = 0; round < kRounds; ++round) {
          enter(2);
          int seen = count;
          if (round % kRoundsPerCollection == 0) heap::collect();
          count = seen + 1;
          exit(2);
        }
      });
  }
  CHECK(count == kThreads * kRounds);
}

TEST_CASE_FIXTURE(Lockable, "a timed wait ends with the lock held as before") {
  enter(3);
  CHECK(monitor::wait(object, 1).ok());
  CHECK(isInflated());
  exitFully(3);
}

TEST_CASE_FIXTURE(Lockable, "notify wakes the longest waiter, and notifyAll the rest") {
  int waiting = 0;
  std::vector<int> woken;
  {
    std::list<OtherThread> waiters;
    for (int number = 0; number < 3; ++number) {
      waiters.emplace_back([&, number] {
        enter(2);
        ++waiting;
        CHECK(monitor::wait(object, 0).ok());
        woken.push_back(number);
        exitFully(2);
      });
      enterWhen([&] { return waiting > number; });
      exit();
    }
    enter();
    CHECK(monitor::notify(object, /*all=*/false).ok());
    CHECK(woken.empty());
    exit();
    enterWhen([&] { return !woken.empty(); });
    CHECK(woken == std::vector{0});
    CHECK(monitor::notify(object, /*all=*/true).ok());
    exit();
  }
  CHECK(woken == std::vector{0, 1, 2});
}

TEST_CASE_FIXTURE(Lockable, "a collection deflates a monitor whose count fits in a thin lock") {
  enter(kThinEntries + 1);
  heap::collect();
  CHECK(isInflated());
  exit();
  heap::collect();
  CHECK(!isInflated());
  exitFully(kThinEntries);
  CHECK(object->status == 0);
}

TEST_CASE_FIXTURE(Lockable, "a collection leaves a monitor that has a waiter") {
  bool isWaiting = false;
  {
    OtherThread waiter([&] {
      enter();
      isWaiting = true;
      CHECK(monitor::wait(object, 0).ok());
      exit();
    });
    enterWhen([&] { return isWaiting; });
    heap::collect();
    CHECK(isInflated());
    CHECK(monitor::notify(object, /*all=*/false).ok());
    exit();
  }
  heap::collect();
  CHECK(object->status == 0);
}

} // namespace
} // namespace jaot::test
