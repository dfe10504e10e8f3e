#include "runtime/x86_64/Processor.h"

#include "frontend/Support.h"

#include <asm/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

namespace jaot::processor {

void setThreadRegister(void* thread) {
  if (syscall(SYS_arch_prctl, ARCH_SET_GS, thread) != 0) fatal("the system refuses to set the base of %gs");
}

uintptr_t programCounterOf(const void* signalContext) {
  return static_cast<const ucontext_t*>(signalContext)->uc_mcontext.gregs[REG_RIP];
}

} // namespace jaot::processor
