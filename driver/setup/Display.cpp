#include "driver/setup/Display.h"

#include "driver/common/Messages.h"
#include "runtime/base/Utf8.h"
#include "runtime/memory/Layout.h"

#include <cstdio>
#include <locale>
#include <unistd.h>

namespace jaot {
namespace {

/// Whether a terminal or browser would act on the character, or UTF-8 cannot hold it.
bool needsEscape(char32_t code) {
  auto isIn = [&](char32_t first, char32_t last) { return code >= first && code <= last; };
  return code < ' ' || isIn(0x7f, 0x9f) || code == 0x61c || isIn(0x200e, 0x200f) || isIn(0x2028, 0x202e) ||
         isIn(0x2066, 0x2069) || isIn(0xd800, 0xdfff) || isIn(0xfffe, 0xffff);
}

void appendCharacter(std::string& text, char32_t code) {
  char bytes[sizeof "\\u0000"];
  if (needsEscape(code)) {
    text.append(bytes, std::snprintf(bytes, sizeof bytes, "\\u%04x", unsigned{code}));
    return;
  }
  static const auto& utf8 = std::use_facet<std::codecvt<char32_t, char, std::mbstate_t>>(std::locale::classic());
  std::mbstate_t state{};
  const char32_t* rest = nullptr;
  char* end = nullptr;
  utf8.out(state, &code, &code + 1, rest, bytes, std::end(bytes), end);
  text.append(bytes, end);
}

} // namespace

std::string displayText(std::string_view text) {
  std::u16string units = decodeUtf8(text);
  std::string shown;
  for (size_t at = 0; at < units.size(); at++) {
    char32_t code = units[at];
    if (code >> 10 == 0xd800 >> 10 && units[at + 1] >> 10 == 0xdc00 >> 10)
      code = 0x10000 + ((code & 0x3ff) << 10 | (units[++at] & 0x3ff));
    appendCharacter(shown, code);
  }
  return shown;
}

std::string quotedText(std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\n\r\t", kLetters = "\"\\nrt";
  std::string escaped;
  for (char letter : text) {
    size_t index = kEscaped.find(letter);
    escaped += index == kEscaped.npos ? concat(letter) : concat('\\', kLetters[index]);
  }
  return concat('"', displayText(escaped), '"');
}

std::string sizeText(uint64_t bytes) {
  bool isLarge = bytes >= kMiB;
  uint64_t unit = isLarge ? kMiB : kKiB, tenths = (bytes * 10 + unit / 2) / unit;
  return concat(tenths / 10, '.', tenths % 10, isLarge ? " MB" : " KB");
}

std::string padLeft(std::string_view text, size_t width) {
  return concat(std::string(width - std::min(width, text.size()), ' '), text);
}

std::string padRight(std::string_view text, size_t width) {
  return concat(text, std::string(width - std::min(width, text.size()), ' '));
}

std::string trimEnd(std::string_view text) { return std::string(text.substr(0, text.find_last_not_of(' ') + 1)); }

bool allowsColour(int descriptor) {
  const char* refusal = std::getenv("NO_COLOR");
  return isatty(descriptor) && !(refusal && *refusal);
}

std::string styled(Style style, std::string_view text) {
  static const bool isColoured = allowsColour(STDOUT_FILENO);
  return isColoured ? concat("\x1b[", static_cast<int>(style), 'm', text, "\x1b[0m") : std::string(text);
}

Checked<> printOutput(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    return systemFailure("cannot write", "standard output");
  return {};
}

} // namespace jaot
