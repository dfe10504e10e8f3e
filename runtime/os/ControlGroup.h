// The limits that the process's control groups set, of version 1 or 2: the tightest of its own group's and its
// ancestors'. There are none with -XX:-UseContainerSupport.
#pragma once

#include <cstddef>

namespace jaot::controlGroup {

/// SIZE_MAX for none.
size_t memoryLimit();
/// How many processors' time the process may use, rounded up. UINT_MAX for no limit.
unsigned processorQuota();

} // namespace jaot::controlGroup
