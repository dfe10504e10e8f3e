// Frames being pushed and popped: calls, returns, exceptions, and moves to and from compiled code.
#include "runtime/base/TieringSettings.h"
#include "runtime/code/FrameState.h"
#include "runtime/execution/Handlers.h"
#include "runtime/execution/Jit.h"
#include "runtime/execution/Observer.h"
#include "runtime/execution/Transitions.h"
#include "runtime/java/Call.h"
#include "runtime/linking/Lookup.h"
#include "runtime/sync/Monitor.h"
#include "runtime/threads/ToolEvents.h"

#include <algorithm>
#include <bit>

namespace jaot {
namespace interpreter {
namespace {

// A call passes through several handlers. Once the frame is saved, `top` carries the callee and `sp` its last argument.
Slot asOperand(Method* callee) { return {reinterpret_cast<uintptr_t>(callee)}; }
Method* calleeIn(Slot top) { return reinterpret_cast<Method*>(top.bits); }

unsigned invokeLength(const uint8_t* pc) { return Opcode{*pc} >= Opcode::invokeinterface ? 5 : 3; }

[[gnu::always_inline]] InterpretedFrame* pushFrame(Thread& thread, Method* method, Slot* locals, unsigned filled,
                                                   const uint8_t* returnAddress) {
  const MethodBody* body = method->body;
  MethodData* data = body->data;
  // Stale references in unset locals would keep garbage alive. The store is volatile so that the loop stays inline.
  for (unsigned i = filled; i < body->code.maxLocals; ++i) *static_cast<volatile uint64_t*>(&locals[i].bits) = 0;
  auto* frame = reinterpret_cast<InterpretedFrame*>(locals + body->code.maxLocals);
  *frame = {{thread.topFrame, FrameRecord::Kind::Interpreted},
            {},
            method,
            body,
            data,
            body->constants,
            locals,
            returnAddress,
            body->code.bytecode,
            frame->stackBottom()};
  thread.topFrame = frame;
  if (Profile* profile = data->profile) addToCount(profile->calls);
  return frame;
}

bool fits(const Thread& thread, Slot* locals, const Method* method) {
  return InterpretedFrame::endFor(locals, method->code()) <= thread.interpreterStackEnd;
}

/// True if the method's counter overflows.
bool countCall(Method* method) { return (method->data().counter += kCallWeight) >= jit::callLimit; }

/// Starts a frame whose method needs its lock, or whose thread should poll.
[[gnu::noinline]] HANDLER(pollAndLock) {
  Thread& thread = Thread::current();
  if (thread.pollRequested) thread.poll();
  if (Method* method = frame->method; method->isSynchronized()) {
    frame->lock = method->isStatic() ? method->holder->mirror() : locals[0].as<Object*>();
    monitor::enterFromJava(frame->lock.get());
  }
  NEXT(0);
}

HANDLER(enterCallee) {
  Thread& thread = Thread::current();
  Method* callee = calleeIn(top);
  locals = sp + 1 - callee->argumentSlots;
  frame = pushFrame(thread, callee, locals, callee->argumentSlots, pc + invokeLength(pc));
  pc = frame->pc;
  sp = frame->sp;
  constants = frame->constants;
  top = {};
  if (callee->isSynchronized() || thread.pollRequested) [[unlikely]]
    GO(pollAndLock);
  NEXT(0);
}

/// Pops the arguments first, so that this frame does not keep them alive after the callee's last use of them.
Result<Slot> callCompiledCallee(InterpretedFrame* frame, Method* callee, Slot* arguments) {
  if (reinterpret_cast<uintptr_t>(processor::stackPointer()) < Thread::current().realStackLimit)
    return throwStackOverflow();
  frame->sp = arguments - 1;
  return callCompiled(callee, arguments);
}

/// For a callee that is compiled, native or an intrinsic, whose counter has overflowed, or whose frame may not fit.
[[gnu::noinline]] HANDLER(callSlowPath) {
  Method* callee = calleeIn(top);
  Slot* arguments = sp + 1 - callee->argumentSlots;
  while (callee->kind >= MethodKind::InvokeBasic) callee = CHECK(intrinsicTarget(callee, arguments));
  if (callee->kind == MethodKind::Bytecode && entersInterpreter(callee)) {
    if (!fits(Thread::current(), arguments, callee)) CHECK(Result<>(throwStackOverflow()));
    if (countCall(callee)) jit::noteCallOverflow(callee, arguments);
    sp = arguments + callee->argumentSlots - 1;
    top = asOperand(callee);
    if (entersInterpreter(callee)) GO(enterCallee);
  }
  if (Observer* observer = currentObserver) CHECK(observer->admitCall(*frame, callee, arguments));
  notifyObserver(&Observer::callOut, *frame, callee);
  Slot result =
      CHECK(isInterpreted(callee) ? invokeFromJava(callee, arguments) : callCompiledCallee(frame, callee, arguments));
  sp = arguments - 1 + slotCount(callee->returnType);
  top = callee->returnType == BasicType::Void ? *sp : result;
  NEXT(invokeLength(pc));
}

#define CALL(method)                                                                                                   \
  do {                                                                                                                 \
    Method* callee = (method);                                                                                         \
    top = asOperand(callee);                                                                                           \
    countOutcome(frame, pc, 0);                                                                                        \
    if (callee->kind != MethodKind::Bytecode || !isInterpreted(callee) || !fits(Thread::current(), sp + 1, callee) ||  \
        countCall(callee)) [[unlikely]]                                                                                \
      GO(callSlowPath);                                                                                                \
    GO(enterCallee);                                                                                                   \
  } while (false)

/// Gives the site's target. Its appendix is pushed within the saved frame, where the collector sees it.
Method* prepareSiteCall(const CallSite& site, InterpretedFrame* frame, Slot*& sp) {
  if (Object* appendix = site.appendix.get()) *++sp = Slot::of(appendix);
  frame->sp = sp;
  return site.invoker;
}

Object* receiverOf(const Method* method, const Slot* sp) { return (sp + 1 - method->argumentSlots)->as<Object*>(); }

[[gnu::always_inline]] Method* selectAndProfile(InterpretedFrame* frame, Class* klass, Method* resolved) {
  Method* selected = selectMethod(klass, resolved);
  if (Profile* profile = frame->data->profile) profile->callAt(frame->bci()).add(klass, selected);
  return selected;
}

/// Resolves and dispatches in full, and marks the entry so that later calls need not.
[[gnu::noinline]] Result<Method*> resolveAndSelect(InterpretedFrame* frame, Use use) {
  unsigned index = operand16(frame->pc);
  PoolEntry& entry = frame->constants->entry(index);
  CallTarget target = TRY(resolveCall(frame->method->constants(), index, use));
  Method* method = target.method;
  if (target.site) {
    markReady(entry, use, kSlowCall | kLinkedPolymorphicCall);
    return nullptr;
  }
  if (use == Use::InvokeStatic) {
    TRY(initializeClass(method->holder));
    if (method->holder->isInitialized()) markReady(entry, use);
    return method;
  }
  bool isFast = use == Use::InvokeInterface ? target.dispatch == CallTarget::Dispatch::Interface
                                            : method == entry.as<Method>() && !target.requiredInterface;
  markReady(entry, use, isFast ? 0 : kSlowCall);
  return selectCallee(target, receiverOf(method, frame->sp), {frame->method, frame->bci()});
}

template <Use Kind> [[gnu::noinline]] HANDLER(invokeSlowPath) {
  PoolEntry& entry = constants->entry(operand16(pc));
  if (!(entry.readyUses & kLinkedPolymorphicCall))
    if (Method* selected = CHECK(resolveAndSelect(frame, Kind))) CALL(selected);
  const CallSite& site = *entry.as<CallSite>();
  if (!receiverOf(site.invoker, sp + (site.appendix.get() ? 1 : 0))) GO(raiseNullPointer);
  CALL(prepareSiteCall(site, frame, sp));
}

bool isFastCall(const PoolEntry& entry, Use use) {
  uint16_t bit = 1 << static_cast<unsigned>(use);
  return (entry.readyUses & (bit | kSlowCall)) == bit;
}

[[gnu::noinline]] HANDLER(linkAndInvokeDynamic) {
  const CallSite* site = CHECK(resolveCallSite(frame->body, frame->bci()));
  CALL(prepareSiteCall(*site, frame, sp));
}

/// Returns `top` to the caller.
HANDLER(popFrame) {
  ASSERT(Thread::current().topFrame == frame);
  Thread::current().topFrame = frame->caller;
  pc = frame->returnAddress;
  if (!pc) return top;
  BasicType type = frame->method->returnType;
  sp = locals - 1 + slotCount(type);
  if (type == BasicType::Void) top = *sp;
  frame = static_cast<InterpretedFrame*>(frame->caller);
  locals = frame->locals;
  constants = frame->constants;
  NEXT(0);
}

/// At a constructor's end (JLS §17.5.1): its stores come before any later store that publishes the object.
void freezeFinalFields() { std::atomic_thread_fence(std::memory_order_release); }

/// Completes the frame abruptly. An illegal monitor state replaces the pending exception.
[[gnu::noinline]] HANDLER(abandonFrame) {
  if (!frame->replacedFrames) notifyTools(ToolEvent::FrameAbandoned);
  if (frame->method->isConstructor) freezeFinalFields();
  if (Object* lock = frame->lock.get()) {
    Object* exception = takePendingException();
    if (monitor::exit(lock).ok()) Thread::current().pendingException = exception;
  }
  notifyObserver(&Observer::abandon, *frame);
  Thread::current().topFrame = frame->caller;
  if (!frame->returnAddress) return {};
  frame = static_cast<InterpretedFrame*>(frame->caller);
  GO(dispatchException);
}

[[gnu::noinline]] HANDLER(unlockAndReturn) {
  SAVE();
  if (!monitor::exit(std::exchange(frame->lock, {}).get()).ok()) GO(abandonFrame);
  GO(popFrame);
}

/// Only Object's constructor comes here.
[[gnu::noinline]] HANDLER(registerAndReturn) {
  SAVE();
  CHECK(registerFinalizer(locals[0].as<Object*>()));
  GO(popFrame);
}

/// The offset of the handler for the pending exception, or -1 (JVMS §2.10).
[[gnu::noinline]] int findHandler(InterpretedFrame* frame) {
  const Code& code = frame->body->code;
  notifyTools(ToolEvent::Thrown);
  notifyObserver(&Observer::search, *frame);
  if (Observer* observer = currentObserver; observer && !observer->allowsHandlers()) return -1;
  for (unsigned i = 0; i < code.handlerCount; ++i) {
    ExceptionHandler handler = code.handler(i);
    HandlerMatch match = matchHandler({frame->method, frame->bci()}, handler);
    notifyObserver(&Observer::tryHandler, *frame, handler, match);
    if (match != HandlerMatch::Catches) continue;
    notifyTools(ToolEvent::Caught, {.number = handler.handler});
    return handler.handler;
  }
  return -1;
}

/// For frames of compiled code that the interpreter has no room to finish.
Thrown abandonForWantOfStack(std::span<const JavaFrame> positions, const Slot* state) {
  // The state is no root, and unlocking may be a safepoint.
  auto* locks = static_cast<Object**>(alloca(positions.size() * sizeof(void*)));
  size_t lockCount = 0;
  for (JavaFrame position : positions) {
    auto header = std::bit_cast<FrameHeader>(*state++);
    for (unsigned index = 0; index < position.method->code().maxLocals; ++index) state += header.hasLocal(index);
    state += header.stackDepth;
    if (header.holdsLock) locks[lockCount++] = state++->as<Object*>();
  }
  while (lockCount) TRY(monitor::exit(locks[--lockCount]));
  return throwStackOverflow();
}

/// Runs the thread's newest frames, until `outermost` has ended.
[[gnu::noinline]] Result<Slot> run(Handler first, InterpretedFrame* outermost) {
  auto* frame = static_cast<InterpretedFrame*>(Thread::current().topFrame);
  FrameRecord start{outermost->caller, FrameRecord::Kind::Interpreter};
  outermost->caller = &start;
  Slot result = first(frame->pc, frame->sp, frame->locals, frame, *frame->sp, frame->constants);
  Thread& thread = Thread::current();
  thread.topFrame = start.caller;
  if (thread.pendingException.bits) return Thrown{};
  return result;
}

} // namespace

HANDLER(invokeStatic) {
  SAVE();
  const PoolEntry& entry = constants->entry(operand16(pc));
  if (!isFastCall(entry, Use::InvokeStatic)) [[unlikely]]
    GO(invokeSlowPath<Use::InvokeStatic>);
  CALL(entry.as<Method>());
}

HANDLER(invokeSpecial) {
  SAVE();
  const PoolEntry& entry = constants->entry(operand16(pc));
  if (!isFastCall(entry, Use::InvokeSpecial)) [[unlikely]]
    GO(invokeSlowPath<Use::InvokeSpecial>);
  if (!receiverOf(entry.as<Method>(), sp)) [[unlikely]]
    GO(raiseNullPointer);
  CALL(entry.as<Method>());
}

HANDLER(invokeVirtual) {
  SAVE();
  PoolEntry& entry = constants->entry(operand16(pc));
  if (!isFastCall(entry, Use::InvokeVirtual)) [[unlikely]]
    GO(invokeSlowPath<Use::InvokeVirtual>);
  Object* receiver = receiverOf(entry.as<Method>(), sp);
  if (!receiver) [[unlikely]]
    GO(raiseNullPointer);
  CALL(selectAndProfile(frame, receiver->klass, entry.as<Method>()));
}

HANDLER(invokeInterface) {
  SAVE();
  PoolEntry& entry = constants->entry(operand16(pc));
  if (!isFastCall(entry, Use::InvokeInterface)) [[unlikely]]
    GO(invokeSlowPath<Use::InvokeInterface>);
  Object* receiver = receiverOf(entry.as<Method>(), sp);
  auto* referenced = constants->entry(constants->pool.first(operand16(pc))).as<Class>();
  if (!receiver || receiver->klass->interfaceEntry(referenced).interface != referenced) [[unlikely]]
    GO(invokeSlowPath<Use::InvokeInterface>);
  CALL(selectAndProfile(frame, receiver->klass, entry.as<Method>()));
}

HANDLER(invokeDynamic) {
  SAVE();
  GO(linkAndInvokeDynamic);
}

HANDLER(returnValue) {
  if (frame->lock.bits) [[unlikely]]
    GO(unlockAndReturn);
  GO(popFrame);
}

HANDLER(returnInt) {
  BasicType type = frame->method->returnType;
  if (type == BasicType::Boolean)
    top.bits &= 1;
  else if (type == BasicType::Byte)
    top = Slot::of(top.as<int8_t>());
  else if (type == BasicType::Char)
    top = Slot::of(top.as<uint16_t>());
  else if (type == BasicType::Short)
    top = Slot::of(top.as<int16_t>());
  GO(returnValue);
}

HANDLER(returnVoid) {
  const Method* method = frame->method;
  if (method->isConstructor) {
    freezeFinalFields();
    if (!method->holder->super && locals[0].as<Object*>()->klass->hasFinalizer) [[unlikely]]
      GO(registerAndReturn);
  }
  GO(returnValue);
}

HANDLER(dispatchException) {
  frame->sp = frame->stackBottom();
  int handler = findHandler(frame);
  if (handler < 0) GO(abandonFrame);
  pc = frame->body->code.bytecode;
  locals = frame->locals;
  constants = frame->constants;
  sp = frame->stackBottom() + 1;
  top = Slot::of(takePendingException());
  NEXT(handler);
}

HANDLER(backEdgeSlowPath) {
  SAVE();
  Thread& thread = Thread::current();
  if (thread.pollRequested) thread.poll();
  bool mayOsr = frame->data->counter >= jit::backEdgeLimit && sp == frame->stackBottom() && !frame->isAwaited;
  LoopFunction finish = mayOsr ? jit::noteLoopOverflow(frame->method, static_cast<int32_t>(frame->bci())) : nullptr;
  if (!finish) NEXT(0);
  frame->replacedFrames = 1;
  top = {finish(locals)};
  if (Thread::current().pendingException.bits) GO(abandonFrame);
  GO(returnValue);
}

} // namespace interpreter

Result<Slot> interpret(Method* method, const Slot* arguments) {
  using namespace interpreter;
  ASSERT_MAY_SAFEPOINT();
  ASSERT(method->kind == MethodKind::Bytecode);
  if (countCall(method)) {
    jit::noteCallOverflow(method, arguments);
    if (!entersInterpreter(method)) return invokeFromJava(method, arguments);
  }
  Thread& thread = Thread::current();
  Slot* locals = freeInterpreterStack(thread.topFrame, thread.interpreterStackBase);
  if (!fits(thread, locals, method)) return throwStackOverflow();
  std::copy_n(arguments, method->argumentSlots, locals);
  return run(pollAndLock, pushFrame(thread, method, locals, method->argumentSlots, nullptr));
}

Result<Slot> resume(std::span<const JavaFrame> positions, const Slot* state) {
  using namespace interpreter;
  ASSERT_MAY_SAFEPOINT();
  Thread& thread = Thread::current();
  Slot* locals = freeInterpreterStack(thread.topFrame, thread.interpreterStackBase);
  // The methods may hold locks that only their handlers release, so they may use the reserve past the stack's end. The
  // amount is an estimate, of frames far larger than javac makes.
  constexpr ptrdiff_t kUsableReserve = 32 * kKiB / sizeof(Slot);
  Slot* end = locals;
  for (JavaFrame position : positions) end = InterpretedFrame::endFor(end, position.method->code());
  if (end - kUsableReserve > thread.interpreterStackEnd) return abandonForWantOfStack(positions, state);

  InterpretedFrame *outermost = nullptr, *frame = nullptr;
  for (auto [method, bci] : positions) {
    auto header = std::bit_cast<FrameHeader>(*state++);
    ASSERT(bci < method->code().length && header.stackDepth <= method->code().maxStack);
    unsigned localCount = method->code().maxLocals;
    for (unsigned index = 0; index < localCount; ++index) locals[index] = header.hasLocal(index) ? *state++ : Slot{};
    frame = pushFrame(thread, method, locals, localCount, frame ? frame->pc + invokeLength(frame->pc) : nullptr);
    for (unsigned operand = 0; operand < header.stackDepth; ++operand) *++frame->sp = *state++;
    if (header.holdsLock) frame->lock = state++->as<Object*>();
    frame->pc += bci;
    // The callee's locals start where its arguments were.
    locals = frame->sp + 1;
    if (!outermost) outermost = frame;
  }
  return run(kHandlers[*frame->pc], outermost);
}

} // namespace jaot
