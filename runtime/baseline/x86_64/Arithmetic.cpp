#include "runtime/baseline/x86_64/Emitter.h"

namespace jaot::baseline {

using namespace x86::regs;
namespace Inst = x86::Inst;

void Assembler::Emitter::moveToVector(const x86::Xmm& target, const Operand& value) {
  asmjit::Operand from = value.isConstant() ? inRegister(value, kRax) : source(value, value.isWide);
  out.emit(value.isWide ? Inst::kIdMovq : Inst::kIdMovd, target, from);
}

void Assembler::Emitter::moveFromVector(Register target, bool isWide) {
  out.emit(isWide ? Inst::kIdMovq : Inst::kIdMovd, machineRegister(target, isWide), xmm0);
}

void Assembler::Emitter::divide(bool givesRemainder, bool isWide, Register target, const Operand& divisor) {
  x86::Gp dividend = machineRegister(target, isWide), by = inRegister(divisor, kRcx);
  asmjit::Label ordinary = out.newLabel(), done = out.newLabel();
  // The processor traps on the smallest value divided by -1.
  if (!divisor.isConstant() || divisor.value == -1) {
    out.cmp(by, -1);
    out.short_().jne(ordinary);
    givesRemainder ? out.xor_(dividend, dividend) : out.neg(dividend);
    out.short_().jmp(done);
    out.bind(ordinary);
  }
  x86::Gp quotient = machineRegister(kRax, isWide), remainder = machineRegister(kRdx, isWide);
  out.mov(quotient, dividend);
  out.emit(isWide ? Inst::kIdCqo : Inst::kIdCdq, remainder, quotient);
  out.idiv(remainder, quotient, by);
  out.mov(dividend, givesRemainder ? remainder : quotient);
  out.bind(done);
}

void Assembler::operate(Operation operation, bool isWide, Register target, const Operand& right) {
  constexpr Inst::Id kInstructions[] = {Inst::kIdAdd,  Inst::kIdSub, Inst::kIdImul, Inst::kIdIdiv,
                                        Inst::kIdIdiv, Inst::kIdShl, Inst::kIdSar,  Inst::kIdShr,
                                        Inst::kIdAnd,  Inst::kIdOr,  Inst::kIdXor};
  Inst::Id instruction = kInstructions[static_cast<unsigned>(operation)];
  if (instruction == Inst::kIdIdiv) return emitter_->divide(operation == Operation::Remainder, isWide, target, right);
  x86::Assembler& out = emitter_->out;
  x86::Gp left = machineRegister(target, isWide);
  if (operation < Operation::ShiftLeft || operation > Operation::UnsignedShiftRight) {
    out.emit(instruction, left, emitter_->source(right, isWide));
  } else if (right.isConstant()) {
    out.emit(instruction, left, right.value & (isWide ? 63 : 31));
  } else {
    move(kRcx, right);
    out.emit(instruction, left, cl);
  }
}

void Assembler::operateOnFloats(Operation operation, Register target, const Operand& left, const Operand& right) {
  constexpr Inst::Id kInstructions[][2] = {{Inst::kIdAddss, Inst::kIdAddsd},
                                           {Inst::kIdSubss, Inst::kIdSubsd},
                                           {Inst::kIdMulss, Inst::kIdMulsd},
                                           {Inst::kIdDivss, Inst::kIdDivsd}};
  emitter_->moveToVector(xmm0, left);
  emitter_->moveToVector(xmm1, right);
  emitter_->out.emit(kInstructions[static_cast<unsigned>(operation)][left.isWide], xmm0, xmm1);
  emitter_->moveFromVector(target, left.isWide);
}

/// The processor gives the smallest integer for a NaN and for all that is out of range. Java wants 0 for the first, and
/// the largest integer for a positive value.
void Assembler::Emitter::truncate(Register target, bool isFromDouble, bool isWide) {
  x86::Gp result = machineRegister(target, isWide);
  asmjit::Label done = out.newLabel(), isNumber = out.newLabel();
  out.emit(isFromDouble ? Inst::kIdCvttsd2si : Inst::kIdCvttss2si, result, xmm0);
  out.cmp(result, 1);
  out.short_().jno(done);
  out.xorps(xmm1, xmm1);
  out.emit(isFromDouble ? Inst::kIdUcomisd : Inst::kIdUcomiss, xmm0, xmm1);
  out.short_().jnp(isNumber);
  out.xor_(result, result);
  out.short_().jmp(done);
  out.bind(isNumber);
  out.short_().jb(done);
  out.not_(result);
  out.bind(done);
}

void Assembler::convert(Register target, const Operand& value, BasicType from, BasicType to) {
  x86::Assembler& out = emitter_->out;
  if (isFloating(from)) {
    emitter_->moveToVector(xmm0, value);
    if (!isFloating(to)) return emitter_->truncate(target, isWide(from), isWide(to));
    out.emit(isWide(to) ? Inst::kIdCvtss2sd : Inst::kIdCvtsd2ss, xmm0, xmm0);
    return emitter_->moveFromVector(target, isWide(to));
  }
  x86::Gp integer = emitter_->inRegister(value, kRax), result = machineRegister(target, isWide(to));
  switch (to) {
  case BasicType::Byte: out.movsx(result, integer.r8()); break;
  case BasicType::Char: out.movzx(result, integer.r16()); break;
  case BasicType::Short: out.movsx(result, integer.r16()); break;
  case BasicType::Int: out.mov(result, integer.r32()); break;
  case BasicType::Long: out.movsxd(result, integer); break;
  default:
    // The conversion writes only part of the register, and would wait for the rest.
    out.xorps(xmm0, xmm0);
    out.emit(isWide(to) ? Inst::kIdCvtsi2sd : Inst::kIdCvtsi2ss, xmm0, integer);
    emitter_->moveFromVector(target, isWide(to));
  }
}

void Assembler::compare(Register target, const Operand& left, const Operand& right, BasicType type, int unordered) {
  x86::Assembler& out = emitter_->out;
  if (isFloating(type)) {
    // A NaN compares as below, so for the other answer the operands and the outcomes change places.
    bool isSwapped = unordered > 0;
    emitter_->moveToVector(xmm0, isSwapped ? right : left);
    emitter_->moveToVector(xmm1, isSwapped ? left : right);
    out.emit(isWide(type) ? Inst::kIdUcomisd : Inst::kIdUcomiss, xmm0, xmm1);
    out.seta(isSwapped ? dl : al);
    out.setb(isSwapped ? al : dl);
  } else {
    x86::Gp first = emitter_->inRegister(left, kRax);
    out.emit(Inst::kIdCmp, first, emitter_->source(right, left.isWide));
    out.setg(al);
    out.setl(dl);
  }
  out.sub(al, dl);
  out.movsx(machineRegister(target, false), al);
}

} // namespace jaot::baseline
