#include "runtime/code/Sampler.h"

#include "frontend/Instruction.h"
#include "runtime/classes/Loading.h"
#include "runtime/classes/Resolution.h"
#include "runtime/threads/Thread.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <sys/time.h>
#include <ucontext.h>

namespace jaot {
namespace {

void (*reportSample)(CompiledCode*) = nullptr;

constexpr unsigned kProfiledCallers = 6;

/// Notes what a virtual call selected, as the interpreter does. Code from a build has no other profile.
void profileCall(const InlineScope& call, Method* callee) {
  Class* holder = call.method->holder;
  Instruction instruction = decode(call.method->code, call.bci);
  if (instruction.opcode != Opcode::invokevirtual && instruction.opcode != Opcode::invokeinterface) return;
  NameAndType named = holder->pool.member(instruction.index);
  if (named.name != callee->name || named.descriptor != callee->descriptor || callee->tableIndex < 0) return;
  PoolEntry& entry = holder->entries[instruction.index];
  if (entry.selected && entry.selected != callee)
    entry.selectedMany = true;
  else if (callee->holder->loader == holder->loader || callee->holder->loader->isBoot())
    entry.selected = callee;
}

/// In a prologue or epilogue the frame pointer is still the caller's, so each step is checked.
void profileCallers(CompiledCode* code, uintptr_t stackPointer, uintptr_t frame) {
  auto stackBase = reinterpret_cast<uintptr_t>(Thread::current().stackBase);
  for (unsigned depth = 0; depth < kProfiledCallers; ++depth) {
    if (frame < stackPointer || frame >= stackBase - 2 * sizeof frame) return;
    const auto* saved = reinterpret_cast<const uintptr_t*>(frame);
    CompiledCode* caller = codeSpace::find(saved[1]);
    if (!caller) return;
    auto site = std::ranges::find(caller->sites, saved[1] - caller->start, &ReturnSite::returnOffset);
    if (site == caller->sites.end()) return;
    if (caller->isAheadOfTime) profileCall(caller->scopes[site->scope], code->method);
    code = caller;
    frame = saved[0];
  }
}

void takeSample(int /*signal*/, siginfo_t* /*details*/, void* context) {
  const greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  CompiledCode* code = codeSpace::find(registers[REG_RIP]);
  if (!code) return;
  int interruptedErrno = errno;
  profileCallers(code, registers[REG_RSP], registers[REG_RBP]);
  reportSample(code);
  errno = interruptedErrno;
}

} // namespace

void startSampling(void (*report)(CompiledCode*)) {
  struct sigaction action = {};
  // A profiler that was there first keeps the signal.
  if (sigaction(SIGPROF, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  reportSample = report;
  action.sa_sigaction = takeSample;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGPROF, &action, nullptr);
  itimerval timer = {{0, kSampleMicroseconds}, {0, kSampleMicroseconds}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

} // namespace jaot
