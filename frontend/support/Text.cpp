#include "frontend/support/Text.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace jaot {

std::string formatted(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char* text = nullptr;
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0) fatal("the system has no memory for text");
  std::string copy(text, length);
  std::free(text);
  return copy;
}

std::string printable(std::string_view text) {
  std::string shown;
  for (char letter : text) {
    bool isControl = (letter >= 0 && letter < ' ' && letter != '\n') || letter == '\x7f';
    shown += isControl ? concat('^', static_cast<char>(letter ^ 0x40)) : concat(letter);
  }
  return shown;
}

std::optional<Words> splitOutsideQuotes(std::string_view text) {
  Words words;
  bool inWord = false;
  char quote = 0;
  for (char letter : text) {
    if (!quote && std::string_view(" \t\r\n\f").find(letter) != text.npos) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true)) words.emplace_back();
    if (letter == quote)
      quote = 0;
    else if (!quote && (letter == '"' || letter == '\''))
      quote = letter;
    else
      words.back() += letter;
  }
  if (quote) return std::nullopt;
  return words;
}

bool parseSize(std::string_view text, size_t& bytes) {
  size_t unit = text.empty() ? text.npos : std::string_view("kKmMgGtT").find(text.back());
  size_t scale = unit == text.npos ? 1 : size_t{1024} << (unit / 2 * 10);
  size_t count = 0;
  return parseNumber(text.substr(0, text.size() - (scale > 1)), count) && !__builtin_mul_overflow(count, scale, &bytes);
}

} // namespace jaot
