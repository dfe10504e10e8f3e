// What the bytecode, types and cfg stages have in common.
#pragma once

#include "driver/inspect/FrontendStages.h"
#include "frontend/analysis/FrameAnalysis.h"

namespace jaot {

/// Null for empty text.
Json optionalText(std::string_view text);
/// Null for a handler that catches everything.
Json catchTypeJson(const ConstantPool& pool, uint16_t catchType);
Json instructionJson(const Method& method, const Instruction& instruction);

/// Links the method's class, and analyses the method as the compiler does.
Checked<FrameAnalysis> analyse(const Method& method);

/// "  12: iload 4", in columns that are the same for all instructions.
std::string instructionColumns(const Json& instruction, bool mayColour);
/// A comment to end a line with, or nothing.
std::string trailingComment(const Json& instruction);

} // namespace jaot
