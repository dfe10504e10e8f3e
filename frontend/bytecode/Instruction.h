// The instruction set (JVMS §6), and instructions decoded from a method's code.
#pragma once

#include "frontend/classfile/ClassFile.h"
#include "frontend/classfile/Descriptor.h"

namespace jaot {

enum class Opcode : uint8_t {
#define OPCODE(name, value, ...) name = (value),
#include "frontend/bytecode/Opcodes.def"
};

constexpr unsigned kOpcodeCount = 202;

enum class OperandFormat : uint8_t {
  None,
  Byte,
  Short,
  PoolByte,
  Pool,
  Local,
  ImplicitLocal,
  Increment,
  Branch,
  WideBranch,
  TableSwitch,
  LookupSwitch,
  InvokeInterface,
  InvokeDynamic,
  ArrayType,
  MultiArray,
  Wide,
};

/// The length of an instruction without `wide`, or 0 where it varies.
constexpr unsigned fixedLength(OperandFormat format) {
  using enum OperandFormat;
  switch (format) {
  case None:
  case ImplicitLocal: return 1;
  case Byte:
  case PoolByte:
  case Local:
  case ArrayType: return 2;
  case Short:
  case Pool:
  case Increment:
  case Branch: return 3;
  case MultiArray: return 4;
  case WideBranch:
  case InvokeInterface:
  case InvokeDynamic: return 5;
  default: return 0;
  }
}

struct OpcodeInfo {
  enum Flag : uint8_t {
    /// Its operands name targets: the conditional branches, goto, jsr and the switches.
    kBranches = 1,
    kNoFallThrough = 2,
    kCanThrow = 4,
    kReturns = 8,
    kInvokes = 16,
    kLoadsLocal = 32,
    kStoresLocal = 64,
    /// The pop, dup and swap family.
    kShuffles = 128,
  };

  std::string_view mnemonic;
  OperandFormat format;
  /// In the notation of Opcodes.def.
  std::string_view pops, pushes;
  uint8_t flags;

  constexpr bool is(unsigned anyOf) const { return flags & anyOf; }
  constexpr bool endsBlock() const { return is(kBranches | kNoFallThrough); }

  static const OpcodeInfo kTable[kOpcodeCount];
};

inline constexpr OpcodeInfo OpcodeInfo::kTable[kOpcodeCount] = {
#define OPCODE(name, value, mnemonic, format, pops, pushes, flags)                                                     \
  {mnemonic, OperandFormat::format, pops, pushes, flags},
#include "frontend/bytecode/Opcodes.def"
};

constexpr const OpcodeInfo& infoOf(Opcode opcode) { return OpcodeInfo::kTable[static_cast<uint8_t>(opcode)]; }

struct SwitchCase {
  int32_t key;
  unsigned target;
};

/// A malformed branch gives a target at or past the end of the code.
struct Instruction {
  /// As written, except that `wide` gives way to the opcode that it widens.
  Opcode opcode = Opcode::nop;
  /// A constant-pool index or a local's slot, also for iload_0 and its like.
  uint16_t index = 0;
  unsigned bci = 0, length = 0;
  /// The constant of bipush, sipush and ?const_n, iinc's step, newarray's type code, multianewarray's dimensions or
  /// invokeinterface's count.
  int32_t value = 0;
  /// Where a branch or jsr goes, or a switch's default.
  unsigned target = 0;
  unsigned caseCount = 0;
  const uint8_t* bytes = nullptr;

  const OpcodeInfo& info() const { return infoOf(opcode); }
  bool is(unsigned flags) const { return info().is(flags); }
  /// Whether `index` is one of the constant pool.
  bool namesConstant() const {
    using enum OperandFormat;
    OperandFormat format = info().format;
    return format == PoolByte || format == Pool || format == InvokeInterface || format == InvokeDynamic ||
           format == MultiArray;
  }
  unsigned next() const { return bci + length; }
  /// The opcode that stands for all encodings of this operation: iload for iload_0 (and so on for every load and
  /// store), sipush for iconst_n and bipush, ldc for ldc_w and ldc2_w, goto_ for goto_w, and jsr for jsr_w.
  Opcode generalOpcode() const;
  SwitchCase switchCase(unsigned number) const;
  /// Visits `target` and then each case's, with repeats. Does nothing unless the instruction has kBranches.
  void forEachTarget(FunctionRef<void(unsigned)> visit) const;
  /// newarray's element type, or Void for an illegal type code.
  BasicType arrayElementType() const;
};

/// Decodes any bytes safely: `length` is 0 for an unknown opcode or an instruction that does not fit in the code.
Instruction decode(const Code& code, unsigned bci);

/// Visits the instructions from one offset up to another, or up to the first that cannot be decoded.
void forEachInstruction(const Code& code, unsigned start, unsigned end, FunctionRef<void(const Instruction&)> visit);
inline void forEachInstruction(const Code& code, FunctionRef<void(const Instruction&)> visit) {
  forEachInstruction(code, 0, code.length, visit);
}

} // namespace jaot
