// Stopping the world.
//
// A thread writes its `running` and then reads its `pollRequested`; the thread that stops the world does the
// opposite. All four accesses are sequentially consistent, so at least one side sees the other's write.
// Where the kernel has membarrier, the stopping thread uses it to run a fence in every thread, and the others need
// none.
//
// Apart from that, each store of `running` releases and each load acquires, so the stopping thread sees all that the
// others wrote to the heap and the cards. Clearing `pollRequested` likewise passes its own writes on to them.
#include "runtime/arch/Processor.h"
#include "runtime/base/Log.h"
#include "runtime/base/Mutex.h"
#include "runtime/threads/ThreadHooks.h"
#include "runtime/threads/ThreadRecord.h"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace jaot {
namespace {

/// Held while the world is stopped, and to change the list of threads. Nobody waits for it while running.
constinit Mutex worldLock{"world", Mutex::Safepoints::Allowed};
ThreadRecord *firstThread = nullptr, *lastThread = nullptr;
constinit thread_local bool holdsWorld [[gnu::tls_model("initial-exec")]] = false;

/// What stopped threads sleep on: 1 from the request for a stop to its end.
futex::Word worldStopped = 0;

bool isFencedByStopper = false;

void setRunning(ThreadRecord& thread, uint32_t isRunning) {
  if (!isFencedByStopper) return thread.running.store(isRunning);
  thread.running.store(isRunning, std::memory_order_release);
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

/// The bits of `pollRequested`. The end of a stop clears the first two.
constexpr uint32_t kAskedToStop = 1, kRunsHooks = 2, kSuspended = 4;

bool isAskedToStop(Thread& thread) { return __atomic_load_n(&thread.pollRequested, __ATOMIC_SEQ_CST) & kAskedToStop; }

uint32_t suspensionOf(const ThreadRecord& thread) { return thread.suspended ? kSuspended : 0; }

/// While it is set, the thread may have taken `worldLock`, and so must not be suspended.
constinit thread_local bool wantsWorld [[gnu::tls_model("initial-exec")]] = false;
int64_t stopRequestTime = 0, stopTime = 0;

void noteEndOfStop() {
  int64_t now = nanosOn(CLOCK_MONOTONIC);
  ++threads::safepointTotals.count;
  threads::safepointTotals.nanos += now - stopRequestTime;
  threads::safepointTotals.reachingNanos += stopTime - stopRequestTime;
  if (logging::isOn(LogTopic::Safepoint))
    logging::write(LogTopic::Safepoint,
                   concat("Safepoint \"Pause\", Reaching safepoint: ", stopTime - stopRequestTime,
                          " ns, At safepoint: ", now - stopTime, " ns, Total: ", now - stopRequestTime, " ns"));
}

void askToStop(ThreadRecord& thread) {
  __atomic_store_n(&thread.pollRequested, kAskedToStop, __ATOMIC_SEQ_CST);
  // Whoever overwrites this limit and then reads `pollRequested` must see the request: see `poll`.
  __atomic_store_n(&thread.stackLimit, UINTPTR_MAX, __ATOMIC_SEQ_CST);
}

void letGoOn(ThreadRecord& thread) {
  if (!thread.hasAccessFault && !thread.suspended)
    __atomic_store_n(&thread.stackLimit, thread.realStackLimit, __ATOMIC_RELAXED);
  __atomic_store_n(&thread.pollRequested, suspensionOf(thread), __ATOMIC_SEQ_CST);
}

void forEachOther(void (*visit)(ThreadRecord&)) {
  ASSERT(worldLock.isHeld());
  for (ThreadRecord* thread = firstThread; thread; thread = thread->next)
    if (thread != Thread::attached) visit(*thread);
}

void awaitStop(ThreadRecord& thread) {
  // An estimate: about as long as the system call that it may save.
  constexpr int kSpins = 100;
  for (int spin = 0; spin < kSpins && thread.running; ++spin) processor::relax();
  while (thread.running) futex::wait(thread.running, 1);
}

/// Runs `work` with every reference that the callers hold in registers stored above `stackTop`.
template <class Work> [[gnu::noinline]] void withStackPublished(Thread& thread, Work work) {
  __builtin_unwind_init();
  const void* outer = thread.stackTop;
  thread.stackTop = processor::stackPointer();
  work();
  thread.stackTop = outer;
}

void whileListIsLocked(FunctionRef<void()> change) {
  auto locked = [&] {
    std::lock_guard guard(worldLock);
    change();
  };
  if (Thread::attached)
    Thread::current().blocking(locked);
  else
    locked();
}

} // namespace

void ThreadRecord::stopRunning() {
  ASSERT(this == attached);
  ASSERT_MAY_SAFEPOINT();
  setRunning(*this, 0);
  if (isAskedToStop(*this)) [[unlikely]]
    futex::wake(running);
}

void ThreadRecord::startRunning() {
  ASSERT(this == attached);
  ASSERT_MAY_SAFEPOINT();
  setRunning(*this, 1);
  while (uint32_t requests = __atomic_load_n(&pollRequested, __ATOMIC_SEQ_CST) & (kAskedToStop | kSuspended))
      [[unlikely]] {
    if (requests == kSuspended && wantsWorld) return;
    stopRunning();
    futex::wait(requests & kAskedToStop ? worldStopped : suspended, 1);
    setRunning(*this, 1);
  }
}

void Thread::requestPollHooks() {
  __atomic_fetch_or(&pollRequested, kRunsHooks, __ATOMIC_SEQ_CST);
  __atomic_store_n(&stackLimit, UINTPTR_MAX, __ATOMIC_SEQ_CST);
}

void Thread::poll() {
  ASSERT(this == attached && threads::isRunning());
  ASSERT_MAY_SAFEPOINT();
  if (__atomic_load_n(&pollRequested, __ATOMIC_RELAXED) & kRunsHooks) {
    __atomic_fetch_and(&pollRequested, ~kRunsHooks, __ATOMIC_SEQ_CST);
    // This may overwrite the limit that a stopping thread has raised, but that thread set its bit first, which is
    // tested below.
    if (!static_cast<ThreadRecord*>(this)->hasAccessFault)
      __atomic_store_n(&stackLimit, realStackLimit, __ATOMIC_SEQ_CST);
    NoSafepointScope noSafepoint;
    ThreadHook::runAll(ThreadEvent::Polled, *this);
  }
  if (!(__atomic_load_n(&pollRequested, __ATOMIC_SEQ_CST) & (kAskedToStop | kSuspended))) return;
  uint32_t& edges = static_cast<ThreadRecord&>(*this).activity.pollEdges;
  ++edges;
  blocking([] {});
  ++edges;
}

// A thread that tries to run again during a stop shows `running` for a moment, but changes nothing meanwhile.
void Thread::blocking(FunctionRef<void()> work) {
  auto& self = static_cast<ThreadRecord&>(*this);
  if (!self.running.load(std::memory_order_relaxed)) return work();
  withStackPublished(self, [&self, work] {
    self.stopRunning();
    work();
    self.startRunning();
  });
}

void Thread::unblocked(FunctionRef<void()> work) { static_cast<ThreadRecord*>(this)->whileRunning(work); }

void threads::preferCheapTransitions() {
  isFencedByStopper = syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

bool threads::hasCheapTransitions() { return isFencedByStopper; }

void threads::enlist(ThreadRecord& thread) {
  whileListIsLocked([&] {
    thread.previous = lastThread;
    thread.next = nullptr;
    (lastThread ? lastThread->next : firstThread) = &thread;
    lastThread = &thread;
  });
}

void threads::delist(ThreadRecord& thread) {
  ASSERT(!thread.running);
  whileListIsLocked([&] {
    (thread.previous ? thread.previous->next : firstThread) = thread.next;
    (thread.next ? thread.next->previous : lastThread) = thread.previous;
  });
}

void threads::stopOthers() {
  ASSERT(isRunning());
  ASSERT_MAY_SAFEPOINT();
  if (holdsWorld) return;
  wantsWorld = true;
  Thread::current().blocking([] { worldLock.lock(); });
  holdsWorld = true;
  stopRequestTime = nanosOn(CLOCK_MONOTONIC);
  worldStopped = 1;
  forEachOther(askToStop);
  bool isAlone = firstThread == lastThread;
  if (isFencedByStopper && !isAlone && syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0)
    fatal("the system no longer allows membarrier");
  forEachOther(awaitStop);
  stopTime = nanosOn(CLOCK_MONOTONIC);
}

void threads::setSuspended(ThreadRecord& thread, bool isSuspended) {
  ASSERT(isWorldStopped());
  thread.suspended = isSuspended;
  if (!isSuspended) futex::wake(thread.suspended);
  // The end of the stop sees to any other thread.
  if (&thread != Thread::attached) return;
  letGoOn(thread);
  if (isSuspended) __atomic_store_n(&thread.stackLimit, UINTPTR_MAX, __ATOMIC_SEQ_CST);
}

void threads::stopTheWorld(FunctionRef<void()> work) {
  ThreadRecord& self = ThreadRecord::current();
  if (holdsWorld) return withStackPublished(self, work);
  stopOthers();
  withStackPublished(self, work);
  noteEndOfStop();
  forEachOther(letGoOn);
  bool isAlone = firstThread == lastThread;
  worldStopped = 0;

  holdsWorld = wantsWorld = false;
  worldLock.unlock();
  if (!isAlone) futex::wake(worldStopped);
  if (self.suspended) self.blocking([] {});
}

void threads::forEach(FunctionRef<void(Thread&)> visit) {
  ASSERT(isWorldStopped());
  for (ThreadRecord* thread = firstThread; thread; thread = thread->next) visit(*thread);
}

// Not inlined, because a fiber's thread-locals change under it.
[[gnu::noinline]] bool threads::isRunning() {
  return Thread::attached && ThreadRecord::current().running.load(std::memory_order_relaxed);
}

[[gnu::noinline]] bool threads::isWorldStopped() { return holdsWorld || (!Thread::attached && worldStopped); }

} // namespace jaot
