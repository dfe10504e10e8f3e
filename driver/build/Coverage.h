#pragma once

#include "driver/setup/Program.h"

namespace jaot {

/// Says so, and what to do, if much of the program is likely to be left to the JIT.
void adviseOnCoverage(const Program& program, size_t preparedCount);

} // namespace jaot
