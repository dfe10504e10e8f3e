#include "codegen/translate/Arithmetic.h"

#include "codegen/translate/Memory.h"

namespace jaot::codegen {
namespace {

using enum Opcode;
using llvm::CmpInst;

/// LLVM leaves MIN_VALUE / -1 undefined, and x86 traps on it.
Value* divide(Emitter& emitter, Value* dividend, Value* divisor, bool wantsRemainder) {
  emitter.require(emitter.CreateIsNotNull(divisor), "divisionByZero", Entrypoint::throwDivisionByZero);
  Value* isMinusOne = emitter.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(divisor->getType()));
  if (isMinusOne == emitter.getFalse())
    return wantsRemainder ? emitter.CreateSRem(dividend, divisor) : emitter.CreateSDiv(dividend, divisor);
  divisor = emitter.CreateSelect(isMinusOne, llvm::ConstantInt::get(divisor->getType(), 1), divisor);
  if (wantsRemainder) return emitter.CreateSRem(dividend, divisor);
  Value* quotient = emitter.CreateSDiv(dividend, divisor);
  return emitter.CreateSelect(isMinusOne, emitter.CreateNeg(dividend), quotient);
}

Value* shiftDistance(Emitter& emitter, Value* shifted, Value* distance) {
  llvm::Type* type = shifted->getType();
  return emitter.CreateZExt(emitter.CreateAnd(distance, type->getIntegerBitWidth() - 1), type);
}

CmpInst::Predicate orderedPredicate(CmpInst::Predicate relation) {
  switch (relation) {
  case CmpInst::ICMP_EQ: return CmpInst::FCMP_OEQ;
  case CmpInst::ICMP_NE: return CmpInst::FCMP_ONE;
  case CmpInst::ICMP_SLT: return CmpInst::FCMP_OLT;
  case CmpInst::ICMP_SLE: return CmpInst::FCMP_OLE;
  case CmpInst::ICMP_SGT: return CmpInst::FCMP_OGT;
  default: return CmpInst::FCMP_OGE;
  }
}

} // namespace

Value* binaryOperation(Emitter& emitter, Opcode opcode, Value* left, Value* right) {
  switch (opcode) {
  case iadd:
  case ladd: return emitter.CreateAdd(left, right);
  case fadd:
  case dadd: return emitter.CreateFAdd(left, right);
  case isub:
  case lsub: return emitter.CreateSub(left, right);
  case fsub:
  case dsub: return emitter.CreateFSub(left, right);
  case imul:
  case lmul: return emitter.CreateMul(left, right);
  case fmul:
  case dmul: return emitter.CreateFMul(left, right);
  case idiv:
  case Opcode::ldiv: return divide(emitter, left, right, /*wantsRemainder=*/false);
  case fdiv:
  case ddiv: return emitter.CreateFDiv(left, right);
  case irem:
  case lrem: return divide(emitter, left, right, /*wantsRemainder=*/true);
  case frem: return emitter.callRuntime(Entrypoint::remainderFloat, {left, right});
  case drem: return emitter.callRuntime(Entrypoint::remainderDouble, {left, right});
  case ishl:
  case lshl: return emitter.CreateShl(left, shiftDistance(emitter, left, right));
  case ishr:
  case lshr: return emitter.CreateAShr(left, shiftDistance(emitter, left, right));
  case iushr:
  case lushr: return emitter.CreateLShr(left, shiftDistance(emitter, left, right));
  case iand:
  case land: return emitter.CreateAnd(left, right);
  case ior:
  case lor: return emitter.CreateOr(left, right);
  default: return emitter.CreateXor(left, right);
  }
}

Value* unaryOperation(Emitter& emitter, Opcode opcode, Value* operand) {
  switch (opcode) {
  case ineg:
  case lneg: return emitter.CreateNeg(operand);
  case fneg:
  case dneg: return emitter.CreateFNeg(operand);
  case i2b: return narrow(emitter, operand, BasicType::Byte);
  case i2c: return narrow(emitter, operand, BasicType::Char);
  case i2s: return narrow(emitter, operand, BasicType::Short);
  default: break;
  }
  llvm::Type *from = operand->getType(), *to = emitter.unit.valueType(basicTypeOf(infoOf(opcode).pushes));
  if (from->isIntegerTy())
    return to->isIntegerTy() ? emitter.CreateSExtOrTrunc(operand, to) : emitter.CreateSIToFP(operand, to);
  if (to->isIntegerTy()) return emitter.CreateIntrinsic(llvm::Intrinsic::fptosi_sat, {to, from}, operand);
  return emitter.CreateFPCast(operand, to);
}

Value* threeWayComparison(Emitter& emitter, Opcode opcode, Value* left, Value* right) {
  Value* greater = emitter.widen(comparisonHolds(emitter, opcode, CmpInst::ICMP_SGT, left, right));
  return emitter.CreateSub(greater, emitter.widen(comparisonHolds(emitter, opcode, CmpInst::ICMP_SLT, left, right)));
}

Value* comparisonHolds(Emitter& emitter, Opcode opcode, CmpInst::Predicate relation, Value* left, Value* right) {
  if (opcode == lcmp) return emitter.CreateICmp(relation, left, right);
  llvm::APInt resultForNan(32, opcode == fcmpg || opcode == dcmpg ? 1 : -1, /*isSigned=*/true);
  bool holdsForNan = llvm::ICmpInst::compare(resultForNan, llvm::APInt::getZero(32), relation);
  CmpInst::Predicate ordered = orderedPredicate(relation);
  return emitter.CreateFCmp(holdsForNan ? CmpInst::getUnorderedPredicate(ordered) : ordered, left, right);
}

} // namespace jaot::codegen
