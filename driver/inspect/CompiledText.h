// The compiler's listings and reports as text for a person.
#pragma once

#include "driver/inspect/Input.h"
#include "runtime/code/Inspector.h"

namespace jaot {

/// Adds the source's text, where it is at hand, to the comments that name its lines.
std::string listingText(const Input& input, const Listing& listing);
/// The function as translated, then the difference that each pass made.
std::string changesText(const Method& method, const MethodReport& report);
std::string remarksText(const Method& method, std::span<const Remark> remarks);

} // namespace jaot
