#include "codegen/inspect/PositionKeeper.h"

#include <llvm/IR/InstIterator.h>

namespace jaot::codegen {
namespace {

using llvm::Instruction;

bool isPlaced(const Instruction* instruction) {
  return instruction && instruction->getDebugLoc() && instruction->getDebugLoc().getLine() != 0;
}

template <class Values> llvm::DebugLoc firstLocationAmong(const Values& values) {
  for (const llvm::Value* value : values)
    if (const auto* instruction = llvm::dyn_cast<Instruction>(value); isPlaced(instruction))
      return instruction->getDebugLoc();
  return {};
}

/// A column would make a call stand for a remark.
void place(Instruction& instruction, const llvm::DebugLoc& location) {
  if (!location || isPlaced(&instruction)) return;
  bool keepsColumn = location->isImplicitCode();
  instruction.setDebugLoc(
      keepsColumn ? location.get()
                  : llvm::DILocation::get(instruction.getContext(), location.getLine(), 0, location->getScope()));
}

} // namespace

llvm::DebugLoc PositionKeeper::locationOfForerunner(const Instruction& instruction, llvm::ArrayRef<const Seen*> gone) {
  llvm::SmallPtrSet<const llvm::Value*, 8> inputs;
  for (const llvm::Value* operand : instruction.operand_values()) {
    if (!llvm::isa<llvm::ConstantData>(operand)) inputs.insert(operand);
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(operand)) inputs.insert_range(phi->operand_values());
  }
  for (const Seen* seen : gone)
    if (seen->opcode == instruction.getOpcode() &&
        llvm::any_of(seen->operands, [&](const llvm::Value* operand) { return inputs.contains(operand); }))
      return seen->location;
  return {};
}

void PositionKeeper::restore(llvm::Function& function) {
  std::vector<const Seen*> gone;
  for (const Seen& seen : seen_)
    if (seen.value == seen.original)
      llvm::cast<Instruction>(seen.value)->setDebugLoc(seen.location);
    else
      gone.push_back(&seen);
  for (Instruction& instruction : llvm::instructions(function))
    if (!isPlaced(&instruction)) place(instruction, locationOfForerunner(instruction, gone));
  for (const Seen* seen : gone)
    if (auto* replacement = llvm::dyn_cast_or_null<Instruction>(seen->value)) place(*replacement, seen->location);
  for (llvm::BasicBlock& block : llvm::reverse(function))
    for (Instruction& instruction : llvm::reverse(block))
      if (!isPlaced(&instruction)) place(instruction, firstLocationAmong(instruction.users()));
  seen_.clear();
  for (Instruction& instruction : llvm::instructions(function)) {
    if (!isPlaced(&instruction)) place(instruction, firstLocationAmong(instruction.operand_values()));
    if (isPlaced(&instruction))
      seen_.push_back({&instruction, &instruction,
                       llvm::to_vector_of<const llvm::Value*, 2>(instruction.operand_values()), instruction.getOpcode(),
                       instruction.getDebugLoc()});
  }
}

} // namespace jaot::codegen
