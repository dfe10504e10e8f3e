// The licence notices of other people's software, which go wherever it does.
#pragma once

#include "driver/setup/Jdk.h"

namespace jaot {

Checked<std::string> noticesOfJaot();
Checked<std::string> noticesOfExecutable(const Jdk& jdk, bool withJit);

} // namespace jaot
