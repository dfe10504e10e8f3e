#include "runtime/arch/Processor.h"

#include "frontend/support/Support.h"

#include <asm/prctl.h>
#include <new>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

namespace jaot::processor {
namespace {

const greg_t* registersIn(const void* signalContext) {
  return static_cast<const ucontext_t*>(signalContext)->uc_mcontext.gregs;
}

} // namespace

void setThreadRegister(void* thread) {
  if (syscall(SYS_arch_prctl, ARCH_SET_GS, thread) != 0) fatal("the system refuses to set the base of %gs");
}

[[gnu::naked]] void exchangeStack(void** /*pointer*/) {
  asm(R"(
    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
    mov (%rdi), %rax; mov %rsp, (%rdi); mov %rax, %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
    ret)");
}

void* newStack(void* base, void (*body)()) {
  struct Start {
    uint64_t savedRegisters[6];
    void (*body)();
    uintptr_t returnAddress;
  };
  return new (static_cast<Start*>(base) - 1) Start{.body = body};
}

uintptr_t programCounterOf(const void* signalContext) { return registersIn(signalContext)[REG_RIP]; }
uintptr_t stackPointerOf(const void* signalContext) { return registersIn(signalContext)[REG_RSP]; }
uintptr_t framePointerOf(const void* signalContext) { return registersIn(signalContext)[REG_RBP]; }

void divertToCall(void* signalContext, uintptr_t function, uintptr_t returnAddress) {
  constexpr uintptr_t kStackAlignment = 16;
  // A function that makes no calls may not have aligned its stack. This word is within the 128 bytes that a signal's
  // frame leaves free.
  uintptr_t* top = reinterpret_cast<uintptr_t*>(stackPointerOf(signalContext) & -kStackAlignment) - 1;
  *top = returnAddress;
  greg_t* registers = static_cast<ucontext_t*>(signalContext)->uc_mcontext.gregs;
  registers[REG_RSP] = reinterpret_cast<greg_t>(top);
  registers[REG_RIP] = static_cast<greg_t>(function);
}

} // namespace jaot::processor
