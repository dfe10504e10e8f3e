#include "codegen/translate/Intrinsics.h"

namespace jaot::codegen::intrinsics {

IntrinsicResult sameBits(const IntrinsicCall& call) {
  return call.emitter.CreateBitCast(call.arguments[0], call.emitter.unit.valueType(call.method->returnType));
}

IntrinsicResult operation(const IntrinsicCall& call, llvm::Intrinsic::ID id) {
  Emitter& emitter = call.emitter;
  if (!emitter.unit.targetHasInstructionsFor(id)) return std::nullopt;
  llvm::SmallVector<Value*> arguments(call.arguments);
  // These ask whether their one awkward argument gives poison.
  if (id == llvm::Intrinsic::abs || id == llvm::Intrinsic::ctlz || id == llvm::Intrinsic::cttz)
    arguments.push_back(emitter.getFalse());
  Value* result = emitter.CreateIntrinsic(id, arguments[0]->getType(), arguments);
  return emitter.CreateTruncOrBitCast(result, emitter.unit.valueType(call.method->returnType));
}

IntrinsicResult multiplyHigh(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  Value* left = emitter.CreateSExt(call.arguments[0], emitter.getInt128Ty());
  Value* product = emitter.CreateMul(left, emitter.CreateSExt(call.arguments[1], emitter.getInt128Ty()));
  return emitter.CreateTrunc(emitter.CreateLShr(product, 64), emitter.getInt64Ty());
}

IntrinsicResult checkIndex(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  Value *index = call.arguments[0], *length = call.arguments[1];
  Value* hasLength = emitter.CreateIsNotNeg(length);
  emitter.unless(emitter.CreateAnd(hasLength, emitter.CreateICmpULT(index, length)), "outOfBounds",
                 [&] { call.throwFromReal(); });
  return index;
}

} // namespace jaot::codegen::intrinsics
