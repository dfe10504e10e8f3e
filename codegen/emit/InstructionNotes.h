// What a listing says about each machine instruction: where it came from, or else what it is for.
#pragma once

#include "codegen/ir/Llvm.h"

namespace llvm {
class MachineInstr;
class TargetPassConfig;
} // namespace llvm

namespace jaot::codegen {

struct InstructionNote {
  /// Empty if the instruction belongs to no bytecode.
  llvm::DebugLoc location;
  /// A literal, such as "spill". An instruction without a location has one.
  std::string_view purpose;
  /// The name in the alias tag of the memory that it uses; may be empty.
  std::string memory;
  /// Whether it is also an implicit null check.
  bool checksNull = false;
};

InstructionNote noteOn(const llvm::MachineInstr& instruction);

/// If the instruction is an implicit null check, the line of the check's location.
std::optional<unsigned> lineOfNullCheck(const llvm::MachineInstr& instruction);

/// Adds passes that give instructions back the locations which they lose when they are moved.
void keepMachineLocations(llvm::TargetPassConfig& config);

} // namespace jaot::codegen
