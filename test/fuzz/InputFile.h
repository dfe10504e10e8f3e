#pragma once

#include "frontend/support/Support.h"

#include <sys/mman.h>
#include <unistd.h>

namespace jaot {

/// A file that holds the input until the next call.
inline std::string pathOfCopy(Bytes input) {
  static const int file = memfd_create("input", 0);
  if (ftruncate(file, 0) || pwrite(file, input.data(), input.size(), 0) < 0) fatal("cannot write the input");
  return concat("/proc/self/fd/", file);
}

} // namespace jaot
