// The encodings are those of Intel's manual, volume 2: chapter 2 and appendix A.
#include "runtime/arch/Detour.h"

#include "frontend/support/Support.h"
#include "runtime/arch/Platform.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <sys/mman.h>
#include <ucontext.h>

namespace jaot::processor {
namespace {

bool isOneOf(uint8_t byte, std::initializer_list<uint8_t> bytes) { return std::ranges::count(bytes, byte); }

/// An instruction, as far as its opcode.
struct Head {
  /// 0 for opcodes of one byte; 1, 2 and 3 for those after 0F, 0F 38 and 0F 3A.
  unsigned map = 0;
  uint8_t opcode = 0;
  bool hasShortOperand = false, repeats = false;
  const uint8_t* end = nullptr;

  bool hasAbsoluteAddress() const { return map == 0 && opcode >= 0xa0 && opcode <= 0xa3; }
  bool movesString() const { return map == 0 && isOneOf(opcode, {0xa4, 0xa5, 0xaa, 0xab}); }
  bool gathersOrScatters() const { return map == 2 && isOneOf(opcode & ~3, {0x90, 0xa0}); }
  /// The middle of the ModRM byte: a register, or more of the opcode.
  unsigned extension() const { return *end >> 3 & 7; }

  /// An address in another segment or of 32 bits, a jump, and APX's forms of old instructions are not understood.
  bool isUnderstood() const {
    if (map != 0) return map != 4;
    return !isOneOf(opcode, {0x64, 0x65, 0x67, 0xd5, 0xa6, 0xa7, 0xac, 0xad, 0xae, 0xaf, 0xd7}) &&
           (opcode != 0xff || extension() < 2 || extension() > 5);
  }

  size_t immediateBytes() const {
    if (map == 1) return isOneOf(opcode, {0x70, 0x71, 0x72, 0x73, 0xa4, 0xac, 0xba, 0xc2, 0xc4, 0xc6});
    if (map != 0) return map == 3;
    bool isTest = extension() < 2;
    if (isOneOf(opcode, {0x69, 0x81, 0xc7}) || (opcode == 0xf7 && isTest)) return hasShortOperand ? 2 : 4;
    return isOneOf(opcode, {0x6b, 0x80, 0x83, 0xc0, 0xc1, 0xc6}) || (opcode == 0xf6 && isTest);
  }
};

Head headOf(const uint8_t* at) {
  Head head;
  for (; isOneOf(*at, {0x26, 0x2e, 0x36, 0x3e, 0x66, 0xf0, 0xf2, 0xf3}); ++at) {
    head.hasShortOperand |= *at == 0x66;
    head.repeats |= *at == 0xf3;
  }
  // A REX prefix, whose W bit overrides the size.
  if (*at >> 4 == 4) head.hasShortOperand &= !(*at++ & 8);
  auto enterMap = [&](unsigned map, size_t bytes) { head.map = map, at += bytes; };
  if (*at == 0xc5) // VEX
    enterMap(1, 2);
  else if (*at == 0xc4)
    enterMap(at[1] & 0x1f, 3);
  else if (*at == 0x62) // EVEX
    enterMap(at[1] & 7, 4);
  else if (*at == 0x0f && (at[1] == 0x38 || at[1] == 0x3a))
    enterMap(at[1] == 0x38 ? 2 : 3, 2);
  else if (*at == 0x0f)
    enterMap(1, 1);
  head.opcode = *at;
  head.end = at + 1;
  return head;
}

/// The bytes of the ModRM byte here, with its SIB byte and its displacement.
size_t addressBytes(const uint8_t* at) {
  unsigned mode = *at >> 6;
  bool hasSib = (*at & 7) == 4, hasNoBase = (at[hasSib] & 7) == 5;
  return 1 + hasSib + (mode == 1 ? 1 : mode == 2 || hasNoBase ? 4 : 0);
}

using Copy = std::array<uint8_t, 64>;

/// The instruction at `start` as it must be at `place` to reach `operand`, and then a jump to the next one.
Copy copyOf(const uint8_t* start, const Head& head, const Copy* place, const uint8_t* operand) {
  Copy copy{};
  uint8_t* out = std::copy(start, head.end, copy.data());
  auto put = [&](auto value) { out = static_cast<uint8_t*>(mempcpy(out, &value, sizeof value)); };
  const uint8_t* next = head.end;
  if (head.hasAbsoluteAddress()) {
    put(reinterpret_cast<uintptr_t>(operand));
    next += sizeof(uintptr_t);
  } else {
    constexpr unsigned kRelativeToNext = 5;
    size_t immediate = head.immediateBytes();
    put(static_cast<uint8_t>(head.extension() << 3 | kRelativeToNext));
    put(static_cast<int32_t>(operand - (place->data() + (out - copy.data()) + sizeof(int32_t) + immediate)));
    next += addressBytes(head.end) + immediate;
    out = std::copy(next - immediate, next, out);
  }
  put(std::array<uint8_t, 6>{0xff, 0x25}); // jmp *0(%rip)
  put(reinterpret_cast<uintptr_t>(next));
  return copy;
}

} // namespace

struct Detour::Pages {
  /// A loop faults at the same few instructions again and again.
  Copy copies[kPageSize / sizeof(Copy)];
  /// As wide as the widest vector.
  std::array<uint8_t, 64> operand;
};

bool Detour::take(void* signalContext) {
  greg_t* registers = static_cast<ucontext_t*>(signalContext)->uc_mcontext.gregs;
  auto goTo = [&](const void* code) { return registers[REG_RIP] = reinterpret_cast<greg_t>(code), true; };
  const auto* start = reinterpret_cast<const uint8_t*>(registers[REG_RIP]);
  Head head = headOf(start);
  if (!head.isUnderstood()) return false;
  // These have no one address to replace. What they leave is as good a value as any.
  if (head.gathersOrScatters()) return goTo(head.end + addressBytes(head.end));
  if (head.movesString()) {
    if (head.repeats) registers[REG_RCX] = 0;
    return goTo(head.end);
  }

  if (!pages_) {
    void* memory = mmap(nullptr, sizeof(Pages), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return false;
    pages_ = static_cast<Pages*>(memory);
  }
  pages_->operand = {};
  Copy& place = pages_->copies[reinterpret_cast<uintptr_t>(start) % std::size(pages_->copies)];
  if (Copy copy = copyOf(start, head, &place, pages_->operand.data()); copy != place) {
    if (mprotect(pages_, kPageSize, PROT_READ | PROT_WRITE) != 0) return false;
    place = copy;
    if (mprotect(pages_, kPageSize, PROT_READ | PROT_EXEC) != 0) return false;
  }
  return goTo(&place);
}

void Detour::release() {
  if (pages_) munmap(std::exchange(pages_, nullptr), sizeof(Pages));
}

} // namespace jaot::processor
