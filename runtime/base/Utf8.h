#pragma once

#include <string>

namespace jaot {

/// Takes modified and standard UTF-8. What is malformed becomes U+FFFD.
std::u16string decodeUtf8(std::string_view text);
/// From modified UTF-8. A lone surrogate becomes a question mark.
std::string standardUtf8(std::string_view text);

} // namespace jaot
