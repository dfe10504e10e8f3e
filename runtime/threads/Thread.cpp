// The system's side of a thread: its record, its stacks, and attaching it to the VM.
#include "runtime/arch/FloatingMode.h"
#include "runtime/arch/Processor.h"
#include "runtime/base/Mutex.h"
#include "runtime/base/Options.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/os/Processors.h"
#include "runtime/threads/ThreadHooks.h"
#include "runtime/threads/ThreadRecord.h"

#include <algorithm>
#include <csignal>
#include <memory>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace jaot {
namespace {

// The sizes of stacks are estimates. Their pages cost nothing until they are touched, so they err on the large side.
constexpr size_t kMinStackBytes = 128 * kKiB, kMaxStackBytes = kGiB, kInternalStackBytes = kMiB;
/// The native stack is this many times -Xss, because frames of the runtime lie between Java's.
constexpr size_t kNativeStackFactor = 2;
/// For the thread control block and the thread-locals, which the C library puts at the top of a stack.
constexpr size_t kThreadBlockBytes = 64 * kKiB;
/// The VM's own threads, and the main one in a build, may run LLVM, which never tests the limit.
constexpr size_t kCompilerReserveBytes = 16 * kMiB;
constexpr size_t kGuardBytes = 64 * kKiB, kSignalStackBytes = 64 * kKiB;

size_t mainReserveBytes = ThreadRecord::kReserveBytes;
const SnapshotHook makeRoomForCompiler{SnapshotEvent::BuildStarts, [] { mainReserveBytes = kCompilerReserveBytes; }};

constinit ThreadRecord mainRecord;
ThreadRecord* records[ThreadRecord::kMostThreads];
constinit Mutex recordsLock{"thread records"};
uint32_t lastNumber = ThreadRecord::kMainNumber;
ThreadRecord* spareRecords = nullptr;

char* mapStack(size_t size) {
  void* memory =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  return memory == MAP_FAILED ? nullptr : static_cast<char*>(memory);
}

ThreadRecord* takeRecord() {
  std::lock_guard guard(recordsLock);
  if (spareRecords) return std::exchange(spareRecords, spareRecords->next);
  if (lastNumber + 1 == ThreadRecord::kMostThreads) return nullptr;
  auto* thread = new ThreadRecord;
  thread->lockId = ++lastNumber << status::kOwnerShift;
  return records[lastNumber] = thread;
}

void returnRecord(ThreadRecord& thread) {
  static_cast<Thread&>(thread) = Thread{.lockId = thread.lockId};
  thread.permit = thread.hasAccessFault = false;
  thread.detour.release();
  thread.activity = {};
  thread.suspended = 0;
  if (&thread == &mainRecord) return;
  std::lock_guard guard(recordsLock);
  thread.next = std::exchange(spareRecords, &thread);
}

bool mapSideStacks(ThreadRecord& thread, size_t stackBytes) {
  thread.stackBytes = alignUp(std::clamp(stackBytes, kMinStackBytes, kMaxStackBytes), kPageSize);
  size_t size = kSignalStackBytes + thread.stackBytes + ThreadRecord::kInterpreterSlackBytes;
  char* memory = mapStack(size);
  if (!memory) return false;
  thread.sideStacks = {memory, size};
  thread.interpreterStackBase = reinterpret_cast<Slot*>(memory + kSignalStackBytes);
  thread.interpreterStackEnd = reinterpret_cast<Slot*>(memory + kSignalStackBytes + thread.stackBytes);
  return true;
}

ThreadRecord* prepareMain() {
  mainRecord.lockId = ThreadRecord::kMainNumber << status::kOwnerShift;
  if (!mapSideStacks(mainRecord, vmOptions.stackBytes)) return nullptr;
  threads::enlist(mainRecord);
  return &mainRecord;
}

void discard(ThreadRecord& thread) {
  threads::delist(thread);
  munmap(thread.sideStacks.data(), thread.sideStacks.size());
  returnRecord(thread);
}

/// Leaves in place a signal stack that native code has installed.
void changeSignalStack(const ThreadRecord& thread, const stack_t& wanted) {
  stack_t before{};
  if (sigaltstack(&wanted, &before) == 0 && !(before.ss_flags & SS_DISABLE) && before.ss_sp != thread.sideStacks.data())
    sigaltstack(&before, nullptr);
}

/// Makes the calling thread the one that `thread` describes, and lets it run.
void attach(ThreadRecord& thread, const void* stackBase, size_t usableBytes) {
  ASSERT(!Thread::attached);
  Thread::attached = thread.self = &thread;
  processor::setThreadRegister(static_cast<Thread*>(&thread));
  changeSignalStack(thread, {.ss_sp = thread.sideStacks.data(), .ss_size = kSignalStackBytes});
  thread.startRunning();
  thread.activity.systemId = gettid();
  thread.activity.startTime = nanosOn(CLOCK_MONOTONIC);
  thread.stackTop = thread.stackBase = stackBase;
  thread.realStackLimit = reinterpret_cast<uintptr_t>(stackBase) - usableBytes;
  // A poll that was requested since the thread began to run has raised the limit, and must not be lost.
  uintptr_t unset = 0;
  __atomic_compare_exchange_n(&thread.stackLimit, &unset, thread.realStackLimit, false, __ATOMIC_SEQ_CST,
                              __ATOMIC_SEQ_CST);
  ThreadHook::runAll(ThreadEvent::Attached, thread);
}

void detach(ThreadRecord& thread) {
  ASSERT(threads::isRunning() && !thread.fiber);
  ThreadHook::runAll(ThreadEvent::Detaching, thread);
  threads::bytesOfEndedThreads += threads::allocatedBytesOf(thread);
  thread.allocationTop = thread.allocationEnd = thread.activity.takenBytes = 0;
  thread.stackTop = thread.stackBase;
  thread.stopRunning();
  Thread::attached = nullptr;
  changeSignalStack(thread, {.ss_flags = SS_DISABLE});
  discard(thread);
}

/// `body` must have a frame of its own, below the base that this one gives the stack.
[[gnu::noinline]] void runAttached(ThreadRecord& thread, const std::function<void()>& body) {
  // A thread inherits the floating-point mode, and a preloaded library may have set it.
  processor::StandardFloatingMode mode;
  attach(thread, __builtin_frame_address(0), kNativeStackFactor * thread.stackBytes);
  body();
  detach(thread);
}

/// Runs a copy of `work` in a new thread of the system's.
template <class Work> bool startSystemThread(size_t stackBytes, size_t reserveBytes, Work work) {
  auto run = [](void* argument) -> void* {
    (*std::unique_ptr<Work>(static_cast<Work*>(argument)))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setguardsize(&attributes, kGuardBytes);
  pthread_attr_setstacksize(&attributes, kThreadBlockBytes + kNativeStackFactor * stackBytes + reserveBytes);
  auto* argument = new Work(std::move(work));
  pthread_t handle;
  bool started = pthread_create(&handle, &attributes, run, argument) == 0;
  pthread_attr_destroy(&attributes);
  if (!started) delete argument;
  return started;
}

/// Extends the process's first stack by `bytes` now, while there are still addresses to be had. False if the
/// system's limit leaves too little: up to a quarter of that is for the arguments and the environment.
bool growFirstStack(size_t bytes) {
  rlimit limit{};
  if (getrlimit(RLIMIT_STACK, &limit) != 0 || bytes > std::min<size_t>(limit.rlim_cur / 2, kCompilerReserveBytes))
    return false;
  static_cast<void>(*(static_cast<const volatile char*>(processor::stackPointer()) - bytes));
  return true;
}

bool hasOtherProcessors() {
  static const bool hasOthers = processorCount() > 1;
  return hasOthers;
}

} // namespace

ThreadRecord& ThreadRecord::withNumber(uint32_t number) {
  return number == kMainNumber ? mainRecord : *records[number];
}

void ThreadRecord::wake() {
  ++wakeups;
  if (sleeping) futex::wake(wakeups);
}

void ThreadRecord::await(Deadline deadline, FunctionRef<bool()> isDone) {
  ASSERT(this == Thread::attached && threads::isRunning());
  ASSERT_MAY_SAFEPOINT();
  ++activity.waitedCount;
  for (bool inTime = true; inTime;) {
    uint32_t seen = wakeups;
    if (isDone()) return;
    blocking([&] {
      // A thread whose last wait was short first spins, which spares its waker a system call too. The times are
      // estimates: about what sleeping and waking cost, and that with the delay of the waking.
      constexpr int64_t kSpinNanos = 10'000, kShortWaitNanos = 2 * kSpinNanos;
      static constinit thread_local bool spins [[gnu::tls_model("initial-exec")]] = false;
      int64_t start = nanosOn(CLOCK_MONOTONIC);
      while (spins && wakeups == seen && nanosOn(CLOCK_MONOTONIC) - start < kSpinNanos) processor::relax();
      if (wakeups != seen) return;
      sleeping = true;
      inTime = futex::wait(wakeups, seen, deadline);
      sleeping.store(false, std::memory_order_relaxed);
      spins = inTime && nanosOn(CLOCK_MONOTONIC) - start < kShortWaitNanos && hasOtherProcessors();
    });
  }
}

ThreadRecord* threads::prepare(size_t stackBytes) {
  ThreadRecord* thread = takeRecord();
  if (!thread) return nullptr;
  if (!mapSideStacks(*thread, stackBytes)) {
    returnRecord(*thread);
    return nullptr;
  }
  enlist(*thread);
  return thread;
}

bool threads::launch(ThreadRecord& thread, std::function<void()> body) {
  if (startSystemThread(thread.stackBytes, ThreadRecord::kReserveBytes,
                        [&thread, body = std::move(body)] { runAttached(thread, body); }))
    return true;
  discard(thread);
  return false;
}

bool threads::startInternal(const char* name, void (*body)()) {
  ThreadRecord* thread = takeRecord();
  if (!thread) return false;
  auto run = [thread, name, body] {
    setSystemName(name);
    // Enlisting may be a safepoint, which `startInternal` must not be, so the new thread does it.
    enlist(*thread);
    runAttached(*thread, body);
  };
  if (mapSideStacks(*thread, kInternalStackBytes)) {
    if (startSystemThread(kInternalStackBytes, kCompilerReserveBytes, run)) return true;
    munmap(thread->sideStacks.data(), thread->sideStacks.size());
  }
  returnRecord(*thread);
  return false;
}

// Native code asks the C library where its stack is, so the main thread cannot move to one of the VM's own.
int threads::runMain(FunctionRef<int()> body) {
  static FunctionRef<int()>* mainBody;
  static int result;
  static futex::Word hasEnded = 0;
  mainBody = &body;
  auto run = [] {
    runAttached(mainRecord, [] {
      ThreadHook::runAll(ThreadEvent::Adopted, mainRecord);
      result = (*mainBody)();
    });
    hasEnded = 1;
    futex::wake(hasEnded);
  };
  preferCheapTransitions();
  if (!prepareMain()) fatal("the system has no memory for the main thread's stack");

  if (growFirstStack(kNativeStackFactor * mainRecord.stackBytes + mainReserveBytes))
    run();
  else if (!startSystemThread(mainRecord.stackBytes, mainReserveBytes, run))
    fatal("the system cannot start the main thread");
  while (!hasEnded) futex::wait(hasEnded, 0);
  mainBody = nullptr;
  return result;
}

Thread& threads::attachForeign(bool asMain) {
  pthread_attr_t attributes;
  void* bottom = nullptr;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) fatal("the system does not say where a thread's stack is");
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);

  ThreadRecord* thread = asMain ? prepareMain() : prepare(vmOptions.stackBytes);
  if (!thread) fatal("the system has no memory to attach a thread");
  attach(*thread, static_cast<char*>(bottom) + size,
         std::min(size - std::min(ThreadRecord::kReserveBytes, size / 2), kMaxStackBytes));
  ThreadHook::runAll(ThreadEvent::Adopted, *thread);
  return *thread;
}

int64_t threads::allocatedBytesOf(Thread& thread) {
  auto unused = static_cast<int64_t>(thread.allocationEnd - thread.allocationTop);
  return static_cast<ThreadRecord&>(thread).activity.takenBytes - unused;
}

int64_t threads::processorNanosOf(pid_t systemId, bool isUserOnly) {
  // This builds the clock's id as pthread_getcpuclockid does, since that function offers only the total time.
  constexpr clockid_t kPerThread = 4, kUser = 1, kTotal = 2;
  timespec time{};
  if (!systemId || clock_gettime(~systemId * 8 | kPerThread | (isUserOnly ? kUser : kTotal), &time) != 0) return -1;
  return time.tv_sec * kNanosPerSecond + time.tv_nsec;
}

void threads::leaveForeign() { ThreadRecord::current().stopRunning(); }

void threads::detachCurrent() { detach(ThreadRecord::current()); }

void threads::setSystemName(std::string_view name) {
  // The main thread's name is the process's, which stays the program's.
  if (Thread::attached == &mainRecord) return;
  constexpr size_t kMaxLength = 15;
  pthread_setname_np(pthread_self(), std::string(name.substr(0, kMaxLength)).c_str());
}

} // namespace jaot
