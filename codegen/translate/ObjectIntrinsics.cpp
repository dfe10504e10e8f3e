#include "codegen/translate/Intrinsics.h"
#include "codegen/translate/Memory.h"
#include "codegen/translate/MethodTranslator.h"
#include "codegen/translate/Objects.h"
#include "codegen/translate/TypeTests.h"
#include "runtime/java/MemberName.h"
#include "runtime/threads/Thread.h"

namespace jaot::codegen::intrinsics {
namespace {

constinit KnownField<Object*> referent{known::reference, "referent"};
constinit KnownClass directHandle{"java/lang/invoke/DirectMethodHandle"};
constinit KnownField<Object*> handleMember{directHandle, "member"};
constinit KnownField<Mirror*> memberHolder{known::memberName, "clazz"};

/// The class that a constant mirror stands for, or null.
Class* constantClass(Emitter& emitter, Value* mirror) {
  Object* object = emitter.unit.symbols.objectOf(mirror);
  return object && object->klass->kind == ClassKind::Mirror ? static_cast<Mirror*>(object)->reflected.get() : nullptr;
}

void copyPrimitives(const IntrinsicCall& call, BasicType type) {
  Emitter& emitter = call.emitter;
  Value *from = call.arguments[0], *fromIndex = call.arguments[1], *to = call.arguments[2],
        *toIndex = call.arguments[3], *count = call.arguments[4];
  call.throwIfNull(from);
  call.throwIfNull(to);
  // Unless one of these is negative, no subtraction has overflowed.
  Value* signs = emitter.CreateOr({fromIndex, toIndex, count});
  for (auto [array, index] : {std::pair(from, fromIndex), std::pair(to, toIndex)}) {
    Value* room = emitter.CreateSub(lengthOf(emitter, array), index);
    signs = emitter.CreateOr({signs, room, emitter.CreateSub(room, count)});
  }
  emitter.unless(emitter.CreateIsNotNeg(signs), "outOfBounds", [&] { call.throwFromReal(); });
  Value* bytes = emitter.CreateShl(emitter.CreateZExt(count, emitter.getInt64Ty()), sizeShift(type));
  Location source = element(emitter, from, fromIndex, type), target = element(emitter, to, toIndex, type);
  emitter.CreateMemMove(target.address, target.alignment(), source.address, source.alignment(), bytes)
      ->setMetadata(llvm::LLVMContext::MD_tbaa, target.aliasTag);
}

Value* cloneArray(Emitter& emitter, Value* array, Class* klass) {
  Value *length = lengthOf(emitter, array), *copy = codegen::newArray(emitter, klass, length);
  Value *from = addressIn(emitter, array, kArrayDataOffset), *to = addressIn(emitter, copy, kArrayDataOffset);
  Value* count = emitter.CreateZExt(length, emitter.getInt64Ty());
  if (klass->kind == ClassKind::ObjectArray)
    emitter.callRuntime(Entrypoint::copyReferences, {to, from, count});
  else
    emitter.CreateMemCpy(to, {}, from, {}, emitter.CreateShl(count, klass->elementShift));
  freeze(emitter, copy);
  return copy;
}

/// A lambda that captures values is made so, where its call site is not inlined.
Value* allocateUnknown(const IntrinsicCall& call, Value* mirror) {
  Emitter& emitter = call.emitter;
  call.throwIfNull(mirror);
  Value* klass = reflectedClass(emitter, mirror);
  auto is = [&](Value* byte, auto value) {
    return emitter.CreateICmpEQ(byte, emitter.getInt8(static_cast<uint8_t>(value)));
  };
  Value* state = loadPublished(emitter, klass, offsetof(Class, state), BasicType::Byte);
  Value* kind = loadMetadata(emitter, klass, offsetof(Class, kind), BasicType::Byte);
  Value* access = loadMetadata(emitter, klass, offsetof(Class, access), BasicType::Char);
  Value* isReady = emitter.CreateAnd({is(state, ClassState::Initialized), is(kind, ClassKind::Instance),
                                      emitter.CreateIsNull(emitter.CreateAnd(access, kAccAbstract | kAccInterface))});
  return emitter.choose(
      isReady, "ready", Odds::Likely, [&] { return emitter.callRuntime(Entrypoint::allocateInstance, klass); },
      [&] { return call.callReal(); });
}

} // namespace

IntrinsicResult constructObject(const IntrinsicCall& call) {
  registerIfFinalizable(call.emitter, call.arguments[0]);
  return nullptr;
}

IntrinsicResult getClass(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  if (Class* exact = emitter.known.exactClassOf(call.arguments[0])) return emitter.unit.symbols.object(exact->mirror());
  Value* mirror =
      loadPublished(emitter, classOf(emitter, call.arguments[0]), offsetof(Class, mirrorRoot), BasicType::Reference);
  return emitter.known.describe(mirror, {.klass = known::classClass, .isNonNull = true});
}

IntrinsicResult identityHash(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  return emitter.choose(
      emitter.isNull(call.arguments[0]), "null", Odds::Unlikely, [&] { return emitter.getInt32(0); },
      [&] { return emitter.callRuntime(Entrypoint::identityHash, call.arguments[0]); });
}

IntrinsicResult clone(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  Value* object = call.arguments[0];
  if (Class* exact = emitter.known.exactClassOf(object); exact && exact->isArray() && emitter.isHot())
    return cloneArray(emitter, object, exact);
  emitter.unless(isInstanceOf(emitter, object, known::cloneable), "notCloneable", [&] { call.throwFromReal(); });
  ReferenceInfo info = emitter.known.of(object);
  return emitter.known.describe(emitter.callRuntime(Entrypoint::cloneObject, object), {info.klass, info.isExact, true});
}

IntrinsicResult arrayCopy(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  Class* klass = emitter.known.exactClassOf(call.arguments[0]);
  if (klass && klass->kind == ClassKind::PrimitiveArray && klass == emitter.known.exactClassOf(call.arguments[2])) {
    copyPrimitives(call, klass->elementType == BasicType::Boolean ? BasicType::Byte : klass->elementType);
  } else {
    Value* copied = emitter.callRuntime(Entrypoint::tryArrayCopy, call.arguments);
    emitter.unless(emitter.CreateIsNotNull(copied), "checkedCopy", [&] { call.callReal(); });
  }
  return nullptr;
}

IntrinsicResult threadRoot(const IntrinsicCall& call, size_t offset) {
  return load(call.emitter, {call.emitter.unit.threadField(offset), BasicType::Reference});
}

IntrinsicResult currentThread(const IntrinsicCall& call, size_t offset) {
  return call.emitter.known.describe(threadRoot(call, offset).value_or(nullptr),
                                     {.klass = known::thread, .isNonNull = true});
}

IntrinsicResult setThreadRoot(const IntrinsicCall& call, size_t offset) {
  store(call.emitter, {call.emitter.unit.threadField(offset), BasicType::Reference}, call.arguments.back());
  return nullptr;
}

IntrinsicResult nothing(const IntrinsicCall& /*call*/) { return nullptr; }

IntrinsicResult isInstance(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  Value *mirror = call.arguments[0], *object = call.arguments[1];
  if (Class* klass = constantClass(emitter, mirror)) return emitter.widen(isNonNullInstanceOf(emitter, object, klass));
  auto test = [&] {
    Value* klass = classOf(emitter, object);
    return isSubtype(emitter, klass, reflectedClass(emitter, mirror));
  };
  return emitter.widen(
      emitter.choose(emitter.isNull(object), "null", Odds::Unknown, [&] { return emitter.getFalse(); }, test));
}

IntrinsicResult isAssignableFrom(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  Class *supertype = constantClass(emitter, call.arguments[0]), *subtype = constantClass(emitter, call.arguments[1]);
  if (supertype && subtype) return emitter.getInt32(subtype->isSubtypeOf(supertype));
  call.throwIfNull(call.arguments[1]);
  Value* klass = reflectedClass(emitter, call.arguments[1]);
  return emitter.widen(isSubtype(emitter, klass, reflectedClass(emitter, call.arguments[0])));
}

IntrinsicResult cast(const IntrinsicCall& call) {
  Class* klass = constantClass(call.emitter, call.arguments[0]);
  if (!klass) return std::nullopt;
  requireInstance(call.emitter, call.arguments[1], klass, [&] { call.throwFromReal(); });
  return call.arguments[1];
}

IntrinsicResult testClass(const IntrinsicCall& call, bool (Class::*now)() const, Value* (*later)(Emitter&, Value*)) {
  Emitter& emitter = call.emitter;
  if (Class* klass = constantClass(emitter, call.arguments[0])) return emitter.getInt32((klass->*now)());
  return emitter.widen(later(emitter, reflectedClass(emitter, call.arguments[0])));
}

IntrinsicResult superclass(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  if (Class* klass = constantClass(emitter, call.arguments[0]))
    return emitter.unit.symbols.object(klass->super && !klass->isInterface() ? klass->super->mirror() : nullptr);
  Value* klass = reflectedClass(emitter, call.arguments[0]);
  Value* super = loadMetadata(emitter, klass, offsetof(Class, super));
  Value* hasNone = emitter.CreateOr(isInterfaceClass(emitter, klass), emitter.CreateIsNull(super));
  return emitter.choose(
      hasNone, "noSuperclass", Odds::Unknown, [&] { return emitter.null(); },
      [&] { return loadPublished(emitter, super, offsetof(Class, mirrorRoot), BasicType::Reference); });
}

IntrinsicResult flagsOfClass(const IntrinsicCall& call, uint16_t Class::* flags, size_t offset) {
  Emitter& emitter = call.emitter;
  // Later releases keep them in the mirror.
  if (call.method->kind != MethodKind::Native) return std::nullopt;
  if (Class* klass = constantClass(emitter, call.arguments[0])) return emitter.getInt32(klass->*flags);
  return emitter.CreateZExt(loadMetadata(emitter, reflectedClass(emitter, call.arguments[0]), offset, BasicType::Char),
                            emitter.getInt32Ty());
}

IntrinsicResult newArray(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  Value *mirror = call.arguments[0], *length = call.arguments[1];
  call.throwIfNull(mirror);
  emitter.unless(emitter.CreateIsNotNeg(length), "negativeSize", [&] { call.throwFromReal(); });
  if (Class* component = constantClass(emitter, mirror); component && component->arrayClass)
    return codegen::newArray(emitter, component->arrayClass, length);
  Value* arrayClass = loadPublished(emitter, reflectedClass(emitter, mirror), offsetof(Class, arrayClass));
  return emitter.choose(
      emitter.CreateIsNotNull(arrayClass), "hasArrayClass", Odds::Likely,
      [&] { return emitter.callRuntime(Entrypoint::allocateArray, {arrayClass, length}); },
      [&] { return call.callReal(); });
}

IntrinsicResult newPrimitiveArray(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  Class* component = constantClass(emitter, call.arguments[1]);
  if (!component || !component->isPrimitive() || !component->arrayClass) return std::nullopt;
  emitter.unless(emitter.CreateIsNotNeg(call.arguments[2]), "negativeSize", [&] { call.throwFromReal(); });
  return codegen::newArray(emitter, component->arrayClass, call.arguments[2]);
}

IntrinsicResult arrayLength(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  Value* array = call.arguments[0];
  call.throwIfNull(array);
  emitter.unless(isArrayClass(emitter, classOf(emitter, array)), "notArray", [&] { call.throwFromReal(); });
  return lengthOf(emitter, array);
}

IntrinsicResult allocateInstance(const IntrinsicCall& call) {
  Class* klass = constantClass(call.emitter, call.arguments[1]);
  if (!klass) return allocateUnknown(call, call.arguments[1]);
  if (klass->kind != ClassKind::Instance || klass->is(kAccAbstract | kAccInterface)) return std::nullopt;
  requireInitialized(call.emitter, klass);
  return newInstance(call.emitter, klass);
}

IntrinsicResult refersTo(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  return emitter.widen(emitter.isSame(loadField(emitter, call.arguments[0], referent.field()), call.arguments[1]));
}

IntrinsicResult clearReferent(const IntrinsicCall& call) {
  storeField(call.emitter, call.arguments[0], referent.field(), call.emitter.null());
  return nullptr;
}

IntrinsicResult keepAlive(const IntrinsicCall& call) {
  if (!llvm::isa<llvm::Constant>(call.arguments[0]))
    call.emitter.call(call.emitter.unit.operation(Operation::KeepAlive), call.arguments[0]);
  return nullptr;
}

IntrinsicResult callerClass(const IntrinsicCall& call) {
  const MethodTranslator* frame = call.caller ? call.caller->caller() : nullptr;
  if (!frame || !call.caller->method()->isCallerSensitive) return std::nullopt;
  // The real method looks past the frames of reflection and of method handles.
  Class* holder = frame->method()->holder;
  if (frame->method()->isHidden || holder->library.mayForwardCalls) return std::nullopt;
  return call.emitter.unit.symbols.object(holder->mirror());
}

/// The real method also gives the handle a form without this call, which code that has inlined the old form never sees.
IntrinsicResult initializeForHandle(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  Object* handle = emitter.unit.symbols.objectOf(call.arguments[0]);
  if (!handle || !handle->klass->isSubtypeOf(call.method->holder)) return std::nullopt;
  Class* holder = memberHolder.get(handleMember.get(handle))->reflected;
  emitter.unless(isInitialized(emitter, holder), "initialize", [&] { call.callReal(); });
  return nullptr;
}

IntrinsicResult isCompileConstant(const IntrinsicCall& call) {
  return call.emitter.getInt32(llvm::isa<llvm::Constant>(call.arguments[0]));
}

IntrinsicResult firstArgument(const IntrinsicCall& call) { return call.arguments[0]; }

} // namespace jaot::codegen::intrinsics
