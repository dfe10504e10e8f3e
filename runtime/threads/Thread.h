// The system threads that are attached to the VM, and safepoints.
#pragma once

#include "runtime/arch/Processor.h"
#include "runtime/base/Result.h"
#include "runtime/model/Object.h"

namespace jaot {

struct FiberStack;
struct FrameRecord;
struct JniState;

/// What keeps a continuation from yielding. Each stack has its own counts.
struct Pins {
  /// Calls of Java code by the runtime or by native code, whose frames belong to one thread.
  uint32_t nativeCalls = 0;
  uint32_t criticalSections = 0;
  /// Compiled code keeps this count only on releases where it matters.
  uint32_t monitors = 0;
};

/// One of the process's threads, attached to the VM. It is running, and may touch the heap, except inside `blocking`.
/// Compiled code finds it through the thread register.
struct Thread {
  /// A method's prologue calls `checkStack` when the stack pointer is below this. It is raised to the top of the
  /// address space while a poll is requested, so that one comparison serves for both.
  uintptr_t stackLimit = 0;
  /// Not zero when the thread should call `poll`. Loops test it.
  uint32_t pollRequested = 0;
  /// The owner bits of a thin lock that this thread holds, already shifted.
  uint32_t lockId = 0;
  /// Zeroed memory that the thread allocates from by moving `allocationTop`. The collector sets both.
  uintptr_t allocationTop = 0, allocationEnd = 0;
  // Both are roots. `javaThread` is the platform thread, also while it carries a virtual one.
  Ref pendingException, javaThread;
  /// The newest interpreted frame, native frame or exit from compiled code.
  FrameRecord* topFrame = nullptr;
  /// What `stackLimit` is when no poll is requested. A reserve for natives and for unwinding lies below it.
  uintptr_t realStackLimit = 0;
  /// Interpreted frames have a stack of their own, which grows upward. It is allocated with the thread.
  Slot *interpreterStackBase = nullptr, *interpreterStackEnd = nullptr;
  /// The thread's JNIEnv and local references, made on first use.
  JniState* jni = nullptr;
  /// The part of the native stack, saved registers included, that the collector scans while the thread is stopped.
  const void *stackTop = nullptr, *stackBase = nullptr;

  /// Roots: what Thread.currentThread gives, and the library's cache of scoped values.
  Ref currentThread, scopedValueCache;
  /// The continuation that the thread is running, or null.
  FiberStack* fiber = nullptr;
  Pins pins;
  Thread* self = nullptr;

  /// A continuation can change threads during a call, and a C++ compiler assumes that a thread-local stays put.
  static Thread& current() { return *processor::loadFromThread<Thread*>(offsetof(Thread, self)); }
  /// Null in a thread that is not attached.
  static inline constinit thread_local Thread* attached [[gnu::tls_model("initial-exec")]] = nullptr;

  /// A safepoint: stops here if another thread wants the world stopped.
  void poll();
  /// Makes the thread's next poll run the hooks of ThreadEvent::Polled. A stop of the world may cancel the request.
  /// Only for the current thread, and safe in a signal handler.
  void requestPollHooks();

  /// Runs `work`, which must not touch the heap, and lets collections happen meanwhile. References in the
  /// callers' locals keep their objects in place, so `work` may use the elements of a primitive array held so.
  void blocking(FunctionRef<void()> work);
  /// The reverse, inside `blocking`: runs `work` as a running thread. JNI functions come in through this.
  void unblocked(FunctionRef<void()> work);
};

namespace threads {

/// Runs `body` as the main thread, with at least the stack that `vmOptions` ask for, and returns its result.
/// It starts with no java.lang.Thread.
int runMain(FunctionRef<int()> body);
/// Starts a daemon of the VM's own, such as the compiler's. It is attached but has no java.lang.Thread.
/// False if the process can have no more threads. Never a safepoint.
bool startInternal(const char* name, void (*body)());

/// Attaches a thread that the VM did not start. It is then running, with no java.lang.Thread.
Thread& attachForeign(bool asMain = false);
/// Lets an attached foreign thread go back to its own code, as if inside `blocking`.
void leaveForeign();
/// Detaches a foreign thread that is running, and has no live java.lang.Thread.
void detachCurrent();

/// Names the current thread for ps, top and debuggers.
void setSystemName(std::string_view name);

/// Stops the other threads for good, and calls C's `exit`. The caller is running, or is not attached.
[[noreturn]] void exitProcess(int status);

/// Whether a thread needs no fence as it stops or starts running.
bool hasCheapTransitions();

/// Runs `work` while every other thread is stopped. The caller's own stack is ready to be scanned too.
void stopTheWorld(FunctionRef<void()> work);
/// Only while the world is stopped.
void forEach(FunctionRef<void(Thread&)> visit);

// These two are for ASSERT.
/// Whether the caller is attached and outside `blocking`, and so may touch the heap.
bool isRunning();
/// Whether the caller is inside `stopTheWorld`, or is an unattached thread, such as a collector's worker, during one.
bool isWorldStopped();

} // namespace threads
} // namespace jaot
