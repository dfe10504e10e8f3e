#include "runtime/java/Call.h"

#include "runtime/execution/Interpreter.h"
#include "runtime/execution/NativeMethod.h"
#include "runtime/execution/Transitions.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/MemberName.h"
#include "runtime/linking/Lookup.h"
#include "runtime/model/Profile.h"

namespace jaot {
namespace {

Result<Slot> invokeNative(Method* method, const Slot* arguments) {
  Object* owner = method->isStatic() ? method->holder->mirror() : arguments[0].as<Object*>();
  return runAsNativeMethod(method, arguments, owner, [&](NativeFrame& frame) {
    return callOnCleanStack(method, arguments, callNative, &frame.stackPointer);
  });
}

} // namespace

Result<Method*> intrinsicTarget(Method* intrinsic, const Slot* arguments) {
  if (intrinsic->kind == MethodKind::InvokeBasic) return methodOfHandle(arguments[0].as<Object*>());
  Method* target = methodOfMemberName(arguments[intrinsic->argumentSlots - 1].as<Object*>());
  if (intrinsic->kind == MethodKind::LinkToStatic) return target;
  auto* receiver = arguments[0].as<Object*>();
  if (!receiver) return throwNullPointer();
  if (intrinsic->kind == MethodKind::LinkToSpecial) return target;
  if (!receiver->klass->isSubtypeOf(target->holder)) return throwNotImplemented(receiver->klass, target->holder);
  return selectMethod(receiver->klass, target);
}

Result<Method*> selectCallee(const CallTarget& target, Object* receiver, JavaFrame caller) {
  if (!receiver) return throwNullPointer();
  if (target.requiredInterface && !receiver->klass->isSubtypeOf(target.requiredInterface))
    return throwNotImplemented(receiver->klass, target.requiredInterface);
  if (target.dispatch == CallTarget::Dispatch::Direct) return target.method;
  Method* selected = selectMethod(receiver->klass, target.method);
  if (Profile* profile = caller.method->profile()) profile->callAt(caller.bci).add(receiver->klass, selected);
  return selected;
}

HandlerMatch matchHandler(JavaFrame frame, ExceptionHandler handler) {
  if (frame.bci < handler.start || frame.bci >= handler.end) return HandlerMatch::OutOfRange;
  if (!handler.catchType) return HandlerMatch::Catches;
  Object* exception = takePendingException();
  Result<Class*> caught = resolveClass(frame.method->constants(), handler.catchType);
  // A catch type that fails to resolve throws in its turn, and the search goes on for that error.
  if (!caught.ok()) return HandlerMatch::UnresolvableType;
  Thread::current().pendingException = exception;
  return exception->klass->isSubtypeOf(*caught) ? HandlerMatch::Catches : HandlerMatch::OtherType;
}

[[gnu::noinline]] Result<Slot> invoke(Method* method, const Slot* arguments) {
  ASSERT_MAY_SAFEPOINT();
  // Spills the callee-saved registers, so that the collector finds the callers' references above the Entry record.
  __builtin_unwind_init();
  Thread& thread = Thread::current();
  FrameRecord entry{thread.topFrame, FrameRecord::Kind::Entry};
  thread.topFrame = &entry;
  ++thread.pins.nativeCalls;
  Result<Slot> result = invokeFromJava(method, arguments);
  --thread.pins.nativeCalls;
  thread.topFrame = entry.caller;
  return result;
}

Result<Slot> invokeFromJava(Method* method, const Slot* arguments) {
  ASSERT_MAY_SAFEPOINT();
  Thread& thread = Thread::current();
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < thread.realStackLimit) return throwStackOverflow();
  switch (method->kind) {
  case MethodKind::Bytecode:
    return entersInterpreter(method) ? interpret(method, arguments) : callCompiled(method, arguments);
  // Any code that it has is only its intrinsic, which comes here for the cases that it leaves out.
  case MethodKind::Native: return invokeNative(method, arguments);
  case MethodKind::Abstract:
  case MethodKind::ConflictingDefaults:
  case MethodKind::Inaccessible: return throwFailedSelection(method, arguments[0].as<Object*>()->klass);
  default: return invokeFromJava(TRY(intrinsicTarget(method, arguments)), arguments);
  }
}

} // namespace jaot
