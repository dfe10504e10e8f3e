// The options that set the numbers of the tiering policy.
#pragma once

#include "frontend/support/Support.h"
#include "runtime/base/TieringSettings.h"

namespace jaot {

/// -XX:Tiering's NAME=VALUE pairs, which have commas between them.
Checked<> applyTieringPairs(std::string_view pairs, TieringSettings& settings);

/// -XX:CompileThreshold: a method gets baseline code after about so many interpreted calls.
void setCompileThreshold(size_t calls, TieringSettings& settings);

} // namespace jaot
