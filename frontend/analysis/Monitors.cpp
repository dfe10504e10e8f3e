#include "frontend/analysis/Monitors.h"

#include <algorithm>
#include <cstring>
#include <map>

namespace jaot {
namespace {

/// By the offset of each monitorenter.
std::map<unsigned, MonitorEntry> entriesIn(const Code& code) {
  std::map<unsigned, MonitorEntry> entries;
  std::array<Instruction, 3> before;
  forEachInstruction(code, [&](const Instruction& instruction) {
    if (instruction.opcode == Opcode::monitorenter) {
      auto [source, copy, store] = before;
      bool isBlock = copy.opcode == Opcode::dup && store.generalOpcode() == Opcode::astore;
      entries[instruction.bci] = isBlock ? MonitorEntry{store.index, source} : MonitorEntry{};
    }
    before = {before[1], before[2], instruction};
  });
  return entries;
}

} // namespace

std::vector<MonitorEntry> monitorsHeldAt(const Code& code, unsigned bci) {
  if (!std::memchr(code.bytecode, static_cast<int>(Opcode::monitorenter), code.length)) return {};
  // For each instruction that has been reached, the innermost monitorenter in force. Its own is then the next outer
  // one.
  constexpr int kUnreached = -2, kNone = -1;
  std::vector<int> innermost(code.length, kUnreached);
  std::vector<unsigned> work;
  auto reach = [&](unsigned target, int held) {
    if (target >= code.length || innermost[target] != kUnreached) return;
    innermost[target] = held;
    work.push_back(target);
  };
  for (reach(0, kNone); !work.empty() && innermost[bci] == kUnreached;) {
    Instruction instruction = decode(code, work.back());
    work.pop_back();
    int held = innermost[instruction.bci];
    for (unsigned index = 0; index < code.handlerCount && instruction.is(OpcodeInfo::kCanThrow); ++index) {
      ExceptionHandler handler = code.handler(index);
      if (instruction.bci < handler.start || instruction.bci >= handler.end) continue;
      reach(handler.handler, held);
      if (!handler.catchType) break;
    }
    if (instruction.opcode == Opcode::monitorenter) held = static_cast<int>(instruction.bci);
    if (instruction.opcode == Opcode::monitorexit && held != kNone) held = innermost[held];
    instruction.forEachTarget([&](unsigned target) { reach(target, held); });
    if (!instruction.is(OpcodeInfo::kNoFallThrough) || instruction.generalOpcode() == Opcode::jsr)
      reach(instruction.next(), held);
  }
  std::map<unsigned, MonitorEntry> entries = entriesIn(code);
  std::vector<MonitorEntry> held;
  for (int at = innermost[bci]; at >= 0; at = innermost[at]) held.push_back(entries[at]);
  std::ranges::reverse(held);
  return held;
}

} // namespace jaot
