#include "driver/common/Messages.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace jaot {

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
