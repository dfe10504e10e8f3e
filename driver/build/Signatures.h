#pragma once

#include "driver/setup/Jdk.h"
#include "driver/setup/Program.h"

namespace jaot {

/// Has the JDK verify each signed jar, in a child process, and sets `isVouchedFor` where no class could be refused.
Checked<> checkSignatures(const Jdk& jdk, Program& program);

} // namespace jaot
