// Which registers and stack cells a function will still read after each call, from its finished machine code.
//
// It follows bits and not types, so it needs nothing from the optimiser, and no pass can invalidate it.
#pragma once

#include "codegen/ir/Llvm.h"
#include "runtime/code/CompiledCode.h"

#include <llvm/MC/MCRegister.h>

namespace llvm {
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace jaot::codegen {

struct FrameRegisters {
  llvm::MCRegister framePointer, stackPointer;
  /// In the order of `CompiledCode::savedRegisters`.
  std::array<llvm::MCRegister, kCalleeSavedRegisters> calleeSaved;
  std::array<llvm::MCRegister, kPollSavedRegisters> pollSaved;
};

struct FrameLiveness {
  /// As in LiveMaps.
  int16_t firstCell = 0;
  uint16_t bytesPerMap = 0;
  std::string maps;
  llvm::DenseMap<const llvm::MachineInstr*, uint16_t> mapOfCall{};

  static Checked<FrameLiveness> of(const llvm::MachineFunction& function, const FrameRegisters& registers);
};

} // namespace jaot::codegen
