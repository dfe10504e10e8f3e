// The part of a thread that compiled code does not see.
#pragma once

#include "runtime/arch/Detour.h"
#include "runtime/os/Futex.h"
#include "runtime/threads/Statistics.h"

#include <functional>

namespace jaot {

/// Records are reused but never freed, so waking a thread that has just ended is at worst a spurious wake-up.
struct alignas(64) ThreadRecord : Thread {
  /// The main thread's number is fixed, so that a snapshot can hold it. 0 is no thread's.
  static constexpr uint32_t kMainNumber = 1;
  /// A lock's owner has 22 bits. Threads get a sixteenth of those numbers, and fibers the rest.
  static constexpr uint32_t kMostThreads = 1 << 18;
  /// Beyond a stack's limit: for natives and unwinding, and for the interpreter to finish a compiled method. Both
  /// are estimates; the first allows for the JDK's natives, which keep buffers of up to 64 KB on the stack.
  static constexpr size_t kReserveBytes = 192 * kKiB, kInterpreterSlackBytes = 64 * kKiB;

  /// 0 while the thread is stopped or inside `blocking`.
  futex::Word running = 0;
  /// 1 while a debugger keeps the thread from running: see `setSuspended`.
  futex::Word suspended = 0;
  /// The list of attached threads or, through `next`, of spare records.
  ThreadRecord *previous = nullptr, *next = nullptr;

  /// Counts the calls of `wake`.
  futex::Word wakeups = 0;
  std::atomic<bool> sleeping = false;
  /// LockSupport's permit.
  std::atomic<bool> permit = false;
  /// The process waits for this thread before it ends.
  bool keepsProcessAlive = false;

  /// See AccessFaults.h. While it is set, `stackLimit` is raised.
  bool hasAccessFault = false;
  uint32_t nativeCallsAtFault = 0;
  processor::Detour detour;

  threads::Activity activity;

  size_t stackBytes = 0;
  /// The mapping that holds the interpreter's stack and the stack for signal handlers.
  std::span<char> sideStacks;

  static ThreadRecord& current() { return static_cast<ThreadRecord&>(Thread::current()); }
  static ThreadRecord& withNumber(uint32_t number);
  uint32_t number() const { return lockId >> status::kOwnerShift; }

  /// Makes the thread test again what it is awaiting.
  void wake();
  /// Sleeps until `isDone` or the deadline. `isDone` may read the heap; whoever makes it true then calls `wake`.
  void await(Deadline deadline, FunctionRef<bool()> isDone);

  /// The halves of `blocking`, for a thread with no references on its stack.
  void stopRunning();
  void startRunning();
  /// `unblocked`, for callers that cannot afford an indirect call.
  template <class Work> void whileRunning(const Work& work) {
    bool wasBlocked = !running.load(std::memory_order_relaxed);
    if (wasBlocked) startRunning();
    work();
    if (wasBlocked) stopRunning();
  }
};

namespace threads {

/// Registers for membarrier, if the kernel has it, so that `blocking` needs no fences. Call it early: registering is
/// slow once the process has a second thread.
void preferCheapTransitions();

/// Needs the world stopped. A suspended thread stops at its next poll, or as it leaves `blocking`. Its frames do not
/// change meanwhile.
void setSuspended(ThreadRecord& thread, bool isSuspended);

/// The first half of `stopTheWorld`: returns once no other thread is running.
void stopOthers();

/// Adds a thread, not yet running, to those that the collector stops and scans.
void enlist(ThreadRecord& thread);
/// Removes a thread that is not running.
void delist(ThreadRecord& thread);

/// An enlisted record for a thread that is yet to start, or null if the process can have no more.
ThreadRecord* prepare(size_t stackBytes);
/// Starts a prepared thread, which runs `body` attached. On failure the record is given up.
bool launch(ThreadRecord& thread, std::function<void()> body);

} // namespace threads
} // namespace jaot
