#pragma once

#include "frontend/support/Support.h"

namespace jaot {

/// Does `work` in a fork that dies with this process, and whose exit code is the result of `work`. Gives the status
/// from waitpid. A process starts only one VM, so this is the way to another.
Checked<int> runInChild(FunctionRef<int()> work);

} // namespace jaot
