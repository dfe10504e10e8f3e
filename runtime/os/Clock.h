// The clocks of java.lang.System. While a snapshot is made they move only when they are read, so that it is
// reproducible and timed loops still end.
#pragma once

#include <cstdint>

namespace jaot::javaClock {

int64_t currentTimeMillis();
int64_t nanoTime();

} // namespace jaot::javaClock
