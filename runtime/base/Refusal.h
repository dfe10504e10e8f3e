#pragma once

#include <cstdio>
#include <string>
#include <unistd.h>

namespace jaot {

/// Ends the process as `java` does when its options or the system's limits allow no VM.
[[noreturn]] inline void refuseToStart(const std::string& reason) {
  std::printf("Error occurred during initialization of VM\n%s\n", reason.c_str());
  std::fflush(nullptr);
  _exit(1);
}

} // namespace jaot
