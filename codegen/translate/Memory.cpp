#include "codegen/translate/Memory.h"

#include "codegen/translate/RemarkScope.h"

namespace jaot::codegen {
namespace {

using llvm::AtomicOrdering;

bool isSigned(BasicType type) { return type == BasicType::Byte || type == BasicType::Short; }

Location fieldLocation(Emitter& emitter, Value* object, const Field* field) {
  // Classes of two loaders may share a tag, which only makes it less precise.
  return {addressIn(emitter, object, field->offset), field->type,
          field->is(kAccVolatile) ? AtomicOrdering::SequentiallyConsistent
          : field->isReadAnew     ? AtomicOrdering::Monotonic
                                  : AtomicOrdering::Unordered,
          emitter.aliasTag(Twine(field->holder->isHidden ? "hidden" : field->holder->name) + "." + field->name.view())};
}

Value* holderOf(Emitter& emitter, Value* object, const Field* field) {
  return field->isStatic() ? emitter.unit.symbols.object(field->holder->mirror()) : object;
}

bool isZero(Slot value, BasicType type) { return slotCount(type) == 2 ? !value.bits : !value.as<uint32_t>(); }

Value* stableConstant(Emitter& emitter, Slot value, BasicType type, size_t dimensions) {
  Value* constant = emitter.constant(value, type);
  if (dimensions) emitter.known.describe(constant, {.stableDimensions = static_cast<uint8_t>(dimensions)});
  return constant;
}

Value* foldField(Emitter& emitter, Object* object, const Field* field) {
  // A path that a failed cast has already left may still name a constant of another class.
  if (!object || (!field->isStatic() && !object->klass->isSubtypeOf(field->holder))) return nullptr;
  bool isFinal = field->isTrustedFinal();
  if (field->isCallSiteTarget) isFinal = object->klass->library.isConstantCallSite;
  if (!isFinal && (!field->isStable || field->isRewritten)) return nullptr;
  Slot value = loadValue(object, field->offset, field->type);
  if (!isFinal && isZero(value, field->type)) return nullptr;
  return stableConstant(emitter, value, field->type,
                        field->isStable ? field->descriptor.view().find_first_not_of('[') : 0);
}

Value* foldElement(Emitter& emitter, Value* array, Value* index) {
  unsigned dimensions = emitter.known.of(array).stableDimensions;
  auto* constantIndex = llvm::dyn_cast<llvm::ConstantInt>(index);
  auto* object = static_cast<Array*>(emitter.unit.symbols.objectOf(array));
  if (!dimensions || !constantIndex || constantIndex->uge(object->length)) return nullptr;
  BasicType type = object->klass->component->basicType();
  Slot value = loadValue(object, kArrayDataOffset + (constantIndex->getZExtValue() << sizeShift(type)), type);
  return isZero(value, type) ? nullptr : stableConstant(emitter, value, type, dimensions - 1);
}

llvm::LoadInst* loadRaw(Emitter& emitter, const Location& location) {
  llvm::LoadInst* value =
      emitter.CreateAlignedLoad(memoryType(emitter, location.type), location.address, location.alignment());
  value->setAtomic(location.ordering);
  value->setMetadata(llvm::LLVMContext::MD_tbaa, location.aliasTag);
  return value;
}

Value* offsetFrom(Emitter& emitter, Value* pointer, size_t offset) {
  return offset ? emitter.CreateConstInBoundsGEP1_64(emitter.getInt8Ty(), pointer, offset) : pointer;
}

} // namespace

llvm::Type* memoryType(Emitter& emitter, BasicType type) {
  return sizeShift(type) < 2 ? emitter.getIntNTy(8 << sizeShift(type)) : emitter.unit.valueType(type);
}

Value* toMemory(Emitter& emitter, Value* value, BasicType type) {
  if (sizeShift(type) >= 2) return value;
  return emitter.CreateTrunc(type == BasicType::Boolean ? narrow(emitter, value, type) : value,
                             memoryType(emitter, type));
}

Value* fromMemory(Emitter& emitter, Value* value, BasicType type) {
  return sizeShift(type) < 2 ? emitter.CreateIntCast(value, emitter.getInt32Ty(), isSigned(type)) : value;
}

Value* narrow(Emitter& emitter, Value* value, BasicType type) {
  if (sizeShift(type) >= 2) return value;
  if (type != BasicType::Boolean) return fromMemory(emitter, toMemory(emitter, value, type), type);
  return emitter.known.isBoolean(value) ? value : emitter.known.describeBoolean(emitter.CreateAnd(value, 1));
}

Value* load(Emitter& emitter, const Location& location) {
  return fromMemory(emitter, loadRaw(emitter, location), location.type);
}

void store(Emitter& emitter, const Location& location, Value* value) {
  llvm::StoreInst* instruction =
      emitter.CreateAlignedStore(toMemory(emitter, value, location.type), location.address, location.alignment());
  instruction->setAtomic(location.ordering);
  instruction->setMetadata(llvm::LLVMContext::MD_tbaa, location.aliasTag);
}

Value* addressIn(Emitter& emitter, Value* object, size_t offset) {
  return offsetFrom(emitter, emitter.CreateAddrSpaceCast(object, emitter.getPtrTy()), offset);
}

Location classWord(Emitter& emitter, Value* object) {
  return {addressIn(emitter, object, offsetof(Object, klass)), BasicType::Int, AtomicOrdering::NotAtomic,
          emitter.aliasTag("class")};
}

Location lengthWord(Emitter& emitter, Value* array) {
  return {addressIn(emitter, array, offsetof(Array, length)), BasicType::Int, AtomicOrdering::NotAtomic,
          emitter.aliasTag("length")};
}

Value* classOf(Emitter& emitter, Value* object) {
  Class* exact = emitter.known.exactClassOf(object);
  return exact ? emitter.metadata(exact) : load(emitter, classWord(emitter, object));
}

Value* lengthOf(Emitter& emitter, Value* array) {
  if (Object* object = emitter.unit.symbols.objectOf(array); object && object->klass->isArray())
    return emitter.getInt32(static_cast<Array*>(object)->length);
  if (Value* length = emitter.known.of(array).length) return length;
  for (const Fact& fact : emitter.known.facts.about(Fact::Kind::Length, array)) return static_cast<Value*>(fact.detail);
  llvm::LoadInst* length = loadRaw(emitter, lengthWord(emitter, array));
  length->setName("length");
  length->setMetadata(
      llvm::LLVMContext::MD_range,
      llvm::MDBuilder(emitter.getContext()).createRange(llvm::APInt(32, 0), llvm::APInt(32, INT32_MAX)));
  emitter.known.facts.add({Fact::Kind::Length, array, length});
  return length;
}

Value* loadField(Emitter& emitter, Value* object, const Field* field) {
  Object* constant = field->isStatic() ? field->holder->mirror() : emitter.unit.symbols.objectOf(object);
  if (Value* value = foldField(emitter, constant, field)) return value;
  Location location = fieldLocation(emitter, holderOf(emitter, object, field), field);
  // The collector clears a referent at polls, which the optimiser does not see.
  if (field->isReferent) location.ordering = AtomicOrdering::Monotonic;
  Value* value = load(emitter, location);
  value->setName(field->name.view());
  if (isReference(value)) emitter.known.recordField(value, field);
  return emitter.known.declare(value, field->descriptor, field->holder);
}

void storeField(Emitter& emitter, Value* object, const Field* field, Value* value) {
  store(emitter, fieldLocation(emitter, holderOf(emitter, object, field), field), value);
}

void requireElement(Emitter& emitter, Value* array, Value* index) {
  Fact inBounds{Fact::Kind::InBounds, array, index};
  if (emitter.known.facts.has(inBounds)) {
    remarkRemoved(emitter, RemarkKind::NullCheck, array, "known not to be null");
    return remarkRemoved(emitter, RemarkKind::BoundsCheck, array, "this index has been checked");
  }
  emitter.requireNonNull(array);
  RemarkScope remark(emitter, RemarkKind::BoundsCheck, array, "the index and the length are constants");
  Value* length = lengthOf(emitter, array);
  Value* isInside = emitter.CreateICmpULT(index, length);
  if (isInside == emitter.getTrue()) return;
  emitter.require(isInside, "outOfBounds", Entrypoint::throwIndexOutOfBounds, {index, length});
  emitter.known.facts.add(inBounds);
}

Location element(Emitter& emitter, Value* array, Value* index, BasicType type) {
  Value* address = nullptr;
  if (auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index)) {
    address = addressIn(emitter, array, kArrayDataOffset + (constant->getZExtValue() << sizeShift(type)));
  } else {
    auto* layout = llvm::StructType::get(llvm::ArrayType::get(emitter.getInt8Ty(), kArrayDataOffset),
                                         llvm::ArrayType::get(memoryType(emitter, type), 0));
    index = emitter.CreateZExt(index, emitter.getInt64Ty(), "", /*IsNonNeg=*/true);
    address = emitter.CreateInBoundsGEP(layout, addressIn(emitter, array, 0),
                                        {emitter.getInt32(0), emitter.getInt32(1), index});
  }
  // Atomic accesses are not vectorised, so only references get them.
  return {address, type, type == BasicType::Reference ? AtomicOrdering::Unordered : AtomicOrdering::NotAtomic,
          elementTag(emitter, type)};
}

llvm::MDNode* elementTag(Emitter& emitter, BasicType type) {
  return emitter.aliasTag(Twine('[') + Twine(static_cast<char>(type)));
}

Value* loadElement(Emitter& emitter, Value* array, Value* index, BasicType type) {
  if (Value* value = foldElement(emitter, array, index); value && value->getType() == emitter.unit.valueType(type))
    return value;
  Value* value = load(emitter, element(emitter, array, index, type));
  Class* klass = emitter.known.of(array).klass;
  if (type == BasicType::Reference && klass && klass->kind == ClassKind::ObjectArray)
    emitter.known.describe(value, {.klass = klass->component});
  return value;
}

Value* loadMetadata(Emitter& emitter, Value* base, size_t offset, BasicType type) {
  llvm::LoadInst* value = loadRaw(emitter, {offsetFrom(emitter, emitter.pointerTo(base), offset), type});
  value->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(emitter.getContext(), {}));
  return value;
}

Value* loadPublished(Emitter& emitter, Value* base, size_t offset, BasicType type) {
  // What is published is read only through this value or after a branch on it, which orders the reads.
  return loadRaw(emitter, {offsetFrom(emitter, emitter.pointerTo(base), offset), type, AtomicOrdering::Unordered,
                           emitter.aliasTag("metadata")});
}

Value* loadEntry(Emitter& emitter, Value* method) {
  Value* address = offsetFrom(emitter, emitter.pointerTo(method), offsetof(Method, entry));
  return emitter.CreateLoad(emitter.getPtrTy(), address, "code");
}

Value* reflectedClass(Emitter& emitter, Value* mirror) {
  return load(emitter, {addressIn(emitter, mirror, offsetof(Mirror, reflected)), BasicType::Int,
                        AtomicOrdering::NotAtomic, emitter.aliasTag("reflected")});
}

} // namespace jaot::codegen
