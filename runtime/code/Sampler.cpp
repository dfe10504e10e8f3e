#include "runtime/code/Sampler.h"

#include "runtime/interpreter/Frames.h"

#include <cerrno>
#include <csignal>
#include <sys/time.h>
#include <ucontext.h>

namespace jaot {
namespace {

void (*reportSample)(CompiledCode*) = nullptr;

/// The time of a method this short is best saved by compiling its caller, which can inline it.
constexpr unsigned kShortMethod = 100;
constexpr unsigned kMostCallers = 2;

/// In a prologue or epilogue the frame pointer is still the caller's, so each step is checked.
void reportWithCallers(CompiledCode* code, uintptr_t stackPointer, uintptr_t frame) {
  auto stackBase = reinterpret_cast<uintptr_t>(Thread::current().stackBase);
  for (unsigned depth = 0; code; ++depth) {
    reportSample(code);
    if (depth == kMostCallers || code->method->code.length > kShortMethod) return;
    if (frame < stackPointer || frame >= stackBase - sizeof(FrameLink)) return;
    const auto* link = reinterpret_cast<const FrameLink*>(frame);
    code = codeSpace::find(link->returnAddress);
    frame = reinterpret_cast<uintptr_t>(link->callerLink);
  }
}

void takeSample(int /*signal*/, siginfo_t* /*details*/, void* context) {
  const greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  CompiledCode* code = codeSpace::find(registers[REG_RIP]);
  if (!code) return;
  int interruptedErrno = errno;
  reportWithCallers(code, registers[REG_RSP], registers[REG_RBP]);
  errno = interruptedErrno;
}

void setTimer(uint32_t first) {
  constexpr uint32_t kSecond = 1'000'000;
  itimerval timer = {.it_interval = {0, kSampleMicroseconds}, .it_value = {first / kSecond, first % kSecond}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

} // namespace

void startSampling(uint32_t unsampled, void (*report)(CompiledCode*)) {
  struct sigaction action = {};
  // A profiler that was there first keeps the signal.
  if (sigaction(SIGPROF, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  reportSample = report;
  action.sa_sigaction = takeSample;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGPROF, &action, nullptr);
  setTimer(unsampled);
}

void sampleFromNow() {
  if (reportSample) setTimer(kSampleMicroseconds);
}

} // namespace jaot
