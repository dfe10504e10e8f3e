// Calls of runtime/routines.
#include "codegen/translate/Intrinsics.h"
#include "codegen/translate/Memory.h"
#include "codegen/translate/Merge.h"
#include "codegen/translate/Objects.h"
#include "runtime/routines/Routines.h"

namespace jaot::codegen::intrinsics {
namespace {

/// `resultOf` makes the method's result from the routine's.
Value* callOrDecline(const IntrinsicCall& call, Entrypoint entrypoint, ArrayRef<Value*> arguments,
                     FunctionRef<Value*(Value*)> resultOf) {
  Emitter& emitter = call.emitter;
  Value* result = emitter.callRuntime(entrypoint, arguments);
  return emitter.choose(
      emitter.CreateICmpNE(result, emitter.getInt32(routines::kDeclined)), "routine", Odds::Likely,
      [&] { return resultOf(result); }, [&] { return call.callReal(); });
}

/// The first word of a string constant's array; null for any other, and if it has a zero that is not known to stay.
Value* foldFirstBytes(Emitter& emitter, Value* array) {
  auto* constant = static_cast<Array*>(emitter.unit.symbols.objectOf(array));
  if (!constant || !emitter.known.of(array).stableDimensions) return nullptr;
  std::span bytes = constant->elements<uint8_t>();
  bytes = bytes.first(std::min(bytes.size(), sizeof(uint64_t)));
  uint64_t word = 0;
  std::memcpy(&word, bytes.data(), bytes.size());
  return llvm::is_contained(bytes, 0) ? nullptr : emitter.getInt64(word);
}

} // namespace

IntrinsicResult function(const IntrinsicCall& call, Entrypoint entrypoint) {
  return call.emitter.callRuntime(entrypoint, call.arguments);
}

IntrinsicResult functionOfAngle(const IntrinsicCall& call, Entrypoint entrypoint) {
  Emitter& emitter = call.emitter;
  Value* size = emitter.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, call.arguments[0]);
  return emitter.choose(
      emitter.CreateFCmpOLE(size, llvm::ConstantFP::get(size->getType(), routines::kLargestAngle)), "smallAngle",
      Odds::Likely, [&] { return emitter.callRuntime(entrypoint, call.arguments); }, [&] { return call.callReal(); });
}

IntrinsicResult routine(const IntrinsicCall& call, Entrypoint entrypoint, std::string_view intArray) {
  Merge::Values arguments(call.arguments);
  if (!intArray.empty()) {
    Field* field = call.method->holder->findField(intArray, "[I");
    if (!field) return std::nullopt;
    arguments[0] = loadField(call.emitter, arguments[0], field);
  }
  return callOrDecline(call, entrypoint, arguments, [&](Value* result) -> Value* {
    switch (call.method->returnType) {
    case BasicType::Void: return nullptr;
    case BasicType::Boolean: return call.emitter.known.describeBoolean(result);
    case BasicType::Reference: return *llvm::find_if(llvm::reverse(arguments), isReference);
    default: return result;
    }
  });
}

/// Most strings differ in length or are short, and hot code settles those without a call.
IntrinsicResult equalBytes(const IntrinsicCall& call) {
  constexpr unsigned kWordBytes = sizeof(uint64_t);
  Emitter& emitter = call.emitter;
  if (!emitter.isHot()) return routine(call, Entrypoint::equalBytes);
  Value *first = call.arguments[0], *second = call.arguments[1];
  if (llvm::isa<llvm::Constant>(second)) std::swap(first, second);
  emitter.unless(emitter.CreateAnd(emitter.isNonNull(first), emitter.isNonNull(second)), "null",
                 [&] { call.throwFromReal(); });
  Value* length = lengthOf(emitter, first);
  // An array's size is a multiple of a word, so its first word can be read unless it is empty.
  auto compareWords = [&] {
    auto wordOf = [&](Value* array) {
      if (Value* word = foldFirstBytes(emitter, array)) return word;
      return load(emitter, {addressIn(emitter, array, kArrayDataOffset), BasicType::Long,
                            llvm::AtomicOrdering::NotAtomic, elementTag(emitter, BasicType::Byte)});
    };
    Value* padding = emitter.CreateShl(emitter.CreateSub(emitter.getInt32(kWordBytes), length), 3);
    Value* word = wordOf(first);
    Value* difference = emitter.CreateXor(word, wordOf(second));
    return emitter.CreateIsNull(emitter.CreateShl(difference, emitter.CreateZExt(padding, emitter.getInt64Ty())));
  };
  auto compare = [&] {
    Value* last = emitter.CreateSub(length, emitter.getInt32(1));
    return emitter.choose(
        emitter.CreateICmpULT(last, emitter.getInt32(kWordBytes)), "short", Odds::Unknown, compareWords,
        [&] { return emitter.CreateIsNotNull(emitter.callRuntime(Entrypoint::equalBytes, {first, second})); });
  };
  return emitter.widen(emitter.choose(emitter.CreateICmpEQ(length, lengthOf(emitter, second)), "sameLength",
                                      Odds::Unknown, compare, [&] { return emitter.getFalse(); }));
}

IntrinsicResult multiplyMagnitudes(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  Merge::Values arguments(call.arguments);
  Value*& product = arguments.back();
  product = emitter.choose(
      emitter.isNull(product), "product", Odds::Unknown,
      [&] {
        return codegen::newArray(emitter, primitiveArrayClass(BasicType::Int),
                                 emitter.CreateAdd(arguments[1], arguments[3]));
      },
      [&] { return product; });
  return routine({emitter, call.method, arguments, call.caller, call.body}, Entrypoint::multiplyMagnitudes);
}

} // namespace jaot::codegen::intrinsics
