// How a profile tells whether a method still has the bytecode that was counted.
#pragma once

#include "frontend/bytecode/Instruction.h"

namespace jaot {

/// 32-bit FNV-1a. It is part of the profiles' formats, so it cannot be the library's hash, which may change.
struct Fingerprint {
  uint32_t value = 2166136261;
  void add(std::string_view bytes) {
    for (char byte : bytes) value = (value ^ static_cast<uint8_t>(byte)) * 16777619;
  }
};

/// Operands are left out, since a change elsewhere in the class renumbers the constant pool.
inline uint32_t shapeOf(const Code& code) {
  Fingerprint shape;
  forEachInstruction(code, [&](const Instruction& instruction) { shape.add(instruction.info().mnemonic); });
  return shape.value;
}

} // namespace jaot
