#pragma once

#include "frontend/support/Support.h"

namespace jaot {

/// XXH3, which is the same in every build and on every machine, and so can identify what is stored.
uint64_t contentHash(std::string_view text);
uint64_t contentHash(Bytes bytes);

} // namespace jaot
