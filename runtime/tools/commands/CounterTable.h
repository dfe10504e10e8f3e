#pragma once

#include "frontend/support/Text.h"

namespace jaot::counters {

/// The counters as they are now, in version 2.0 of HotSpot's format and under its names. Each keeps its place from one
/// call to the next.
std::vector<uint8_t> currentTable();

} // namespace jaot::counters
