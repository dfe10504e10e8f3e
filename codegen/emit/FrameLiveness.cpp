#include "codegen/emit/FrameLiveness.h"

#include "codegen/ir/IrContract.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/TargetFrameLowering.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

#include <bit>

namespace jaot::codegen {
namespace {

constexpr int kCellBytes = sizeof(LiveMaps::Cell), kWordBytes = 8, kWidestAccess = 64;
/// A set of live places has the layout of a map in LiveMaps.
constexpr unsigned kFirstPollSavedBit = 8 * sizeof(RegisterMask), kFirstCellBit = 8 * LiveMaps::kRegisterBytes;

/// What one instruction does to the set.
struct Effect {
  const llvm::MachineInstr* call = nullptr;
  uint32_t readRegisters = 0, writtenRegisters = 0;
  bool readsCells = false;
  /// The bits of the cells that it reads or, unless `readsCells`, overwrites.
  unsigned firstBit = 0, endBit = 0;
};

/// The fewest and the most bytes that the instruction may access.
std::pair<int, int> accessedBytes(const llvm::MachineInstr& instruction) {
  int fewest = kWidestAccess, most = 0;
  for (const llvm::MachineMemOperand* memory : instruction.memoperands()) {
    if (!memory->getSize().hasValue()) return {0, kWidestAccess};
    auto bytes = static_cast<int>(memory->getSize().getValue().getFixedValue());
    fewest = std::min(fewest, bytes), most = std::max(most, bytes);
  }
  return most ? std::pair(fewest, most) : std::pair(0, kWidestAccess);
}

class Analysis {
public:
  Analysis(const llvm::MachineFunction& function, const target::FrameRegisters& registers)
      : function_(function), registers_(registers), effects_(function.getNumBlockIDs()) {
    const llvm::MachineFrameInfo& frame = function.getFrameInfo();
    lowest_ = -static_cast<int>(llvm::alignTo(frame.getStackSize(), kWordBytes));
    for (int object = frame.getObjectIndexBegin(); object < 0; ++object)
      if (!frame.isDeadObjectIndex(object)) highest_ = std::max(highest_, extentOf(object).second);
    alwaysLive_.resize(endBitAt(highest_));
    for (int object = frame.getObjectIndexBegin(); object < frame.getObjectIndexEnd(); ++object)
      if (auto [start, end] = mayBeReadThroughPointer(object) ? extentOf(object) : std::pair(0, 0); start < end)
        alwaysLive_.set(bitAt(start), endBitAt(end));
    liveIn_.assign(function.getNumBlockIDs(), llvm::BitVector(alwaysLive_.size()));
  }

  Checked<FrameLiveness> run() {
    for (const llvm::MachineBasicBlock& block : function_)
      for (const llvm::MachineInstr& instruction : llvm::reverse(block))
        if (Effect effect = TRY(effectOf(instruction));
            effect.call || effect.readRegisters || effect.writtenRegisters || effect.firstBit < effect.endBit)
          effects_[block.getNumber()].push_back(effect);
    llvm::SmallVector<const llvm::MachineBasicBlock*, 32> blocks(llvm::post_order(&function_));
    for (bool hasChanged = true; hasChanged;) {
      hasChanged = false;
      for (const llvm::MachineBasicBlock* block : blocks) hasChanged |= update(*block, nullptr);
    }
    CallSets calls;
    for (const llvm::MachineBasicBlock& block : function_) update(block, &calls);
    return encode(calls);
  }

private:
  using CallSets = std::vector<std::pair<const llvm::MachineInstr*, llvm::BitVector>>;

  /// Offsets are from the frame pointer. The first function rounds down to a cell, and the second up.
  unsigned bitAt(int offset) const {
    return kFirstCellBit + (std::clamp(offset, lowest_, highest_) - lowest_) / kCellBytes;
  }
  unsigned endBitAt(int offset) const {
    return kFirstCellBit + (std::clamp(offset, lowest_, highest_) - lowest_ + kCellBytes - 1) / kCellBytes;
  }

  std::pair<int, int> extentOf(int object) const {
    llvm::Register base;
    auto start = static_cast<int>(
        function_.getSubtarget().getFrameLowering()->getFrameIndexReference(function_, object, base).getFixed());
    return {start, start + static_cast<int>(function_.getFrameInfo().getObjectSize(object))};
  }

  /// Spill slots and incoming arguments are only ever addressed from the frame pointer.
  bool mayBeReadThroughPointer(int object) const {
    const llvm::MachineFrameInfo& frame = function_.getFrameInfo();
    if (frame.isDeadObjectIndex(object) || frame.isSpillSlotObjectIndex(object)) return false;
    if (frame.isFixedObjectIndex(object)) return !frame.isImmutableObjectIndex(object);
    const llvm::AllocaInst* variable = frame.getObjectAllocation(object);
    return !variable || !variable->hasMetadata(kScratchMetadata);
  }

  Checked<Effect> effectOf(const llvm::MachineInstr& instruction) const {
    Effect effect{.call = instruction.isCall() ? &instruction : nullptr};
    if (instruction.isMetaInstruction() && !instruction.isImplicitDef()) return effect;
    for (const llvm::MachineOperand& operand : instruction.operands()) {
      if (operand.isRegMask() && operand.clobbersPhysReg(registers_.pollSaved[0]))
        effect.writtenRegisters |= ((1 << kPollSavedRegisters) - 1) << kFirstPollSavedBit;
      if (!operand.isReg()) continue;
      if (operand.isDef())
        effect.writtenRegisters |= maskOf(operand.getReg());
      else if (operand.readsReg())
        effect.readRegisters |= maskOf(operand.getReg());
    }
    if (instruction.mayLoad() && target::addressFrom(instruction, registers_.stackPointer))
      return Error{"its frame is read through the stack pointer"};
    std::optional<target::Address> address = target::addressFrom(instruction, registers_.framePointer);
    // Only the objects that are always live are accessed with an index.
    if (!address || address->isIndexed) return effect;
    int offset = address->offset;
    auto [fewest, most] = accessedBytes(instruction);
    effect.readsCells = instruction.mayLoad();
    if (!effect.readsCells)
      effect.firstBit = endBitAt(offset), effect.endBit = bitAt(offset + fewest);
    else if (most >= kCellBytes)
      effect.firstBit = bitAt(offset), effect.endBit = endBitAt(offset + most);
    return effect;
  }

  /// Less than 32 bits of a register cannot be a reference, and writing them leaves the rest.
  uint32_t maskOf(llvm::Register name) const {
    auto [entry, isNew] = masks_.try_emplace(name.id());
    if (!isNew || !name) return entry->second;
    const llvm::TargetRegisterInfo& info = *function_.getSubtarget().getRegisterInfo();
    auto maskAmong = [&](llvm::ArrayRef<llvm::MCRegister> wholes) {
      for (auto [bit, whole] : llvm::enumerate(wholes))
        if (unsigned part = info.getSubRegIndex(whole, name);
            name == whole || (part && info.getSubRegIdxSize(part) >= 8 * kCellBytes))
          return 1 << bit;
      return 0;
    };
    return entry->second = maskAmong(registers_.calleeSaved) | maskAmong(registers_.pollSaved) << kFirstPollSavedBit;
  }

  /// Computes what is live where the block starts, and tells whether that has changed.
  bool update(const llvm::MachineBasicBlock& block, CallSets* calls) {
    llvm::BitVector live = alwaysLive_;
    for (const llvm::MachineBasicBlock* next : block.successors()) live |= liveIn_[next->getNumber()];
    for (const Effect& effect : effects_[block.getNumber()]) {
      if (effect.call) {
        // What follows the call in its block does not run if it throws.
        for (const llvm::MachineBasicBlock* next : block.successors())
          if (next->isEHPad()) live |= liveIn_[next->getNumber()];
      }
      for (unsigned bits = effect.writtenRegisters; bits; bits &= bits - 1) live.reset(std::countr_zero(bits));
      if (effect.call && calls) calls->emplace_back(effect.call, live).second |= alwaysLive_;
      for (unsigned bits = effect.readRegisters; bits; bits &= bits - 1) live.set(std::countr_zero(bits));
      if (effect.firstBit >= effect.endBit) continue;
      if (effect.readsCells)
        live.set(effect.firstBit, effect.endBit);
      else
        live.reset(effect.firstBit, effect.endBit);
    }
    std::swap(live, liveIn_[block.getNumber()]);
    return live != liveIn_[block.getNumber()];
  }

  /// Maps cover only the cells that are live at some call, and calls share equal ones.
  FrameLiveness encode(const CallSets& calls) const {
    llvm::BitVector ever(alwaysLive_.size());
    for (const llvm::BitVector& live : llvm::make_second_range(calls)) ever |= live;
    ever.reset(0, kFirstCellBit);
    unsigned first = ever.any() ? ever.find_first() & ~1 : kFirstCellBit;
    unsigned cellCount = ever.any() ? ever.find_last() + 1 - first : 0;

    FrameLiveness result{
        .firstCell = static_cast<int16_t>(lowest_ / kCellBytes + static_cast<int>(first - kFirstCellBit)),
        .bytesPerMap = static_cast<uint16_t>(LiveMaps::kRegisterBytes + llvm::divideCeil(cellCount, 8))};
    result.maps.assign(result.bytesPerMap, 0);
    llvm::StringMap<uint16_t> indices{{result.maps, FrameLiveness::kEmptyMap}};
    for (const auto& [call, live] : calls) {
      std::string map(result.bytesPerMap, 0);
      for (unsigned bit : live.set_bits()) {
        unsigned place = bit < kFirstCellBit ? bit : kFirstCellBit + bit - first;
        map[place / 8] = static_cast<char>(map[place / 8] | 1 << place % 8);
      }
      auto [entry, isNew] = indices.try_emplace(map, indices.size());
      if (isNew) result.maps += map;
      result.mapOfCall[call] = entry->second;
    }
    return result;
  }

  const llvm::MachineFunction& function_;
  const target::FrameRegisters& registers_;
  int lowest_ = 0, highest_ = 0;
  llvm::BitVector alwaysLive_;
  /// By the block's number. Effects are in reverse order.
  std::vector<std::vector<Effect>> effects_;
  std::vector<llvm::BitVector> liveIn_;
  mutable llvm::SmallDenseMap<unsigned, uint32_t, 64> masks_;
};

} // namespace

Checked<FrameLiveness> FrameLiveness::of(const llvm::MachineFunction& function,
                                         const target::FrameRegisters& registers) {
  return Analysis(function, registers).run();
}

} // namespace jaot::codegen
