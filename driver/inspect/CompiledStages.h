// The stages of `jaot ir` that the compiler makes.
#pragma once

#include "driver/inspect/Input.h"
#include "runtime/code/Inspector.h"

namespace jaot {

std::optional<IrStage> compiledStageNamed(std::string_view name);

/// Within `withInspectionVm`: prints the methods at this stage, as the command line asks.
Checked<> printCompiledStage(const CommandLine& line, const Input& input, IrStage stage,
                             std::span<Method* const> methods);
/// The same for the baseline code that the JIT would give them, with its counters.
Checked<> printBaselineStage(const CommandLine& line, const Input& input, std::span<Method* const> methods);

/// The code that the baseline compiler makes of a linked method, with its counters.
Checked<Listing> baselineListing(Method* method);

} // namespace jaot
