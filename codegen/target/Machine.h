// What the steps on machine code need to know of the processor.
#pragma once

#include "frontend/support/Support.h"
#include "runtime/arch/Registers.h"

#include <array>
#include <llvm/MC/MCRegister.h>

namespace llvm {
class MachineFunction;
class MachineInstr;
class MCRegisterInfo;
} // namespace llvm

namespace jaot::codegen::target {

/// LLVM's options that keep frames as runtime/code/CompiledCode.h describes them.
std::span<const char* const> llvmOptions();

/// LLVM's numbers for the registers of runtime/arch/Registers.h, in the order of their bits.
struct FrameRegisters {
  llvm::MCRegister framePointer, stackPointer;
  std::array<llvm::MCRegister, kCalleeSavedRegisters> calleeSaved;
  std::array<llvm::MCRegister, kPollSavedRegisters> pollSaved;
};
FrameRegisters frameRegisters(const llvm::MCRegisterInfo& registers);

struct Address {
  /// In bytes from the base.
  int offset;
  /// Whether a second register is added.
  bool isIndexed;
};
/// The address that the instruction loads from or stores to, if this register is its base.
std::optional<Address> addressFrom(const llvm::MachineInstr& instruction, llvm::MCRegister base);

/// Whether a line of LLVM's assembly that starts with this word is a comment, or only names the assembler's dialect.
bool startsComment(std::string_view word);
bool namesDialect(std::string_view word);

} // namespace jaot::codegen::target
