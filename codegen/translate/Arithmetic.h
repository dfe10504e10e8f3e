// The instructions that compute with numbers.
#pragma once

#include "codegen/translate/Emitter.h"
#include "frontend/bytecode/Instruction.h"

namespace jaot::codegen {

/// iadd to lxor, but for the negations.
Value* binaryOperation(Emitter& emitter, Opcode opcode, Value* left, Value* right);
/// The negations, and i2l to i2s.
Value* unaryOperation(Emitter& emitter, Opcode opcode, Value* operand);
/// lcmp to dcmpg.
Value* threeWayComparison(Emitter& emitter, Opcode opcode, Value* left, Value* right);
/// Whether the result of that comparison would stand in this signed relation to 0.
Value* comparisonHolds(Emitter& emitter, Opcode opcode, llvm::CmpInst::Predicate relation, Value* left, Value* right);

} // namespace jaot::codegen
