#pragma once

#include "driver/build/Compilation.h"

namespace jaot {

/// For the report: every loaded method, by package and class, with its size and the reason for its tier.
std::string methodChart(const Compilation& compiled);

} // namespace jaot
