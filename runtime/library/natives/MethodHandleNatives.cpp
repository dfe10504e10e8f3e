// java.lang.invoke.MethodHandleNatives.
#include "runtime/code/Dependencies.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/Boxing.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/library/reflection/MemberNames.h"
#include "runtime/library/reflection/Reflection.h"
#include "runtime/linking/Access.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Linkage.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Lookup.h"
#include "runtime/linking/Speculative.h"

namespace jaot {
namespace {

using namespace memberNames;

constinit KnownClass methodType{"java/lang/invoke/MethodType"}, callSite{"java/lang/invoke/CallSite"};
constinit KnownField<Mirror*> returnType{methodType, "rtype"};
constinit KnownField<Object*> memberName{known::memberName, "name"}, memberType{known::memberName, "type"},
    siteTarget{callSite, "target"};
constinit KnownField<uint32_t> memberField{known::memberName, "vmfield"};
constinit KnownField<Array*> parameterTypes{methodType, "ptypes"};

ReferenceKind kindOf(Object* member) {
  return static_cast<ReferenceKind>(memberFlags.get(member) >> kKindShift & kKindMask);
}
Field* fieldOfMember(Object* member) { return reinterpret_cast<Field*>(uintptr_t{memberField.get(member)}); }

void setField(Object* member, Field* field, bool isSetter) {
  ReferenceKind kind = field->isStatic() ? (isSetter ? ReferenceKind::PutStatic : ReferenceKind::GetStatic)
                                         : (isSetter ? ReferenceKind::PutField : ReferenceKind::GetField);
  memberField.set(member, reinterpret_cast<uintptr_t>(field));
  memberClass.set(member, field->holder->mirror());
  memberFlags.set(member, field->access | flagsOf(kind) | kIsField | (isUnmodifiable(field) ? kTrustedFinal : 0));
}

Result<> expand(Object* member) {
  if (!member) return throwNullPointer();
  Method* method = methodOfMemberName(member);
  Field* field = fieldOfMember(member);
  if (!method && !field) return throwNew("java/lang/InternalError", "nothing to expand");
  const Member& info = method ? static_cast<const Member&>(*method) : *field;
  if (!memberName.get(member)) memberName.set(member, TRY(internString(info.name)));
  if (!memberType.get(member))
    memberType.set(member, method ? TRY(newString(info.descriptor))
                                  : TRY(loadTypeFor(field->holder, info.descriptor))->mirror());
  return {};
}

Result<> init(Object* member, Object* reflected) {
  if (reflected->klass->name == "java/lang/reflect/Field") {
    setField(member, fieldOf(reflected), /*isSetter=*/false);
    return expand(member);
  }
  Method* method = methodOf(reflected);
  // The library links these itself, when it finds the MemberName unset.
  if (findPolymorphicMethod(method->holder, method->name)) return {};
  if (method->isStatic() || method->isConstructor) return setMethod(member, method);
  return setMethod(member, TRY(targetOf(nullptr, method->holder, method, Use::InvokeVirtual)), method->holder);
}

std::string descriptorOf(Object* type) {
  if (type->klass == known::string.get()) return toModifiedUtf8(type);
  if (type->klass == known::classClass.get()) return static_cast<Mirror*>(type)->reflected->descriptor();
  std::string text = "(";
  for (Ref parameter : parameterTypes.get(type)->elements<Ref>()) text += descriptorOf(parameter.get());
  return concat(text, ')', descriptorOf(returnType.get(type)));
}

Use useOf(ReferenceKind kind) {
  switch (kind) {
  case ReferenceKind::InvokeStatic: return Use::InvokeStatic;
  case ReferenceKind::InvokeVirtual: return Use::InvokeVirtual;
  case ReferenceKind::InvokeInterface: return Use::InvokeInterface;
  default: return Use::InvokeSpecial;
  }
}

Result<Object*> resolveMember(Object* member, Class* caller) {
  Class* referenced = memberClass.get(member)->reflected;
  std::string name = toModifiedUtf8(memberName.get(member)), descriptor = descriptorOf(memberType.get(member));
  ReferenceKind kind = kindOf(member);
  if (memberFlags.get(member) & kIsField) {
    // The library checks a field's access and kind itself.
    Field* field = lookupField(referenced, name, descriptor);
    if (!field) return failLinkage("NoSuchFieldError", name);
    setField(member, field, kind == ReferenceKind::PutField || kind == ReferenceKind::PutStatic);
    return member;
  }
  Use use = useOf(kind);
  if ((use == Use::InvokeVirtual && referenced->isInterface()) ||
      (use == Use::InvokeInterface && !referenced->isInterface()))
    return failLinkage("IncompatibleClassChangeError", concat("wrong kind of call for ", referenced->externalName()));
  Method* method = TRY(linkMethod(caller, referenced, {name, descriptor}, use));
  if (findPolymorphicMethod(referenced, name)) method = TRY(intrinsicMethod(method, descriptor));
  if (!method || name == "<clinit>") return failLinkage("NoSuchMethodError", "method resolution failed");
  TRY(setMethod(member, TRY(targetOf(caller, referenced, method, use)), referenced));
  return member;
}

Result<Object*> resolve(Object* member, Mirror* caller, int32_t /*lookupMode*/, bool isSpeculative) {
  if (!member) return throwNew("java/lang/InternalError", "mname is null");
  if (methodOfMemberName(member) || fieldOfMember(member)) return member;
  if (!memberClass.get(member) || !memberName.get(member) || !memberType.get(member))
    return throwIllegalArgument("nothing to resolve");
  Class* referenced = memberClass.get(member)->reflected;
  TRY(linkClass(referenced));
  Class* from = caller ? caller->reflected.get() : nullptr;
  // The library probes for pregenerated lambda forms all the time, and has no use for an exception then.
  if (isSpeculative) return speculatively([&] { return resolveMember(member, from); }).value_or(nullptr);
  return resolveMember(member, from);
}

Result<int64_t> fieldOffset(Object* member) {
  if (!member || !fieldOfMember(member)) return throwNew("java/lang/InternalError", "mname not resolved");
  return fieldOfMember(member)->offset;
}

Object* staticFieldBase(Object* member) { return memberClass.get(member); }

/// Only the library's assertions ask for this.
Result<Array*> getMemberVMInfo(Object* member) {
  Field* field = fieldOfMember(member);
  ReferenceKind kind = kindOf(member);
  bool isDispatched = kind == ReferenceKind::InvokeVirtual || kind == ReferenceKind::InvokeInterface;
  int64_t index = field ? int64_t{field->offset} : isDispatched ? methodOfMemberName(member)->tableIndex : -1;
  Array* info = TRY(newArrayOf(known::object, 2));
  info->setObjectAt(0, TRY(box(BasicType::Long, Slot::of(index))));
  info->setObjectAt(1, field ? memberClass.get(member) : member);
  return info;
}

void setCallSiteTarget(Object* site, Object* target) {
  size_t offset = siteTarget.field()->offset;
  dependencies::Change("a call site has a new target").setField(site, offset, target);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

/// With assertions on, the library compares its constants with those that the VM names here: none.
int32_t getNamedCon() { return 0; }

constexpr Builtin kBuiltins[] = {
    builtin<doNothing>("registerNatives"),
    builtin<init>("init"),
    builtin<getNamedCon>("getNamedCon"),
    builtin<expand>("expand"),
    builtin<resolve>("resolve"),
    builtin<fieldOffset>("objectFieldOffset"),
    builtin<fieldOffset>("staticFieldOffset"),
    builtin<staticFieldBase>("staticFieldBase"),
    builtin<getMemberVMInfo>("getMemberVMInfo"),
    builtin<setCallSiteTarget>("setCallSiteTargetNormal"),
    builtin<setCallSiteTarget>("setCallSiteTargetVolatile"),
    builtin<doNothing>("clearCallSiteContext"),
};
const BuiltinClass registration{"java/lang/invoke/MethodHandleNatives", kBuiltins};

} // namespace
} // namespace jaot
