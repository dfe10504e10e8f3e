#pragma once

#include "frontend/support/Support.h"

namespace jaot {

/// Does `work` in a fork that dies with this process, and whose exit code is the result of `work`. Gives the status
/// from waitpid. A process starts only one VM, so this is the way to another. This process does `meanwhile` before it
/// waits.
Checked<int> runInChild(FunctionRef<int()> work, FunctionRef<void()> meanwhile = [] {});

/// The same for work that answers with text or an error, which it passes to `answer`. Its own result is the exit code.
using Answer = FunctionRef<void(Checked<std::string>)>;
Checked<std::string> askChild(FunctionRef<int(Answer)> work);

} // namespace jaot
