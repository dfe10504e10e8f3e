#include "runtime/arch/CallGate.h"

#include <cstring>

namespace jaot::processor {
namespace {

struct [[gnu::packed]] Gate {
  /// jmp *entry(%r10)
  uint8_t jump[3] = {0x41, 0xff, 0x62}, entryOffset = 0;
  uint8_t padding[3] = {0xcc, 0xcc, 0xcc};
  /// Calls come here: cmpb $0, flag(%rip)
  uint8_t compare[2] = {0x80, 0x3d};
  int32_t flag = 0;
  uint8_t zero = 0;
  /// jne jump
  uint8_t branch = 0x75;
  int8_t back = -static_cast<int8_t>(kGateBytes);
};
static_assert(sizeof(Gate) == kGateBytes);

/// call *word(%rip), and a direct call with a prefix that means nothing to it. Linkers make the same change.
constexpr uint8_t kCallThroughWord[] = {0xff, 0x15}, kPaddedCall[] = {0x67, 0xe8};

void writeCall(char* writable, uintptr_t operand, const uint8_t (&opcode)[2], uintptr_t target) {
  auto distance = static_cast<int32_t>(target - (operand + sizeof(int32_t)));
  std::memcpy(writable - sizeof opcode, opcode, sizeof opcode);
  std::memcpy(writable, &distance, sizeof distance);
}

} // namespace

void writeGate(char* writable, uintptr_t gate, const bool* flag, size_t entryOffset) {
  Gate code{.entryOffset = static_cast<uint8_t>(entryOffset),
            .flag = static_cast<int32_t>(reinterpret_cast<uintptr_t>(flag) - (gate + offsetof(Gate, branch)))};
  std::memcpy(writable, &code, sizeof code);
}

uintptr_t wordCalledThrough(uintptr_t operand) {
  const auto* bytes = reinterpret_cast<const char*>(operand);
  if (std::memcmp(bytes - sizeof kCallThroughWord, kCallThroughWord, sizeof kCallThroughWord) != 0) return 0;
  int32_t distance = 0;
  std::memcpy(&distance, bytes, sizeof distance);
  return operand + sizeof distance + distance;
}

void callGateDirectly(char* writable, uintptr_t operand, uintptr_t gate) {
  writeCall(writable, operand, kPaddedCall, gate + offsetof(Gate, compare));
}

void callThroughWord(char* writable, uintptr_t operand, uintptr_t word) {
  writeCall(writable, operand, kCallThroughWord, word);
}

} // namespace jaot::processor
