// Which registers and stack cells a function will still read after each call, from its finished machine code.
//
// It tracks every value, whatever its type, so it needs nothing from the optimiser, and no pass can invalidate it.
#pragma once

#include "codegen/ir/Llvm.h"
#include "codegen/target/Machine.h"
#include "runtime/code/CompiledCode.h"

namespace jaot::codegen {

struct FrameLiveness {
  /// The map in which nothing is live.
  static constexpr uint16_t kEmptyMap = 0;

  /// As in LiveMaps.
  int16_t firstCell = 0;
  uint16_t bytesPerMap = 0;
  std::string maps;
  llvm::DenseMap<const llvm::MachineInstr*, uint16_t> mapOfCall{};

  static Checked<FrameLiveness> of(const llvm::MachineFunction& function, const target::FrameRegisters& registers);
};

} // namespace jaot::codegen
