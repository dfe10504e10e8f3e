#include "driver/common/Messages.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace jaot {

std::string printable(std::string_view text) {
  std::string shown;
  for (char letter : text) {
    bool isControl = (letter >= 0 && letter < ' ' && letter != '\n') || letter == '\x7f';
    shown += isControl ? concat('^', static_cast<char>(letter ^ 0x40)) : concat(letter);
  }
  return shown;
}

void printNotice(std::string_view line) {
  beforeNotice();
  std::fprintf(stderr, "%s\n", printable(line).c_str());
}

int reportError(const Error& error) {
  printNotice("jaot: " + error.message);
  return kFailureExit;
}

Error systemFailure(std::string_view action, std::string_view path) {
  const char* reason = std::strerror(errno);
  return failure(action, ' ', path, ": ", reason);
}

} // namespace jaot
