#include "codegen/emit/InstructionNotes.h"

#include "codegen/lower/Lowering.h"

#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace jaot::codegen {
namespace {

using llvm::MachineInstr;

bool isPlaced(const MachineInstr& instruction) {
  return instruction.getDebugLoc() && instruction.getDebugLoc().getLine() != 0;
}

/// Each instance restores what was lost since the one before it ran.
class LocationKeeper final : public llvm::MachineFunctionPass {
public:
  using Locations = llvm::DenseMap<const MachineInstr*, std::pair<unsigned, llvm::DebugLoc>>;

  LocationKeeper(std::shared_ptr<Locations> locations, bool isFirst)
      : MachineFunctionPass(id), locations_(std::move(locations)), isFirst_(isFirst) {}

  llvm::StringRef getPassName() const override { return "Keep locations"; }
  void getAnalysisUsage(llvm::AnalysisUsage& usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(llvm::MachineFunction& function) override {
    Locations before = std::exchange(*locations_, Locations());
    for (llvm::MachineBasicBlock& block : function)
      for (MachineInstr& instruction : block) {
        // A new instruction may have the address of a deleted one.
        auto [opcode, location] = before.lookup(&instruction);
        if (!isFirst_ && !isPlaced(instruction) && location && opcode == instruction.getOpcode())
          instruction.setDebugLoc(location);
        if (isPlaced(instruction)) (*locations_)[&instruction] = {instruction.getOpcode(), instruction.getDebugLoc()};
      }
    return false;
  }

private:
  static inline char id = 0;
  std::shared_ptr<Locations> locations_;
  bool isFirst_;
};

const llvm::TargetSubtargetInfo& targetOf(const MachineInstr& instruction) {
  return instruction.getMF()->getSubtarget();
}

bool isCopy(const MachineInstr& instruction) {
  return targetOf(instruction).getInstrInfo()->isCopyInstr(instruction).has_value();
}

/// Empty unless it has to do with the frame alone. LLVM gives some of these the location of a neighbour.
std::string_view purposeInFrame(const MachineInstr& instruction) {
  const llvm::TargetInstrInfo* info = targetOf(instruction).getInstrInfo();
  if (instruction.getFlag(MachineInstr::FrameSetup)) return "prologue";
  if (instruction.getFlag(MachineInstr::FrameDestroy)) return "epilogue";
  return instruction.getSpillSize(info) ? "spill" : instruction.getRestoreSize(info) ? "reload" : "";
}

/// That of the first instruction in the block that uses its result.
llvm::DebugLoc locationOfUser(const MachineInstr& instruction) {
  if (instruction.getNumExplicitDefs() == 0) return {};
  llvm::Register result = instruction.getOperand(0).getReg();
  const llvm::TargetRegisterInfo* registers = targetOf(instruction).getRegisterInfo();
  for (const MachineInstr* next = instruction.getNextNode(); next; next = next->getNextNode()) {
    if (next->readsRegister(result, registers) && purposeInFrame(*next).empty())
      return isPlaced(*next) ? next->getDebugLoc() : locationOfUser(*next);
    if (next->modifiesRegister(result, registers)) break;
  }
  return {};
}

std::string_view purposeOfUnplaced(const MachineInstr& instruction) {
  if (instruction.isReturn()) return "epilogue";
  if (instruction.isUnconditionalBranch()) return "jump to the next block";
  if (isCopy(instruction)) return "move for a later block";
  bool readsNothing = llvm::none_of(instruction.all_uses(), [](const llvm::MachineOperand& operand) {
    return operand.getReg() && operand.readsReg();
  });
  return readsNothing && instruction.getNumExplicitDefs() ? "constant for a later block" : "added by LLVM";
}

} // namespace

std::optional<unsigned> lineOfNullCheck(const MachineInstr& instruction) {
  for (const llvm::MachineMemOperand* memory : instruction.memoperands())
    if (std::optional<unsigned> line = lineOfNullCheck(memory->getAAInfo().Scope)) return line;
  return std::nullopt;
}

InstructionNote noteOn(const MachineInstr& instruction) {
  InstructionNote note{.purpose = purposeInFrame(instruction), .checksNull = lineOfNullCheck(instruction).has_value()};
  if (!note.purpose.empty()) return note;
  for (const llvm::MachineMemOperand* memory : instruction.memoperands())
    if (const llvm::MDNode* tag = memory->getAAInfo().TBAA)
      if (auto* name = llvm::dyn_cast<llvm::MDString>(llvm::cast<llvm::MDNode>(tag->getOperand(0))->getOperand(0)))
        note.memory = name->getString();
  note.location = isPlaced(instruction) ? instruction.getDebugLoc() : locationOfUser(instruction);
  // The copies of a method's arguments have the location of whatever comes first.
  if (roleOf(note.location) == Role::StackCheck && isCopy(instruction)) note.location = {};
  if (!note.location) note.purpose = purposeOfUnplaced(instruction);
  return note;
}

void keepMachineLocations(llvm::TargetPassConfig& config) {
  auto locations = std::make_shared<LocationKeeper::Locations>();
  for (char* pass : {&llvm::FinalizeISelID, &llvm::EarlyMachineLICMID, &llvm::MachineCSELegacyID,
                     &llvm::MachineSinkingLegacyID, &llvm::RegisterCoalescerID, &llvm::StackSlotColoringID,
                     &llvm::MachineLICMID, &llvm::PostRAMachineSinkingID, &llvm::BranchFolderPassID})
    config.insertPass(pass, new LocationKeeper(locations, /*isFirst=*/pass == &llvm::FinalizeISelID));
}

} // namespace jaot::codegen
