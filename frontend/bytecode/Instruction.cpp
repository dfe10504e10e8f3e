#include "frontend/bytecode/Instruction.h"

namespace jaot {
namespace {

using enum Opcode;

constexpr int distance(Opcode from, Opcode to) { return static_cast<int>(to) - static_cast<int>(from); }
constexpr bool within(Opcode opcode, Opcode first, Opcode last) { return opcode >= first && opcode <= last; }
constexpr Opcode after(Opcode opcode, int steps) { return static_cast<Opcode>(static_cast<int>(opcode) + steps); }

int16_t readSigned16(const uint8_t* at) { return static_cast<int16_t>(readBig16(at)); }
int32_t readSigned32(const uint8_t* at) { return static_cast<int32_t>(readBig32(at)); }

/// A switch's operands start at a multiple of four.
unsigned switchHeader(unsigned bci) { return alignUp(bci + 1, 4) - bci; }

int32_t implicitConstant(Opcode opcode) {
  if (within(opcode, iconst_m1, iconst_5)) return distance(iconst_0, opcode);
  if (within(opcode, lconst_0, lconst_1)) return distance(lconst_0, opcode);
  if (within(opcode, fconst_0, fconst_2)) return distance(fconst_0, opcode);
  return opcode == dconst_1;
}

void decodeSwitch(Instruction& instruction, unsigned available) {
  bool isTable = instruction.opcode == tableswitch;
  unsigned header = switchHeader(instruction.bci), fixed = header + (isTable ? 12 : 8);
  if (fixed > available) return;
  const uint8_t* operands = instruction.bytes + header;
  int64_t count = readSigned32(operands + 4);
  if (isTable) count = readSigned32(operands + 8) - count + 1;
  int64_t length = fixed + count * (isTable ? 4 : 8);
  if (count < (isTable ? 1 : 0) || length > available) return;
  instruction.target = instruction.bci + readBig32(operands);
  instruction.caseCount = count;
  instruction.length = length;
}

void decodeWide(Instruction& instruction, unsigned available) {
  if (available < 4 || instruction.bytes[1] >= kOpcodeCount) return;
  Opcode widened{instruction.bytes[1]};
  if (widened == iinc && available >= 6) {
    instruction.value = readSigned16(instruction.bytes + 4);
    instruction.length = 6;
  } else if (infoOf(widened).format == OperandFormat::Local) {
    instruction.length = 4;
  } else {
    return;
  }
  instruction.opcode = widened;
  instruction.index = readBig16(instruction.bytes + 2);
}

} // namespace

Instruction decode(const Code& code, unsigned bci) {
  if (bci >= code.length || code.bytecode[bci] >= kOpcodeCount) return {.bci = bci};
  const uint8_t* at = code.bytecode + bci;
  Opcode opcode{*at};
  Instruction instruction{.opcode = opcode, .bci = bci, .bytes = at};
  OperandFormat format = infoOf(opcode).format;
  unsigned available = code.length - bci;
  if (fixedLength(format) > available) return instruction;
  instruction.length = fixedLength(format);

  using enum OperandFormat;
  switch (format) {
  case None: instruction.value = implicitConstant(opcode); break;
  case Byte: instruction.value = at[1] < 128 ? at[1] : at[1] - 256; break;
  case Short: instruction.value = readSigned16(at + 1); break;
  case ArrayType: instruction.value = at[1]; break;
  case Increment: instruction.value = at[2] < 128 ? at[2] : at[2] - 256; [[fallthrough]];
  case PoolByte:
  case Local: instruction.index = at[1]; break;
  case ImplicitLocal: instruction.index = distance(opcode < istore ? iload_0 : istore_0, opcode) % 4; break;
  case InvokeInterface:
  case MultiArray: instruction.value = at[3]; [[fallthrough]];
  case InvokeDynamic:
  case Pool: instruction.index = readBig16(at + 1); break;
  case Branch: instruction.target = bci + readSigned16(at + 1); break;
  case WideBranch: instruction.target = bci + readBig32(at + 1); break;
  case TableSwitch:
  case LookupSwitch: decodeSwitch(instruction, available); break;
  case Wide: decodeWide(instruction, available); break;
  }
  return instruction;
}

Opcode Instruction::generalOpcode() const {
  if (within(opcode, iload_0, aload_3)) return after(iload, distance(iload_0, opcode) / 4);
  if (within(opcode, istore_0, astore_3)) return after(istore, distance(istore_0, opcode) / 4);
  if (within(opcode, iconst_m1, iconst_5) || opcode == bipush) return sipush;
  if (opcode == ldc_w || opcode == ldc2_w) return ldc;
  if (opcode == goto_w) return goto_;
  return opcode == jsr_w ? jsr : opcode;
}

SwitchCase Instruction::switchCase(unsigned number) const {
  const uint8_t* operands = bytes + switchHeader(bci);
  if (opcode == tableswitch)
    return {static_cast<int32_t>(readBig32(operands + 4) + number),
            bci + readBig32(operands + 12 + size_t{4} * number)};
  const uint8_t* pair = operands + 8 + size_t{8} * number;
  return {readSigned32(pair), bci + readBig32(pair + 4)};
}

void Instruction::forEachTarget(FunctionRef<void(unsigned)> visit) const {
  if (!is(OpcodeInfo::kBranches)) return;
  visit(target);
  for (unsigned number = 0; number < caseCount; number++) visit(switchCase(number).target);
}

BasicType Instruction::arrayElementType() const {
  return value >= 4 && value <= 11 ? BasicType{"ZCFDBSIJ"[value - 4]} : BasicType::Void;
}

void forEachInstruction(const Code& code, unsigned start, unsigned end, FunctionRef<void(const Instruction&)> visit) {
  for (unsigned bci = start; bci < end;) {
    Instruction instruction = decode(code, bci);
    if (instruction.length == 0) return;
    visit(instruction);
    bci = instruction.next();
  }
}

} // namespace jaot
