// Initialising classes in a build, where no program could tell that from their first use. See docs/initialisers.md.
#pragma once

#include "runtime/model/Class.h"

namespace jaot::early {

/// Runs those initialisers among the methods that qualify, and those that they need, while the build's budget lasts. It
/// records each verdict in `earlyVerdicts`, and leaves no exception pending.
void initialize(std::span<Method* const> methods);

} // namespace jaot::early
