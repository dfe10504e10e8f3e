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
  return routine({emitter, call.method, arguments, call.caller}, Entrypoint::multiplyMagnitudes);
}

} // namespace jaot::codegen::intrinsics
