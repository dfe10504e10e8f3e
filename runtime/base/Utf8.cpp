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

std::string standardUtf8(std::string_view text) {
  constexpr uint8_t kZeroLead = 0xc0, kSurrogateLead = 0xed, kFirstSurrogate = 0xa0;
  constexpr size_t kSurrogateBytes = 3;
  std::string standard;
  for (size_t at = 0; at < text.size(); ++at) {
    auto lead = static_cast<uint8_t>(text[at]);
    if (lead == kZeroLead) {
      standard += '\0';
      ++at;
    } else if (lead != kSurrogateLead || at + 1 == text.size() ||
               static_cast<uint8_t>(text[at + 1]) < kFirstSurrogate) {
      standard += text[at];
    } else if (std::u16string pair = decodeUtf8(text.substr(at, 2 * kSurrogateBytes));
               pair.size() == 2 && pair[0] >> 10 == 0xd800 >> 10 && pair[1] >> 10 == 0xdc00 >> 10) {
      uint32_t code = 0x10000 + ((pair[0] & 0x3ff) << 10 | (pair[1] & 0x3ff));
      standard += static_cast<char>(0xf0 | code >> 18);
      for (int shift : {12, 6, 0}) standard += static_cast<char>(0x80 | (code >> shift & 0x3f));
      at += 2 * kSurrogateBytes - 1;
    } else {
      standard += '?';
      at += kSurrogateBytes - 1;
    }
  }
  return standard;
}

} // namespace jaot
