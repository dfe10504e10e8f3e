#include "runtime/interpreter/Call.h"

#include "runtime/Exceptions.h"
#include "runtime/classes/Lookup.h"
#include "runtime/code/Entrypoints.h"
#include "runtime/interpreter/Interpreter.h"
#include "runtime/invoke/MemberName.h"
#include "runtime/jni/NativeCall.h"
#include "runtime/threads/AccessFaults.h"
#include "runtime/threads/Monitor.h"
#include "runtime/x86_64/Transitions.h"

namespace jaot {
namespace {

Result<Slot> invokeNative(Thread& thread, Method* method, const Slot* arguments) {
  NativeFrame frame{{thread.topFrame, FrameRecord::Kind::Native}, method};
  thread.topFrame = &frame;
  Object* lock = !method->isSynchronized() ? nullptr
                 : method->isStatic()      ? method->holder->mirror()
                                           : arguments[0].as<Object*>();
  if (lock) monitor::enter(lock);
  Result<Slot> result = callNative(method, arguments);
  if (lock && !monitor::exit(lock).ok()) result = Thrown{};
  Thread::current().topFrame = frame.caller;
  return result;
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

Result<Slot> invoke(Method* method, const Slot* arguments) {
  uint32_t& nativeCalls = Thread::current().pins.nativeCalls;
  ++nativeCalls;
  Result<Slot> result = invokeFromJava(method, arguments);
  --nativeCalls;
  return result;
}

Result<Slot> invokeFromJava(Method* method, const Slot* arguments) {
  Thread& thread = Thread::current();
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < thread.realStackLimit) return throwStackOverflow();
  if (method->entry != interpreterEntry()) {
    Slot result = callCompiled(method, arguments);
    if (Thread::current().pendingException.bits) return Thrown{};
    TRY(accessFaults::deliver());
    return result;
  }
  switch (method->kind) {
  case MethodKind::Bytecode: return interpret(method, arguments);
  case MethodKind::Native: return invokeNative(thread, method, arguments);
  case MethodKind::Abstract:
  case MethodKind::ConflictingDefaults:
  case MethodKind::Inaccessible: return throwFailedSelection(method, arguments[0].as<Object*>()->klass);
  default: return invokeFromJava(TRY(intrinsicTarget(method, arguments)), arguments);
  }
}

} // namespace jaot
