#include "codegen/translate/TypeTests.h"

#include "codegen/translate/Memory.h"
#include "codegen/translate/RemarkScope.h"
#include "runtime/java/Known.h"

namespace jaot::codegen {
namespace {

Value* indexInto(Emitter& emitter, Value* table, Value* index, size_t entrySize) {
  return emitter.CreateInBoundsGEP(emitter.getIntNTy(8 * entrySize), emitter.pointerTo(table), index);
}

Value* interfaceEntry(Emitter& emitter, Value* klass, Value* interfaceId) {
  Value* base = emitter.pointerTo(klass);
  Value* index = emitter.CreateAnd(loadMetadata(emitter, base, offsetof(Class, interfaceMask)), interfaceId);
  return indexInto(emitter, loadMetadata(emitter, base, offsetof(Class, interfaceTable)), index,
                   sizeof(InterfaceEntry));
}

Value* interfaceEntry(Emitter& emitter, Value* klass, const Class* interface) {
  return interfaceEntry(emitter, klass, emitter.getInt32(interface->interfaceId));
}

Value* isEntryOf(Emitter& emitter, Value* entry, const Class* interface) {
  return emitter.CreateICmpEQ(loadMetadata(emitter, entry, offsetof(InterfaceEntry, interface)),
                              emitter.metadata(interface));
}

Value* kindOf(Emitter& emitter, Value* klass) {
  return loadMetadata(emitter, klass, offsetof(Class, kind), BasicType::Byte);
}

llvm::Constant* kindConstant(Emitter& emitter, ClassKind kind) { return emitter.getInt8(static_cast<uint8_t>(kind)); }

Value* askRuntime(Emitter& emitter, Value* klass, Value* supertype) {
  return emitter.CreateIsNotNull(emitter.callRuntime(Entrypoint::isSubtype, {klass, supertype}));
}

} // namespace

Value* isSubtype(Emitter& emitter, Value* klass, Value* supertype) {
  return emitter.choose(
      emitter.isSame(klass, supertype), "sameClass", Odds::Unknown, [&] { return emitter.getTrue(); },
      [&] { return askRuntime(emitter, klass, supertype); });
}

Value* isArrayClass(Emitter& emitter, Value* klass) {
  static_assert(static_cast<int>(ClassKind::PrimitiveArray) == static_cast<int>(ClassKind::ObjectArray) + 1);
  Value* distance = emitter.CreateSub(kindOf(emitter, klass), kindConstant(emitter, ClassKind::ObjectArray));
  return emitter.CreateICmpULT(distance, emitter.getInt8(2));
}

Value* isInstanceOf(Emitter& emitter, Value* object, Class* klass) {
  if (std::optional<bool> answer = emitter.known.isInstance(object, klass)) return emitter.getInt1(*answer);
  Value *actual = classOf(emitter, object), *wanted = emitter.metadata(klass);
  if (isLeafClass(klass)) return emitter.CreateICmpEQ(actual, wanted);
  if (klass->isInterface()) return isEntryOf(emitter, interfaceEntry(emitter, actual, klass), klass);
  if (!klass->isArray() && klass->depth < kDisplaySize) {
    size_t offset = offsetof(Class, display) + klass->depth * sizeof(MetaPtr<Class>);
    return emitter.CreateICmpEQ(loadMetadata(emitter, actual, offset), wanted);
  }
  if (klass->isArray() && klass->component == known::object.get())
    return emitter.CreateICmpEQ(kindOf(emitter, actual), kindConstant(emitter, ClassKind::ObjectArray));
  return isSubtype(emitter, actual, wanted);
}

Value* isNonNullInstanceOf(Emitter& emitter, Value* reference, Class* klass) {
  return isNonNullInstanceOf(emitter, reference, klass, [&] { return isInstanceOf(emitter, reference, klass); });
}

Value* isNonNullInstanceOf(Emitter& emitter, Value* reference, Class* klass, InstanceTest test) {
  if (std::optional<bool> answer = emitter.known.isInstance(reference, klass))
    return *answer ? emitter.isNonNull(reference) : emitter.getFalse();
  Value* result =
      emitter.choose(emitter.isNull(reference), "null", Odds::Unknown, [&] { return emitter.getFalse(); }, test);
  if (!llvm::isa<llvm::Constant>(result)) emitter.known.recordTypeTest(result, reference, klass);
  return result;
}

void requireInstance(Emitter& emitter, Value* reference, Class* klass, FunctionRef<void()> fail) {
  requireInstance(emitter, reference, klass, [&] { return isInstanceOf(emitter, reference, klass); }, fail);
}

void requireInstance(Emitter& emitter, Value* reference, Class* klass, InstanceTest test, FunctionRef<void()> fail) {
  RemarkScope remark(emitter, RemarkKind::CastCheck, klass, "the type is known");
  if (emitter.known.isInstance(reference, klass) == true) return;
  emitter.when(emitter.isNonNull(reference), "cast", [&] { emitter.unless(test(), "badCast", fail); });
  emitter.known.learnInstance(reference, klass);
}

void requireStorable(Emitter& emitter, Value* array, Value* value) {
  auto fail = [&] { emitter.callRuntime(Entrypoint::throwArrayStore, value); };
  if (Class* exact = emitter.known.exactClassOf(array); exact && exact->kind == ClassKind::ObjectArray) {
    requireInstance(emitter, value, exact->component, fail);
    return;
  }
  RemarkScope remark(emitter, RemarkKind::CastCheck, array, "null fits every array", "of a store into the array");
  emitter.when(emitter.isNonNull(value), "storeCheck", [&] {
    Value* actual = classOf(emitter, array);
    Class* likely = emitter.known.of(array).klass;
    if (!likely || likely->kind != ClassKind::ObjectArray) likely = known::object->arrayClass;
    // Arrays mostly have just the class that they are declared with.
    bool likelyFits = likely && emitter.known.isInstance(value, likely->component) == true;
    emitter.when(likelyFits ? emitter.CreateICmpNE(actual, emitter.metadata(likely)) : emitter.getTrue(), "covariant",
                 [&] {
                   Value* component = loadMetadata(emitter, actual, offsetof(Class, component));
                   emitter.unless(isSubtype(emitter, classOf(emitter, value), component), "badStore", fail);
                 });
  });
}

void requireInterface(Emitter& emitter, Value* receiver, Class* interface) {
  requireInterface(emitter, receiver, interface, [&] { return isInstanceOf(emitter, receiver, interface); });
}

void requireInterface(Emitter& emitter, Value* receiver, Class* interface, InstanceTest test) {
  RemarkScope remark(emitter, RemarkKind::CastCheck, interface, "the type is known", "of an interface call's receiver");
  emitter.require(test(), "notImplemented", Entrypoint::throwNotImplemented, {receiver, emitter.metadata(interface)});
  emitter.known.learnInstance(receiver, interface);
}

Value* selectTarget(Emitter& emitter, Value* receiver, const Method* resolved, Class* required) {
  Class* holder = resolved->holder;
  if (required && required != holder) requireInterface(emitter, receiver, required);
  Value* klass = classOf(emitter, receiver);
  if (!holder->isInterface())
    return loadMetadata(emitter, klass, sizeof(Class) + resolved->tableIndex * sizeof(MetaPtr<Method>));
  Value* entry = interfaceEntry(emitter, klass, holder);
  if (required == holder && emitter.known.isInstance(receiver, holder) != true) {
    RemarkScope remark(emitter, RemarkKind::CastCheck, holder, {}, "of an interface call's receiver");
    emitter.require(isEntryOf(emitter, entry, holder), "notImplemented", Entrypoint::throwNotImplemented,
                    {receiver, emitter.metadata(holder)});
    emitter.known.learnInstance(receiver, holder);
  }
  return loadMetadata(emitter, loadMetadata(emitter, entry, offsetof(InterfaceEntry, methods)),
                      resolved->tableIndex * sizeof(MetaPtr<Method>));
}

Value* selectTarget(Emitter& emitter, Value* receiver, Value* resolved) {
  Value* index = loadMetadata(emitter, resolved, offsetof(Method, tableIndex));
  auto select = [&] {
    Value *holder = loadMetadata(emitter, resolved, offsetof(Method, holder)), *klass = classOf(emitter, receiver);
    auto fromInterface = [&] {
      Value* entry = interfaceEntry(emitter, klass, loadMetadata(emitter, holder, offsetof(Class, interfaceId)));
      emitter.require(emitter.CreateICmpEQ(loadMetadata(emitter, entry, offsetof(InterfaceEntry, interface)), holder),
                      "notImplemented", Entrypoint::throwNotImplemented, {receiver, holder});
      return loadMetadata(emitter, entry, offsetof(InterfaceEntry, methods));
    };
    Value* table = emitter.choose(isInterfaceClass(emitter, holder), "interface", Odds::Unknown, fromInterface,
                                  [&] { return emitter.CreateAdd(klass, emitter.getInt32(sizeof(Class))); });
    return loadMetadata(emitter, indexInto(emitter, table, index, sizeof(MetaPtr<Method>)), 0);
  };
  return emitter.choose(emitter.CreateIsNeg(index), "final", Odds::Unlikely, [&] { return resolved; }, select);
}

Value* isInterfaceClass(Emitter& emitter, Value* klass) {
  Value* access = loadMetadata(emitter, klass, offsetof(Class, access), BasicType::Char);
  return emitter.CreateIsNotNull(emitter.CreateAnd(access, kAccInterface));
}

Value* isPrimitiveClass(Emitter& emitter, Value* klass) {
  return emitter.CreateICmpEQ(kindOf(emitter, klass), kindConstant(emitter, ClassKind::Primitive));
}

} // namespace jaot::codegen
