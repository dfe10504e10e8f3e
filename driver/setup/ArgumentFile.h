#pragma once

#include "frontend/support/Text.h"

namespace jaot {

/// The arguments in an @file, in the syntax that `java` documents.
Checked<Words> readArgumentFile(const std::string& path);

} // namespace jaot
