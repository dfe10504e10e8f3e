// The instructions that name constants, fields and classes, or use objects.
#include "runtime/execution/Handlers.h"
#include "runtime/heap/Heap.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Loading.h"
#include "runtime/sync/Monitor.h"

namespace jaot::interpreter {
namespace {

Result<Class*> classOperand(InterpretedFrame* frame) {
  unsigned index = operand16(frame->pc);
  PoolEntry& entry = frame->constants->entry(index);
  if (entry.isReady(Use::Constant)) return entry.as<Class>();
  Class* klass = TRY(resolveClass(frame->constants, index));
  markReady(entry, Use::Constant);
  return klass;
}

/// Whether the object is known, without a call, to be an instance of the instruction's class.
bool passesFastTypeTest(const Object* object, const PoolEntry& entry) {
  if (!entry.isReady(Use::Constant)) return false;
  auto* wanted = entry.as<Class>();
  const Class* actual = object->klass;
  if (wanted->isInterface()) return actual->interfaceEntry(wanted).interface == wanted;
  return actual == wanted || actual->display[wanted->depth % kDisplaySize] == wanted;
}

/// A bit test, because the compiler would merge comparisons into the indirect jump of the switch that follows them.
bool has32Bits(BasicType type) {
  auto bitOf = [](BasicType each) { return 1U << static_cast<unsigned>(each) % 32; };
  return bitOf(type) & (bitOf(BasicType::Reference) | bitOf(BasicType::Int) | bitOf(BasicType::Float));
}

// Volatile accesses are sequentially consistent operations, as in compiled code. On x86 both loads are one instruction,
// and the compiler leaves no branch between them.

template <class T> [[gnu::always_inline]] T load(Object* object, const Field* field) {
  T* at = object->at<T>(field->offset);
  return field->is(kAccVolatile) ? __atomic_load_n(at, __ATOMIC_SEQ_CST) : *at;
}

template <class T> [[gnu::always_inline]] void store(Object* object, const Field* field, T value) {
  T* at = object->at<T>(field->offset);
  if (field->is(kAccVolatile)) [[unlikely]]
    __atomic_store_n(at, value, __ATOMIC_SEQ_CST);
  else
    *at = value;
}

[[gnu::always_inline]] Slot readField(Object* object, const Field* field) {
  if (has32Bits(field->type)) [[likely]]
    return {load<uint32_t>(object, field)};
  switch (field->type) {
  case BasicType::Boolean:
  case BasicType::Byte: return Slot::of(load<int8_t>(object, field));
  case BasicType::Char: return Slot::of(load<uint16_t>(object, field));
  case BasicType::Short: return Slot::of(load<int16_t>(object, field));
  default: return {load<uint64_t>(object, field)};
  }
}

[[gnu::always_inline]] void writeField(Object* object, const Field* field, Slot value) {
  if (has32Bits(field->type)) [[likely]] {
    bool isReference = field->type == BasicType::Reference;
    const Ref* slot = object->at<Ref>(field->offset);
    store(object, field, value.as<uint32_t>());
    if (isReference) markCard(slot);
    return;
  }
  switch (field->type) {
  case BasicType::Boolean: return store<uint8_t>(object, field, value.bits & 1);
  case BasicType::Byte: return store(object, field, value.as<uint8_t>());
  case BasicType::Char:
  case BasicType::Short: return store(object, field, value.as<uint16_t>());
  default: return store(object, field, value.bits);
  }
}

/// The field has been resolved and checked for this use.
template <Use Access> HANDLER(accessField) {
  const Field* field = constants->entry(operand16(pc)).as<Field>();
  unsigned slots = field->type == BasicType::Long || field->type == BasicType::Double ? 2 : 1;
  if constexpr (Access == Use::GetStatic) {
    replace(sp, top, 0, slots, readField(field->holder->mirror(), field));
  } else if constexpr (Access == Use::PutStatic) {
    writeField(field->holder->mirror(), field, top);
    replace(sp, top, slots, 0);
  } else if constexpr (Access == Use::GetField) {
    if (!top.as<Object*>()) [[unlikely]]
      GO(raiseNullPointer);
    replace(sp, top, 1, slots, readField(top.as<Object*>(), field));
  } else {
    auto* object = (sp - slots)->as<Object*>();
    if (!object) [[unlikely]]
      GO(raiseNullPointer);
    writeField(object, field, top);
    replace(sp, top, slots + 1, 0);
  }
  NEXT(3);
}

template <Use Access> [[gnu::noinline]] HANDLER(resolveAndAccessField) {
  SAVE();
  Field* field = CHECK(resolveField(frame->method, operand16(pc), Access));
  if (field->isStatic()) CHECK(initializeClass(field->holder));
  // Whether a final field may be stored depends on the method, and the entry serves the whole class.
  bool storesFinal = field->is(kAccFinal) && (Access == Use::PutField || Access == Use::PutStatic);
  if (!field->isStatic())
    markReady(constants->entry(operand16(pc)), storesFinal ? Use::PutFinalField : Access);
  else if (field->holder->isInitialized() && !storesFinal)
    markReady(constants->entry(operand16(pc)), Access);
  GO(accessField<Access>);
}

#define FIELD_HANDLER(name, use, isReadyAnyway)                                                                        \
  HANDLER(name) {                                                                                                      \
    const PoolEntry& entry = constants->entry(operand16(pc));                                                          \
    if (entry.isReady(use) || (isReadyAnyway)) [[likely]]                                                              \
      GO(accessField<use>);                                                                                            \
    GO(resolveAndAccessField<use>);                                                                                    \
  }

[[gnu::noinline]] HANDLER(testType) {
  SAVE();
  auto* object = top.as<Object*>();
  Class* wanted = CHECK(classOperand(frame));
  bool isInstance = object->klass->isSubtypeOf(wanted);
  if (Opcode{*pc} == Opcode::instanceof)
    top = Slot::of(isInstance);
  else if (!isInstance)
    THROW(throwClassCast(object->klass, wanted));
  NEXT(3);
}

[[gnu::noinline]] HANDLER(resolveAndInstantiate) {
  SAVE();
  Class* klass = CHECK(classOperand(frame));
  Object* object = CHECK(instantiate(klass));
  if (klass->isInitialized()) markReady(constants->entry(operand16(pc)), Use::New);
  replace(sp, top, 0, 1, Slot::of(object));
  NEXT(3);
}

// Handlers must not have locals whose address is taken, or they could not make tail calls.

[[gnu::noinline]] Result<Array*> allocateFromOperands(InterpretedFrame* frame, unsigned dimensions) {
  std::vector<int32_t> lengths;
  for (Slot length : std::span(frame->sp + 1 - dimensions, dimensions)) lengths.push_back(length.as<int32_t>());
  return allocateMultiArray(TRY(classOperand(frame)), lengths);
}

Result<Class*> arrayClassOperand(InterpretedFrame* frame) {
  constexpr std::string_view kTypeCodes = "    ZCFDBSIJ";
  if (Opcode{*frame->pc} == Opcode::newarray) return primitiveArrayClass(BasicType{kTypeCodes[frame->pc[1]]});
  return arrayClassOf(TRY(classOperand(frame)));
}

} // namespace

HANDLER(loadConstant) {
  Opcode opcode{*pc};
  unsigned index = opcode == Opcode::ldc ? pc[1] : operand16(pc);
  SAVE();
  Slot value = CHECK(resolveConstant(frame->constants, index));
  markReady(constants->entry(index), Use::Constant);
  replace(sp, top, 0, opcode == Opcode::ldc2_w ? 2 : 1, value);
  NEXT(opcode == Opcode::ldc ? 2 : 3);
}

FIELD_HANDLER(getField, Use::GetField, false)
FIELD_HANDLER(putField, Use::PutField, entry.isReady(Use::PutFinalField) && frame->method->isConstructor)
FIELD_HANDLER(getStatic, Use::GetStatic, false)
FIELD_HANDLER(putStatic, Use::PutStatic, false)

HANDLER(newInstance) {
  const PoolEntry& entry = constants->entry(operand16(pc));
  if (!entry.isReady(Use::New)) [[unlikely]]
    GO(resolveAndInstantiate);
  SAVE();
  Object* object = CHECK(heap::allocateInstance(entry.as<Class>()));
  replace(sp, top, 0, 1, Slot::of(object));
  NEXT(3);
}

HANDLER(newArray) {
  SAVE();
  Class* arrayClass = CHECK(arrayClassOperand(frame));
  top = Slot::of(CHECK(heap::allocateArray(arrayClass, top.as<int32_t>())));
  NEXT(Opcode{*pc} == Opcode::newarray ? 2 : 3);
}

HANDLER(newMultiArray) {
  SAVE();
  Array* array = CHECK(allocateFromOperands(frame, pc[3]));
  replace(sp, top, pc[3], 1, Slot::of(array));
  NEXT(4);
}

/// The array and the index have been checked.
HANDLER(storeReferenceElement) {
  auto* array = sp[-2].as<Array*>();
  auto* value = top.as<Object*>();
  if (value && !value->klass->isSubtypeOf(array->klass->component)) [[unlikely]]
    THROW(throwArrayStore(value->klass));
  array->setObjectAt(sp[-1].as<uint32_t>(), value);
  replace(sp, top, 3, 0);
  NEXT(1);
}

HANDLER(checkCast) {
  auto* object = top.as<Object*>();
  if (object && !passesFastTypeTest(object, constants->entry(operand16(pc)))) GO(testType);
  NEXT(3);
}

HANDLER(instanceOf) {
  if (top.as<Object*>()) GO(testType);
  NEXT(3);
}

HANDLER(raiseNullPointer) { THROW(throwNullPointer()); }

HANDLER(throwOperand) {
  if (!top.as<Object*>()) GO(raiseNullPointer);
  THROW(throwObject(top.as<Object*>()));
}

HANDLER(enterMonitor) {
  if (!top.as<Object*>()) GO(raiseNullPointer);
  SAVE();
  monitor::enterFromJava(top.as<Object*>());
  replace(sp, top, 1, 0);
  NEXT(1);
}

HANDLER(exitMonitor) {
  if (!top.as<Object*>()) GO(raiseNullPointer);
  SAVE();
  CHECK(monitor::exit(top.as<Object*>()));
  replace(sp, top, 1, 0);
  NEXT(1);
}

} // namespace jaot::interpreter
