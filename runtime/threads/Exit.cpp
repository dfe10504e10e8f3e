#include "runtime/threads/Exit.h"

#include "runtime/threads/ThreadRecord.h"

#include <cstdlib>

// Threads in the compiler or in native code go on while the process exits. So the VM's own static objects are never
// destroyed: the function that would register them does nothing here. Other libraries still get the C library's.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is the C++ ABI's
extern "C" [[gnu::visibility("hidden")]] int __cxa_atexit(void (*)(void*), void*, void*) noexcept { return 0; }

namespace jaot {

void threads::endVm() {
  stopOthers();
  hasVmEnded = endedVm = true;
  Thread::attached = nullptr;
}

void threads::exitProcess(int status) {
  if (Thread::attached) endVm();
  std::exit(status);
}

} // namespace jaot
