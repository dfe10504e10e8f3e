#include "runtime/base/Utf8.h"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace jaot {

/// Modified UTF-8 differs from the standard's only in forms that this accepts too: two bytes for a zero, and
/// three for each surrogate.
std::u16string decodeUtf8(std::string_view text) {
  constexpr char16_t kReplacementCharacter = 0xfffd;
  std::u16string units;
  units.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    auto lead = static_cast<uint8_t>(text[at++]);
    int length = std::countl_one(lead), missing = std::max(length - 1, 0);
    uint32_t code = lead & (0x7f >> length);
    for (; missing && at < text.size() && (text[at] & 0xc0) == 0x80; --missing) code = code << 6 | (text[at++] & 0x3f);
    if (missing || length == 1 || length > 4 || code > 0x10ffff) {
      units += kReplacementCharacter;
    } else if (code > 0xffff) {
      units += static_cast<char16_t>(0xd800 + ((code - 0x10000) >> 10));
      units += static_cast<char16_t>(0xdc00 + (code & 0x3ff));
    } else {
      units += static_cast<char16_t>(code);
    }
  }
  return units;
}

} // namespace jaot
