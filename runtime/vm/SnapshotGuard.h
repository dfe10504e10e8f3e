// A snapshot keeps whatever the library computed from the properties that it read. So the reads are recorded, and a
// process that sets one of those properties, and has no fix-up for it, boots cold.
#pragma once

#include "runtime/model/Class.h"

namespace jaot {

/// For a VM that boots in order to be saved: only a process with the same module options may restore it.
void recordBootOptions();

/// A hash of those options, and the recorded properties that have no fix-up, each before a newline. Fails if one
/// differs from process to process.
Checked<std::string> capturedProperties();

/// Whether a snapshot that captured these can serve `vmOptions`.
bool servesOptions(std::string_view captured);

} // namespace jaot
