#pragma once

#include "frontend/support/Support.h"

namespace jaot {

/// A new folder that is removed once this process and its forks have ended, however they end.
Checked<std::string> makeScratchFolder();

} // namespace jaot
