#include "runtime/code/Sampler.h"

#include <cerrno>
#include <csignal>
#include <sys/time.h>
#include <ucontext.h>

namespace jaot {
namespace {

void (*reportSample)(CompiledCode*) = nullptr;

void takeSample(int /*signal*/, siginfo_t* /*details*/, void* context) {
  int interruptedErrno = errno;
  if (CompiledCode* code = codeSpace::find(static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP]))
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
