#include "codegen/translate/Intrinsics.h"

namespace jaot::codegen::intrinsics {
namespace {

/// A double of 2^52 or more has no fraction, so adding that rounds to the nearest integer, and ties to the even one.
Value* roundByAdding(Emitter& emitter, Value* number, llvm::Intrinsic::ID rounding) {
  auto constant = [&](double value) { return llvm::ConstantFP::get(number->getType(), value); };
  Value *size = emitter.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, number), *whole = constant(0x1p52);
  Value* rounded = emitter.CreateCopySign(emitter.CreateFSub(emitter.CreateFAdd(size, whole), whole), number);
  if (rounding != llvm::Intrinsic::roundeven) {
    bool isFloor = rounding == llvm::Intrinsic::floor;
    Value* isPast = isFloor ? emitter.CreateFCmpOGT(rounded, number) : emitter.CreateFCmpOLT(rounded, number);
    Value* step = emitter.CreateSelect(isPast, constant(isFloor ? -1 : 1), constant(0));
    rounded = emitter.CreateCopySign(emitter.CreateFAdd(rounded, step), number);
  }
  return emitter.CreateSelect(emitter.CreateFCmpOLT(size, whole), rounded, number);
}

} // namespace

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

IntrinsicResult round(const IntrinsicCall& call, llvm::Intrinsic::ID id) {
  IntrinsicResult result = operation(call, id);
  return result ? result : roundByAdding(call.emitter, call.arguments[0], id);
}

/// The library's own code works in BigDecimal. The C library's uses the instruction if the processor has it after all.
IntrinsicResult multiplyAndAdd(const IntrinsicCall& call) {
  if (IntrinsicResult result = operation(call, llvm::Intrinsic::fma)) return result;
  return function(call, call.method->returnType == BasicType::Float ? Entrypoint::fuseFloats : Entrypoint::fuseDoubles);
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
