#include "runtime/frames/StackRoots.h"

#include "runtime/frames/Frames.h"

#include <bit>

namespace jaot {
namespace {

using processor::pollRegistersOf;

class StackScan {
public:
  StackScan(const StoppedStack& stack, StackVisitor& visitor)
      : stack_(stack), visitor_(visitor), runtimeTop_(stack.top) {}

  void run() {
    for (const FrameRecord* record = stack_.topFrame; record; record = locate(record)->caller) scanRecord(record);
    endRuntimeFrames(stack_.base);
  }

private:
  template <class T> const T* locate(const T* address) const {
    return reinterpret_cast<const T*>(reinterpret_cast<const char*>(address) + stack_.displacement);
  }

  void scanRecord(const FrameRecord* address) {
    const FrameRecord* record = locate(address);
    switch (record->kind) {
    case FrameRecord::Kind::Entry:
      if (!runtimeTop_) runtimeTop_ = address;
      break;
    case FrameRecord::Kind::Interpreter: endRuntimeFrames(address); break;
    case FrameRecord::Kind::Interpreted: scanInterpreted(*static_cast<const InterpretedFrame*>(record)); break;
    case FrameRecord::Kind::Native: scanNative(*static_cast<const NativeFrame*>(record)); break;
    case FrameRecord::Kind::Exit:
      endRuntimeFrames(record->isPoll ? pollRegistersOf(address) : static_cast<const void*>(address));
      scanCompiled(*static_cast<const ExitFrame*>(record));
      break;
    }
  }

  void endRuntimeFrames(const void* base) {
    if (!runtimeTop_) return;
    uintptr_t top = alignUp(reinterpret_cast<uintptr_t>(std::exchange(runtimeTop_, nullptr)), sizeof(uint64_t));
    visitor_.visitWords({locate(reinterpret_cast<const uint64_t*>(top)), locate(static_cast<const uint64_t*>(base))});
  }

  void scanInterpreted(const InterpretedFrame& frame) {
    visitor_.visitMethod(frame.method);
    visitor_.visitInterpreted(const_cast<InterpretedFrame&>(frame), const_cast<Slot*>(locate(frame.locals)));
    visitor_.visitCell(frame.lock.bits);
    for (Slot local : std::span(locate(frame.locals), frame.body->code.maxLocals)) visitor_.visitCell(local.bits);
    const auto* bottom = reinterpret_cast<const Slot*>(&frame + 1);
    for (const Slot* operand = locate(frame.sp); operand > bottom; --operand) visitor_.visitCell(operand->bits);
  }

  void scanNative(const NativeFrame& frame) {
    if (frame.stackPointer) endRuntimeFrames(frame.stackPointer);
    visitor_.visitMethod(frame.method);
    visitor_.visitCell(Ref(frame.lock).bits);
    if (!frame.arguments) return;
    const Slot* argument = locate(frame.arguments);
    for (BasicType type : frame.method->argumentTypes) {
      if (type == BasicType::Reference) visitor_.visitCell(argument->bits);
      argument += slotCount(type);
    }
  }

  void scanCompiled(const ExitFrame& exit) {
    CalleeSavedRegisters registers = exit.registers;
    unsigned skipped = exit.replacedFrames;
    for (const FrameLink* link = &exit.link; isCompiledCode(link->returnAddress);) {
      auto [code, site] = findReturnSite(link->returnAddress);
      if (link == &exit.link && exit.replacedFrames && exit.replacedFrames == code->inlineDepthAt(site))
        visitor_.visitExitedCode(code);
      else
        visitor_.visitCode(code);
      link = locate(link->callerLink);
      visitor_.visitCompiled({code, site}, std::exchange(skipped, 0), link);
      Bytes map = code->liveMaps[site.liveMap];
      auto [calleeSaved, pollSaved] = *reinterpret_cast<const LiveMaps::Registers*>(map.data());
      for (unsigned live = calleeSaved; live; live &= live - 1) scanLive(registers[std::countr_zero(live)]);
      for (unsigned live = pollSaved; live; live &= live - 1) scanLive(pollRegistersOf(&exit)[std::countr_zero(live)]);
      scanCells(reinterpret_cast<const LiveMaps::Cell*>(link) + code->liveMaps.firstCell,
                map.subspan(LiveMaps::kRegisterBytes));
      registers.restore(code->savedRegisters, link);
    }
  }

  void scanCells(const LiveMaps::Cell* cells, Bytes map) {
    constexpr unsigned kBothHalves = 3, kCellsPerByte = 8;
    for (unsigned live : map) {
      for (const LiveMaps::Cell* word = cells; live; live >>= 2, word += 2) {
        if ((live & kBothHalves) == kBothHalves)
          scanLive(*reinterpret_cast<const uint64_t*>(word));
        else if (live & kBothHalves)
          scanLive(word[live >> 1 & 1]);
      }
      cells += kCellsPerByte;
    }
  }

  void scanLive(LiveMaps::Cell cell) {
    visitor_.visitCell(cell);
    visitor_.visitMetadata(cell);
  }

  void scanLive(uint64_t word) {
    visitor_.visitWords({&word, 1});
    visitor_.visitMetadata(word);
    visitor_.visitMetadata(word >> 32);
  }

  const StoppedStack& stack_;
  StackVisitor& visitor_;
  /// The newest address of the runtime's frames that the scan is in, or null.
  const void* runtimeTop_;
};

} // namespace

void scanStack(const StoppedStack& stack, StackVisitor& visitor) { StackScan(stack, visitor).run(); }

} // namespace jaot
