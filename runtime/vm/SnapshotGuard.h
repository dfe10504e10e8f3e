// A snapshot keeps whatever the library computed from the properties that it read. So the reads are recorded, and a
// process that sets one of those properties, and has no fix-up for it, boots cold.
#pragma once

#include "runtime/model/Class.h"

namespace jaot {

/// The recorded properties that have no fix-up, each between newlines. Fails if one differs from process to process.
Checked<std::string> capturedProperties();

/// Whether a snapshot that captured these can serve `vmOptions`.
bool servesOptions(std::string_view captured);

} // namespace jaot
