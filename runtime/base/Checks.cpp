#include "runtime/base/Checks.h"

namespace jaot {

void failCheck(const char* condition, const char* file, int line) {
  fatal(concat(file, ':', line, ": check failed: ", condition));
}

} // namespace jaot
