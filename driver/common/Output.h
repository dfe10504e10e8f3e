#pragma once

#include "frontend/support/Support.h"

#include <sys/types.h>

namespace jaot {

/// Whether `writeAtomically` could write this path, so that long work need not be done in vain.
Checked<> checkWritable(const std::string& path);

/// Replaces a file with what `write` writes to the descriptor that it is given, or leaves it as it was. `write`
/// returns false, with errno set, on failure.
Checked<> writeAtomically(const std::string& path, mode_t permissions, FunctionRef<bool(int)> write);
/// The same for a file of data.
Checked<> writeText(const std::string& path, std::string_view text);

} // namespace jaot
