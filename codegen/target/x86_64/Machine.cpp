#include "codegen/target/Machine.h"

#include <llvm/CodeGen/MachineInstr.h>
#include <llvm/MC/MCRegisterInfo.h>

namespace jaot::codegen::target {
namespace {

/// The operands that make up an address.
enum AddressPart : unsigned { kBase, kScale, kIndex, kDisplacement, kSegment, kAddressParts };

/// LLVM installs no header with the numbers.
llvm::MCRegister registerNamed(const llvm::MCRegisterInfo& registers, llvm::StringRef name) {
  unsigned number = 1;
  while (name != registers.getName(number)) ++number;
  return number;
}

} // namespace

std::span<const char* const> llvmOptions() {
  static constexpr const char* kOptions[] = {
      // Pushing arguments would move the stack pointer between calls, where landing pads expect it to stay.
      "-no-x86-call-frame-opt",
      // The load of a conditional move would go behind a branch, although it may be a null check.
      "-x86-cmov-converter-force-mem-operand=false"};
  return kOptions;
}

FrameRegisters frameRegisters(const llvm::MCRegisterInfo& registers) {
  auto find = [&](llvm::StringRef name) { return registerNamed(registers, name); };
  return {find("RBP"),
          find("RSP"),
          {find("R15"), find("R14"), find("R13"), find("R12"), find("RBX")},
          {find("RAX"), find("RCX"), find("RDX"), find("RSI"), find("RDI"), find("R8"), find("R9"), find("R10")}};
}

std::optional<Address> addressFrom(const llvm::MachineInstr& instruction, llvm::MCRegister base) {
  if (!instruction.mayLoadOrStore() || instruction.isInlineAsm()) return std::nullopt;
  for (unsigned i = 0; i + kAddressParts <= instruction.getNumExplicitOperands(); ++i) {
    const llvm::MachineOperand* parts = &instruction.getOperand(i);
    if (parts[kBase].isReg() && parts[kBase].getReg() == base && parts[kScale].isImm() && parts[kIndex].isReg() &&
        parts[kDisplacement].isImm())
      return Address{static_cast<int>(parts[kDisplacement].getImm()), parts[kIndex].getReg().isValid()};
  }
  return std::nullopt;
}

bool startsComment(std::string_view word) { return word.starts_with('#'); }
bool namesDialect(std::string_view word) { return word == ".att_syntax"; }

} // namespace jaot::codegen::target
