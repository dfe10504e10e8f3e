#include "runtime/base/LockOrder.h"
#include "runtime/base/Mutex.h"
#include "runtime/sync/Monitor.h"
#include "test/unit/runtime/BareVm.h"

#include <doctest/doctest.h>

#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

namespace jaot::test {
namespace {

TEST_CASE("the order of locks refuses an edge that closes a cycle") {
  auto order = std::make_unique<LockOrder>();
  unsigned a = order->nodeFor("a"), b = order->nodeFor("b"), c = order->nodeFor("c"), d = order->nodeFor("d");
  CHECK(order->nodeFor(std::string("a").c_str()) == a);
  CHECK(order->addEdge(a, a).ok());
  CHECK(order->addEdge(b, c).ok());
  CHECK(order->addEdge(a, b).ok());
  CHECK(order->addEdge(a, d).ok());
  CHECK(order->addEdge(d, c).ok());
  CHECK(order->addEdge(c, a).error().message == "the lock 'a' is taken while 'c' is held, against the order a < b < c");
  // A refused edge is not kept.
  CHECK(!order->addEdge(c, a).ok());
  CHECK(order->addEdge(a, c).ok());
}

TEST_CASE_FIXTURE(AttachedThread, "a thread knows its state") {
  CHECK(threads::isRunning());
  CHECK(!threads::isWorldStopped());
  Thread::current().blocking([] {
    CHECK(!threads::isRunning());
    Thread::current().unblocked([] { CHECK(threads::isRunning()); });
    CHECK(!threads::isRunning());
  });
  threads::stopTheWorld([] {
    CHECK(threads::isWorldStopped());
    std::thread([] { CHECK((threads::isWorldStopped() && !threads::isRunning())); }).join();
  });
  CHECK(!threads::isWorldStopped());
}

#if JAOT_CHECKS

/// What a child process prints as it runs `work`.
doctest::String complaintOf(FunctionRef<void()> work) {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  pid_t child = fork();
  if (child == 0) {
    dup2(ends[1], STDERR_FILENO);
    std::signal(SIGABRT, [](int) { _exit(1); });
    work();
    _exit(0);
  }
  close(ends[1]);
  waitpid(child, nullptr, 0);
  char text[1024] = {};
  CHECK(read(ends[0], text, sizeof text - 1) >= 0);
  close(ends[0]);
  return text;
}

using doctest::Contains;

void lockBoth(Mutex& first, Mutex& second) { std::lock_guard outer(first), inner(second); }

TEST_CASE("locks that are taken in both orders end the process") {
  Mutex a{"test a"}, b{"test b"}, otherA{"test a"};
  std::thread([&] { lockBoth(a, b); }).join();
  CHECK(complaintOf([&] { lockBoth(a, b); }) == "");
  CHECK(complaintOf([&] { lockBoth(a, otherA); }) == "");
  CHECK(complaintOf([&] { lockBoth(b, otherA); }) == Contains("against the order test a < test b"));
  CHECK(complaintOf([&] { lockBoth(a, a); }) == Contains("'test a' is taken twice"));
  CHECK(complaintOf([&] { a.unlock(); }) == Contains("does not hold it"));
  CHECK(complaintOf([&] { b.lock(), a.tryLock(); }) == "");
}

TEST_CASE("a thread knows its locks, across a wait and in any order of release") {
  Mutex outer{"test outer"}, inner{"test inner"};
  Condition changed;
  bool isDone = false;
  outer.lock();
  inner.lock();
  std::thread other([&] {
    CHECK(!Mutex::isAnyHeld());
    std::lock_guard guard(inner);
    isDone = true;
    changed.notifyOne();
  });
  changed.wait(inner, [&] { return isDone; });
  other.join();
  outer.unlock();
  CHECK((inner.isHeld() && !outer.isHeld()));
  inner.unlock();
  CHECK((!Mutex::isAnyHeld() && !NoSafepointScope::isActive()));
}

TEST_CASE_FIXTURE(AttachedThread, "whatever may be a safepoint is refused under a lock or a scope") {
  Object* object = newNode();
  const std::function<void()> safepoints[] = {[] { Thread::current().poll(); },
                                              [] { Thread::current().blocking([] {}); }, [] { newNode(); },
                                              [] { threads::stopTheWorld([] {}); }, [&] { monitor::enter(object); }};
  Mutex strict{"test strict"}, lenient{"test lenient", Mutex::Safepoints::Allowed};
  for (const auto& safepoint : safepoints) {
    CHECK(complaintOf([&] { lenient.lock(), safepoint(); }) == "");
    CHECK(complaintOf([&] { strict.lock(), safepoint(); }) == Contains("NoSafepointScope"));
    CHECK(complaintOf([&] {
            NoSafepointScope scope;
            safepoint();
          }) == Contains("NoSafepointScope"));
  }
}

TEST_CASE_FIXTURE(AttachedThread, "a thread in the wrong state is refused") {
  CHECK(complaintOf([] { Thread::current().blocking([] { newNode(); }); }) == Contains("isRunning"));
  CHECK(complaintOf([] { threads::forEach([](Thread&) {}); }) == Contains("isWorldStopped"));
}

#endif

} // namespace
} // namespace jaot::test
