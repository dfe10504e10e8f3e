#include "frontend/support/Support.h"

#include <cstdio>
#include <cstdlib>

namespace jaot {

void fatal(std::string_view message) {
  std::fputs(concat("jaot: fatal: ", message, '\n').c_str(), stderr);
  std::abort();
}

} // namespace jaot
