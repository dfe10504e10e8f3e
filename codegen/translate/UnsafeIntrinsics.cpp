// Accesses by address. They carry no alias tag, since they may reach any field or element.
#include "codegen/translate/Intrinsics.h"
#include "codegen/translate/Memory.h"

namespace jaot::codegen::intrinsics {
namespace {

using enum llvm::AtomicOrdering;

/// After the receiver come an object and an offset in it, or null and an address.
constexpr size_t kFirstValue = 3;

Location locate(const IntrinsicCall& call, BasicType type, llvm::AtomicOrdering ordering) {
  Emitter& emitter = call.emitter;
  Value *object = call.arguments[1], *offset = call.arguments[2];
  Value* address = isNullConstant(object) ? emitter.CreateIntToPtr(offset, emitter.getPtrTy())
                                          : emitter.CreatePtrAdd(addressIn(emitter, object, 0), offset);
  if (type == BasicType::Reference && ordering == NotAtomic) ordering = Unordered;
  return {.address = address, .type = type, .ordering = ordering, .isAligned = ordering != NotAtomic};
}

/// The type that an atomic update works on, if LLVM's instruction does just what Unsafe's method does. For the others
/// the library has loops over these.
std::optional<BasicType> updatedType(const IntrinsicCall& call) {
  BasicType type = call.method->argumentTypes[kFirstValue];
  if (type == BasicType::Int || type == BasicType::Long || type == BasicType::Reference) return type;
  return std::nullopt;
}

} // namespace

IntrinsicResult get(const IntrinsicCall& call, llvm::AtomicOrdering ordering) {
  BasicType type = call.method->returnType;
  Value* value = load(call.emitter, locate(call, type, ordering));
  return type == BasicType::Boolean ? call.emitter.widen(call.emitter.CreateIsNotNull(value)) : value;
}

IntrinsicResult put(const IntrinsicCall& call, llvm::AtomicOrdering ordering) {
  // One more argument would be the byte order.
  if (call.arguments.size() != kFirstValue + 1) return std::nullopt;
  store(call.emitter, locate(call, call.method->argumentTypes[kFirstValue], ordering), call.arguments[kFirstValue]);
  return nullptr;
}

IntrinsicResult compareAndSwap(const IntrinsicCall& call, bool givesOldValue) {
  std::optional<BasicType> type = updatedType(call);
  if (!type) return std::nullopt;
  Emitter& emitter = call.emitter;
  Location location = locate(call, *type, SequentiallyConsistent);
  Value* outcome =
      emitter.CreateAtomicCmpXchg(location.address, call.arguments[kFirstValue], call.arguments[kFirstValue + 1],
                                  location.alignment(), location.ordering, location.ordering);
  return givesOldValue ? emitter.CreateExtractValue(outcome, 0) : emitter.widen(emitter.CreateExtractValue(outcome, 1));
}

IntrinsicResult getAndUpdate(const IntrinsicCall& call, llvm::AtomicRMWInst::BinOp update) {
  std::optional<BasicType> type = updatedType(call);
  if (!type) return std::nullopt;
  Location location = locate(call, *type, SequentiallyConsistent);
  return call.emitter.CreateAtomicRMW(update, location.address, call.arguments[kFirstValue], location.alignment(),
                                      location.ordering);
}

IntrinsicResult fence(const IntrinsicCall& call, llvm::AtomicOrdering ordering) {
  call.emitter.CreateFence(ordering);
  return nullptr;
}

/// The library counts its spins, and parks too soon if they take no time.
IntrinsicResult copyMemory(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  Value* copied = emitter.callRuntime(Entrypoint::tryCopyMemory, call.arguments.drop_front());
  // The real method throws for the fault.
  emitter.unless(emitter.CreateIsNotNull(copied), "faulted", [&] { call.callReal(); });
  return nullptr;
}

IntrinsicResult relax(const IntrinsicCall& call) {
  target::emitSpinHint(call.emitter);
  return nullptr;
}

/// A UTF-16 string's char, in its byte array. The library has checked the array and the index.
IntrinsicResult accessChar(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  Value *array = call.arguments[0], *index = call.arguments[1];
  // A StringBuilder that is shared without a lock can get past the library's checks, and must not corrupt the heap.
  call.throwIfNull(array);
  Value* isInside = emitter.CreateICmpULT(index, emitter.CreateLShr(lengthOf(emitter, array), 1));
  emitter.require(isInside, "outOfBounds", Entrypoint::throwIndexOutOfBounds,
                  {emitter.CreateShl(index, 1), lengthOf(emitter, array)});
  Location location = element(emitter, array, index, BasicType::Char);
  location.aliasTag = elementTag(emitter, BasicType::Byte);
  if (call.arguments.size() == 2) return load(emitter, location);
  store(emitter, location, call.arguments[2]);
  return nullptr;
}

} // namespace jaot::codegen::intrinsics
