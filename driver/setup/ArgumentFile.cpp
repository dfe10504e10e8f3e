#include "driver/setup/ArgumentFile.h"

#include "driver/common/Files.h"

#include <algorithm>

namespace jaot {
namespace {

constexpr std::string_view kSpace = " \t\f\r\n", kLineEnd = "\r\n", kByteOrderMark = "\xef\xbb\xbf";

void skipTo(std::string_view& text, size_t position) { text.remove_prefix(std::min(position, text.size())); }

char take(std::string_view& text) {
  char letter = text[0];
  text.remove_prefix(1);
  return letter;
}

/// Takes quoted text, which ends at its closing quote or with the line.
void takeQuoted(std::string_view& text, char quote, std::string& word) {
  while (!text.empty() && kLineEnd.find(text[0]) == text.npos) {
    char letter = take(text);
    if (letter == quote) return;
    if (letter != '\\') {
      word += letter;
    } else if (text.empty() || kLineEnd.find(text[0]) != text.npos) {
      skipTo(text, text.find_first_not_of(kSpace));
    } else {
      char escaped = take(text);
      size_t known = std::string_view("nrtf").find(escaped);
      word += known == text.npos ? escaped : "\n\r\t\f"[known];
    }
  }
}

} // namespace

Checked<Words> readArgumentFile(const std::string& path) {
  std::string contents = TRY(readFile(path));
  std::string_view text = contents;
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  Words words;
  while (skipTo(text, text.find_first_not_of(kSpace)), !text.empty()) {
    std::string word;
    while (!text.empty() && text[0] != '#' && kSpace.find(text[0]) == text.npos) {
      char letter = take(text);
      if (letter == '"' || letter == '\'')
        takeQuoted(text, letter, word);
      else
        word += letter;
    }
    // As with `java`, a comment also drops the word that it touches.
    if (text.starts_with('#'))
      skipTo(text, text.find_first_of(kLineEnd));
    else
      words.push_back(std::move(word));
  }
  return words;
}

} // namespace jaot
