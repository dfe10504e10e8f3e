#pragma once

#include "frontend/support/Support.h"

namespace jaot {

/// For javac's ct.sym, whose folders hold the JDK's classes as each earlier release had them. Gives a zip with the same
/// entries, not compressed and with the versions of a class side by side, which packs to a quarter of the size.
Checked<std::string> withEntriesStored(Bytes zip);

} // namespace jaot
