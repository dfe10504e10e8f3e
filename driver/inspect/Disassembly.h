// Instructions and constants as text that is safe to print. Their class need not verify.
#pragma once

#include "frontend/bytecode/Instruction.h"

namespace jaot {

struct Method;

bool usesConstant(const Instruction& instruction);
/// "Methodref", as the specification names the tag.
std::string_view constantTagName(ConstantTag tag);
/// "java.util.BitSet.clear(I)V", or a literal.
std::string constantText(const ConstantPool& pool, unsigned index);

/// "#7", "2, 1" or nothing.
std::string operandText(const Instruction& instruction);
/// What the operands stand for: a constant with its tag, or a local's name.
std::string operandMeaning(const Method& method, const Instruction& instruction);
/// The mnemonic and both of those.
std::string instructionText(const Method& method, const Instruction& instruction);

/// "public", "static" and so on.
std::vector<std::string> methodFlagNames(uint16_t access);

} // namespace jaot
