// Moving a thread from one stack to another.
//
// A continuation may yield only if all the frames since its entry are Java's: see Pins. The C++ that runs those frames
// must look its Thread up again after each call, since it may by then be on another thread.
#include "runtime/sync/FiberPool.h"

#include "runtime/arch/Processor.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/sync/IdleStacks.h"
#include "runtime/threads/ThreadHooks.h"
#include "runtime/threads/ToolEvents.h"

namespace jaot::fibers {
namespace {

constinit KnownClass continuationClass{"jdk/internal/vm/Continuation"};
constinit KnownMethod enterMethod{continuationClass, "enter"};
/// The library takes a continuation to have started if it has a chunk, and that to hold frames unless `sp` is 0.
constinit KnownField<Object*> chunkField{continuationClass, "tail"};
constinit KnownField<int32_t> chunkTop{chunkClass, "sp"};
constinit KnownField<uint32_t> fiberNumber{chunkClass, "vmFiber"};

void exchangeStacks(Thread& thread, Fiber& fiber) {
  ASSERT_MAY_SAFEPOINT();
  ASSERT(threads::isRunning() && !Mutex::isAnyHeld());
  SuspendedStack& other = fiber.other;
  uintptr_t limit = thread.realStackLimit;
  std::swap(thread.realStackLimit, other.limit);
  // A limit that has been raised to ask for a poll stays so.
  __atomic_compare_exchange_n(&thread.stackLimit, &limit, thread.realStackLimit, false, __ATOMIC_SEQ_CST,
                              __ATOMIC_SEQ_CST);
  std::swap(thread.stackBase, other.base);
  std::swap(thread.topFrame, other.topFrame);
  std::swap(thread.interpreterStackBase, other.interpreterBase);
  std::swap(thread.interpreterStackEnd, other.interpreterEnd);
  std::swap(thread.fiber, other.fiber);
  std::swap(thread.lockId, other.lockId);
  std::swap(thread.pins, other.pins);
  processor::exchangeStack(&other.pointer);
}

void notifyIfVirtual(ToolEvent event) {
  if (isWanted(event) && Thread::current().fiber->pinned.virtualThread) notifyTools(event);
}

/// An exception stays pending in the thread, for `enter`'s caller.
void runToEnd() {
  Fiber& fiber = *Fiber::of(Thread::current());
  notifyIfVirtual(ToolEvent::VirtualThreadStarted);
  notifyIfVirtual(ToolEvent::VirtualThreadMounted);
  const Slot arguments[] = {Slot::of(fiber.pinned.continuation), Slot::of(false)};
  static_cast<void>(invokeFromJava(enterMethod, arguments));
  notifyIfVirtual(ToolEvent::VirtualThreadEnding);
  if (Thread::current().lockId != fiber.other.lockId)
    ThreadHook::runAll(ThreadEvent::LockOwnerEnding, Thread::current());
  fiber.pinned.continuation = nullptr;
  exchangeStacks(Thread::current(), fiber);
}

Fiber* start(Thread& thread, Object* continuation, bool isVirtualThread) {
  Fiber* fiber = acquire();
  if (!fiber) return nullptr;
  fiber->pinned = {.continuation = continuation,
                   .virtualThread = isVirtualThread ? thread.currentThread.get() : nullptr};
  fiber->other.pointer = processor::newStack(fiber->origin, runToEnd);
  return fiber;
}

Fiber* resume(Object* chunk) {
  Fiber& fiber = withNumber(fiberNumber.get(chunk));
  if (!noteResumed(fiber)) return nullptr;
  chunkTop.set(chunk, 0);
  return &fiber;
}

} // namespace

Result<> enter(Object* continuation, bool isVirtualThread) {
  Object* chunk = chunkField.get(continuation);
  auto findStack = [&] { return chunk ? resume(chunk) : start(Thread::current(), continuation, isVirtualThread); };
  Fiber* fiber = findStack();
  while (!fiber && evictAllIdle()) fiber = findStack();
  if (!fiber) return throwNew("java/lang/OutOfMemoryError", "unable to create a stack for a virtual thread");
  if (!isVirtualThread || !jdk::traits().monitorsUnmount) fiber->other.lockId = Thread::current().lockId;
  exchangeStacks(Thread::current(), *fiber);
  if (fiber->pinned.continuation)
    noteParked(*fiber);
  else
    noteEnded(*fiber);
  if (isVirtualThread) notifyTools(ToolEvent::VirtualThreadUnmounted);
  if (Thread::current().pendingException.bits) return Thrown{};
  trimResident();
  return {};
}

Pinning pinningOf(const Thread& thread) {
  if (!thread.fiber) return Pinning::None;
  if (thread.pins.criticalSections) return Pinning::CriticalSection;
  if (thread.pins.monitors && jdk::traits().monitorsPin) return Pinning::Monitor;
  return thread.pins.nativeCalls ? Pinning::Native : Pinning::None;
}

Result<> prepareToYield() {
  Fiber& fiber = *Fiber::of(Thread::current());
  if (fiber.pinned.chunk) return {};
  // Resolved now, because that may load a class, and the field is later used under a fiber's lock.
  framesField.field();
  TRY(idleStacks::prepare());
  fiber.pinned.chunk = TRY(heap::allocateInstance(chunkClass));
  fiberNumber.set(fiber.pinned.chunk, fiber.number);
  chunkField.set(fiber.pinned.continuation, fiber.pinned.chunk);
  return {};
}

void yield() {
  Thread& thread = Thread::current();
  ASSERT(pinningOf(thread) == Pinning::None);
  chunkTop.set(thread.fiber->pinned.chunk, 1);
  exchangeStacks(thread, *Fiber::of(thread));
  notifyIfVirtual(ToolEvent::VirtualThreadMounted);
}

void forEachStackOf(Thread& thread, bool isOfCarrier, FunctionRef<void(const StoppedStack&, uint32_t)> visit) {
  const FiberStack* mounted = thread.fiber;
  while (mounted && !mounted->pinned.virtualThread) mounted = mounted->other.fiber;
  bool isSkipping = isOfCarrier && mounted;
  if (!isSkipping) visit({thread.stackTop, thread.stackBase, thread.topFrame}, thread.lockId);
  for (const FiberStack* fiber = thread.fiber; fiber; fiber = fiber->other.fiber) {
    if (fiber == mounted && !std::exchange(isSkipping, false)) return;
    const SuspendedStack& outer = fiber->other;
    if (!isSkipping) visit({outer.pointer, outer.base, outer.topFrame}, outer.lockId);
  }
}

void withParkedStack(Object* continuation, FunctionRef<void(const StoppedStack&, uint32_t)> visit) {
  withFrames(continuation, [&](FrameRecord* top) {
    if (!top) return;
    Fiber& fiber = withNumber(fiberNumber.get(chunkField.get(continuation)));
    // A debugger may store references in the frames.
    idleStacks::unsettle(fiber);
    idleStacks::add(fiber);
    const SuspendedStack& own = fiber.other;
    visit({own.pointer, own.base, top}, own.lockId);
  });
}

void withFrames(Object* continuation, FunctionRef<void(FrameRecord*)> read) {
  Object* chunk = chunkField.get(continuation);
  if (!chunk) return read(nullptr);
  Fiber& fiber = withNumber(fiberNumber.get(chunk));
  std::lock_guard guard(fiber.lock);
  if (fiber.state == Fiber::State::Running || fiber.pinned.chunk != chunk || !unpack(fiber)) return read(nullptr);
  read(fiber.other.topFrame);
}

} // namespace jaot::fibers
