#pragma once

#include <cstdint>
#include <cstring>
#include <elf.h>
#include <span>
#include <string_view>

/// Compilers have called __tls_get_addr with a misaligned stack.
#define TLS_GET_ADDR_ATTRIBUTES [[gnu::force_align_arg_pointer]]

namespace jaot::processor {

inline size_t prologueBytes(std::string_view code) {
  constexpr std::string_view kPrologue = "\x55\x48\x89\xe5"; // push %rbp; mov %rsp, %rbp
  return code.starts_with(kPrologue) ? kPrologue.size() : 0;
}

inline void rebaseCalls(std::span<uint8_t> code, int sign) {
  constexpr uint8_t kCall = 0xe8;
  // Only distances that fit in fewer bits change, and wrap within those, so that the reverse finds the same ones.
  constexpr unsigned kSpareBits = 5;
  auto wrap = [](uint32_t value) { return static_cast<int32_t>(value << kSpareBits) >> kSpareBits; };
  for (uint8_t *at = code.data(), *end = at + code.size();
       (at = static_cast<uint8_t*>(std::memchr(at, kCall, end - at)));) {
    int32_t distance = 0;
    if (static_cast<size_t>(end - ++at) < sizeof distance) return;
    std::memcpy(&distance, at, sizeof distance);
    if (wrap(distance) == distance) distance = wrap(distance + sign * (at - code.data()));
    std::memcpy(at, &distance, sizeof distance);
    at += sizeof distance;
  }
}

inline constexpr uint32_t kRelocateNothing = R_X86_64_NONE, kRelocateToBase = R_X86_64_RELATIVE;

inline bool relocatesToSymbol(uint32_t type) {
  return type == R_X86_64_64 || type == R_X86_64_GLOB_DAT || type == R_X86_64_JUMP_SLOT;
}

inline constexpr uint32_t kRelocateToTlsModule = R_X86_64_DTPMOD64, kRelocateToTlsOffset = R_X86_64_DTPOFF64,
                          kRelocateToThreadOffset = R_X86_64_TPOFF64;

} // namespace jaot::processor
