#include "codegen/translate/Objects.h"

#include "codegen/translate/Memory.h"
#include "codegen/translate/RemarkScope.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/threads/Thread.h"

namespace jaot::codegen {
namespace {

using llvm::AtomicOrdering;

/// An estimate: longer than an array of arguments, and too short for a program to expect it to exhaust the heap.
constexpr unsigned kLongestRemovableArray = 1024;

/// LLVM removes an allocation that nothing needs, but a large one must still be able to run out of memory.
void keepAllocation(Emitter& emitter, Value* object) {
  llvm::CallBase* use = emitter.call(emitter.unit.operation(Operation::KeepAlive), object);
  use->setOnlyAccessesInaccessibleMemory();
  use->addParamAttr(0, llvm::Attribute::getWithCaptureInfo(emitter.getContext(), llvm::CaptureInfo::none()));
}

Value* describeNew(Emitter& emitter, Value* object, Class* klass) {
  return emitter.known.describe(object, {.klass = klass, .isExact = true, .isNonNull = true});
}

/// Swaps a status word between unlocked and held once by this thread. Anything else is for the runtime.
void swapThinLock(Emitter& emitter, Value* object, bool isLocking) {
  Entrypoint slowPath = isLocking ? Entrypoint::monitorEnter : Entrypoint::monitorExit;
  Value* word = addressIn(emitter, object, offsetof(Object, status));
  llvm::MDNode* tag = emitter.aliasTag("status");
  // A stale value only fails the swap.
  Value* free =
      emitter.CreateAnd(load(emitter, {word, BasicType::Int, AtomicOrdering::Unordered, tag}), status::kHeapMask);
  // It changes during a call, if a virtual thread goes on with another carrier.
  Value* owner = load(emitter, {emitter.unit.threadField(offsetof(Thread, lockId)), BasicType::Int,
                                AtomicOrdering::NotAtomic, emitter.aliasTag("lockId")});
  Value* held = emitter.CreateOr(free, owner);
  auto* swap = emitter.CreateAtomicCmpXchg(word, isLocking ? free : held, isLocking ? held : free, llvm::Align(4),
                                           AtomicOrdering::SequentiallyConsistent, AtomicOrdering::Monotonic);
  swap->setMetadata(llvm::LLVMContext::MD_tbaa, tag);
  Value* isSwapped = emitter.CreateExtractValue(swap, 1);
  if (jdk::traits().monitorsPin) {
    Location count{emitter.unit.threadField(offsetof(Thread, pins.monitors)), BasicType::Int, AtomicOrdering::NotAtomic,
                   emitter.aliasTag("monitors")};
    store(emitter, count,
          emitter.CreateAdd(load(emitter, count),
                            emitter.CreateIntCast(isSwapped, emitter.getInt32Ty(), /*isSigned=*/!isLocking)));
  }
  emitter.require(isSwapped, "contended", slowPath, object);
}

} // namespace

Value* isInitialized(Emitter& emitter, Class* klass) {
  if (klass->isInitialized()) return emitter.getTrue();
  Value* state = loadPublished(emitter, emitter.metadata(klass), offsetof(Class, state), BasicType::Byte);
  return emitter.CreateICmpEQ(state, emitter.getInt8(static_cast<uint8_t>(ClassState::Initialized)));
}

void requireInitialized(Emitter& emitter, Class* klass) {
  Fact initialized{Fact::Kind::Initialized, klass};
  RemarkScope remark(emitter, RemarkKind::InitCheck, klass,
                     klass->isInitialized() ? "the class is initialised" : "checked earlier, or by the caller");
  if (klass->isInitialized() || emitter.known.facts.has(initialized)) return;
  emitter.require(isInitialized(emitter, klass), "initialize", Entrypoint::initializeClass, emitter.metadata(klass));
  emitter.known.facts.add(initialized);
}

Value* newInstance(Emitter& emitter, Class* klass) {
  RemarkScope remark(emitter, RemarkKind::Allocation, klass);
  Value* symbol = emitter.unit.symbols.of(klass);
  Value* object =
      emitter.call(emitter.unit.operation(Operation::NewInstance), {symbol, emitter.getInt64(klass->instanceSize)});
  store(emitter, classWord(emitter, object), emitter.metadata(klass));
  // The collector must see a weak reference to clear it, so it counts as having escaped.
  if (klass->kind == ClassKind::Reference) emitter.call(emitter.unit.operation(Operation::KeepAlive), object);
  return describeNew(emitter, object, klass);
}

Value* newArray(Emitter& emitter, Class* arrayClass, Value* length) {
  Value* symbol = emitter.unit.symbols.of(arrayClass);
  emitter.require(emitter.CreateIsNotNeg(length), "negativeSize", Entrypoint::throwNegativeArraySize, length);
  Value* dataBytes = emitter.CreateShl(emitter.CreateZExt(length, emitter.getInt64Ty()), arrayClass->elementShift);
  uint64_t padding = objectAlignment() - 1;
  Value* bytes =
      emitter.CreateAnd(emitter.CreateAdd(dataBytes, emitter.getInt64(kArrayDataOffset + padding)), ~padding);
  RemarkScope remark(emitter, RemarkKind::Allocation, arrayClass);
  Value* array = emitter.call(emitter.unit.operation(Operation::NewArray), {symbol, bytes, length});
  store(emitter, classWord(emitter, array), emitter.metadata(arrayClass));
  store(emitter, lengthWord(emitter, array), length);
  auto* constant = llvm::dyn_cast<llvm::ConstantInt>(length);
  if (!constant || constant->uge(kLongestRemovableArray)) keepAllocation(emitter, array);
  emitter.known.describe(array, {.klass = arrayClass, .isExact = true, .isNonNull = true, .length = length});
  return array;
}

Value* newMultiArray(Emitter& emitter, Class* arrayClass, ArrayRef<Value*> lengths) {
  RemarkScope remark(emitter, RemarkKind::Allocation, arrayClass);
  Value* memory = emitter.scratch(lengths.size());
  for (auto [index, length] : llvm::enumerate(lengths))
    emitter.CreateStore(length, emitter.CreateConstInBoundsGEP1_64(emitter.getInt32Ty(), memory, index));
  Value* array = emitter.callRuntime(Entrypoint::allocateMultiArray,
                                     {emitter.metadata(arrayClass), emitter.getInt32(lengths.size()), memory});
  return describeNew(emitter, array, arrayClass);
}

void registerIfFinalizable(Emitter& emitter, Value* object) {
  if (Class* exact = emitter.known.exactClassOf(object)) {
    if (exact->hasFinalizer) emitter.callRuntime(Entrypoint::registerFinalizer, object);
    return;
  }
  Value* flag = loadMetadata(emitter, classOf(emitter, object), offsetof(Class, hasFinalizer), BasicType::Boolean);
  emitter.require(emitter.CreateIsNull(flag), "finalizable", Entrypoint::registerFinalizer, object);
}

void freeze(Emitter& emitter, Value* object) {
  emitter.call(emitter.unit.operation(Operation::Freeze), object)
      ->setMetadata(llvm::LLVMContext::MD_tbaa, emitter.aliasTag("frozen"));
}

void lock(Emitter& emitter, Value* object) {
  swapThinLock(emitter, object, /*isLocking=*/true);
  emitter.known.facts.add({Fact::Kind::Locked, object});
}

void unlock(Emitter& emitter, Value* object) {
  swapThinLock(emitter, object, /*isLocking=*/false);
  // Another value may name the same object.
  emitter.known.facts.forget(Fact::Kind::Locked);
}

} // namespace jaot::codegen
