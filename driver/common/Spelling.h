#pragma once

#include "frontend/support/Text.h"

namespace jaot {

/// "; did you mean NAME?" if one of the names is close to what was typed, and else nothing.
std::string suggestionFor(std::string_view typed, const Words& names);

} // namespace jaot
