#pragma once

#include "frontend/support/Support.h"

#include <cctype>
#include <charconv>
#include <optional>
#include <vector>

namespace jaot {

using Words = std::vector<std::string>;

/// The parts between separators, empty ones too.
inline Words splitAt(std::string_view text, char separator) {
  Words parts;
  for (size_t end; (end = text.find(separator)) != text.npos; text.remove_prefix(end + 1))
    parts.emplace_back(text.substr(0, end));
  parts.emplace_back(text);
  return parts;
}

/// Splits at white space, and drops the quotes that protect some. Nothing if one of those is not closed.
std::optional<Words> splitOutsideQuotes(std::string_view text);

inline std::string joinWith(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text += &part == parts.data() ? part : concat(separator, part);
  return text;
}

/// As sprintf.
[[gnu::format(printf, 1, 2)]] std::string formatted(const char* format, ...);

/// With its control characters escaped, but for newlines.
std::string printable(std::string_view text);
/// The same with newlines escaped too.
inline std::string printableLine(std::string_view text) { return joinWith(splitAt(printable(text), '\n'), "^J"); }

/// Quoted, so that a shell takes it as one word of plain text.
inline std::string shellWord(std::string_view text) {
  return concat('\'', joinWith(splitAt(text, '\''), "'\\''"), '\'');
}

/// Escapes each byte that is neither an ASCII letter or digit nor among the `plain` ones.
inline std::string percentEncoded(std::string_view text, std::string_view plain = ".-_~") {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string encoded;
  for (char letter : text) {
    auto byte = static_cast<uint8_t>(letter);
    bool isPlain = (byte < 0x80 && std::isalnum(byte)) || plain.find(letter) != plain.npos;
    encoded += isPlain ? concat(letter) : concat('%', kDigits[byte / 16], kDigits[byte % 16]);
  }
  return encoded;
}

/// False unless all of the text is a number that fits.
template <class Number> bool parseNumber(std::string_view text, Number& number) {
  auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end();
}

/// The same for a count of bytes, which may end in k, m, g or t.
bool parseSize(std::string_view text, size_t& bytes);

inline std::string_view textOf(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline Bytes bytesOf(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }

} // namespace jaot
