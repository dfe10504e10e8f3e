#include "runtime/library/reflection/MemberNames.h"

#include "runtime/base/ReleaseTraits.h"
#include "runtime/heap/Heap.h"

namespace jaot::memberNames {

Result<Object*> newResolvedMethodName(Method* method) {
  static constinit KnownField<Mirror*> holder{known::resolvedMethodName, "vmholder"};
  Object* resolved = TRY(heap::allocateInstance(known::resolvedMethodName));
  known::methodTarget.set(resolved, reinterpret_cast<uintptr_t>(method));
  if (jdk::traits().describesInFields) holder.set(resolved, method->holder->mirror());
  return resolved;
}

int32_t flagsOf(const Method* method) {
  return method->access | (method->isConstructor ? kIsConstructor : kIsMethod) |
         (method->isCallerSensitive ? kCallerSensitive : 0) |
         (method->isHidden && jdk::traits().describesInFields ? kHiddenMember : 0);
}

Result<> setMethod(Object* member, const CallTarget& target, Class* referenced) {
  Method* method = target.method;
  Class* holder = method->holder;
  ReferenceKind kind = method->isStatic() ? ReferenceKind::InvokeStatic : ReferenceKind::InvokeSpecial;
  if (target.dispatch != CallTarget::Dispatch::Direct) {
    bool isInterfaceCall = holder->isInterface() && referenced->isInterface();
    kind = isInterfaceCall ? ReferenceKind::InvokeInterface : ReferenceKind::InvokeVirtual;
    // The library expects the holder of a virtual method to be a class.
    if (holder->isInterface() && !isInterfaceCall) holder = referenced;
  }
  known::memberMethod.set(member, TRY(newResolvedMethodName(method)));
  memberClass.set(member, holder->mirror());
  memberFlags.set(member, flagsOf(method) | flagsOf(kind));
  return {};
}

} // namespace jaot::memberNames
