// Each thread has a timer of its own processor time, with a real-time signal that nothing else uses. Unlike the timer
// of `setitimer`, it ends at `execve` and never signals another thread. Linux raises it on the way back to user code
// (since 5.9), so it interrupts no system call. The handler only notes addresses and asks for a poll.
#include "runtime/execution/Sampler.h"

#include "runtime/arch/Processor.h"
#include "runtime/frames/Frames.h"
#include "runtime/threads/ThreadHooks.h"

#include <atomic>
#include <csignal>
#include <ctime>
#include <unistd.h>

namespace jaot::sampler {
namespace {

/// A sample in a method this short also counts for so many callers, which could inline it. Both are estimates, from the
/// sizes that hot code inlines without a profile.
constexpr unsigned kShortMethod = 100;
constexpr unsigned kMostCallers = 2;
/// Until sampling has begun, a thread's first signal comes this late, so that a short run gets none. An estimate: well
/// over a small program's run, and well under the sampling delay.
constexpr uint32_t kEarlyMicroseconds = 100'000;

void (*reportSample)(CompiledCode*) = nullptr;
int sampleSignal = 0;
std::atomic<uint32_t> delayMicroseconds = 0;

struct ThreadSamples {
  std::optional<timer_t> timer;
  /// Addresses, because code may be freed before the next poll. A poll usually follows each sample, so eight are ample.
  uintptr_t addresses[8 * (1 + kMostCallers)];
  unsigned count;
};
constinit thread_local ThreadSamples samples [[gnu::tls_model("initial-exec")]] = {};

bool hasBegun() {
  uint32_t delay = delayMicroseconds;
  if (delay == 0) return true;
  timespec used{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  if (used.tv_sec * 1'000'000 + used.tv_nsec / 1000 < delay) return false;
  sampleFromNow();
  return true;
}

/// The signal may come in a prologue or epilogue, where the frame pointer is not the method's, so each step is checked.
void noteWithCallers(uintptr_t address, uintptr_t stackPointer, uintptr_t frame) {
  auto stackBase = reinterpret_cast<uintptr_t>(Thread::current().stackBase);
  for (unsigned depth = 0; samples.count < std::size(samples.addresses); ++depth) {
    const CompiledCode* code = codeSpace::find(address);
    if (!code) return;
    samples.addresses[samples.count++] = address;
    if (depth == kMostCallers || code->method->code().length > kShortMethod) return;
    if (frame < stackPointer || frame >= stackBase - sizeof(FrameLink)) return;
    const auto* link = reinterpret_cast<const FrameLink*>(frame);
    address = link->returnAddress;
    frame = reinterpret_cast<uintptr_t>(link->callerLink);
  }
}

void takeSample(int /*signal*/, siginfo_t* /*details*/, void* context) {
  uintptr_t address = processor::programCounterOf(context);
  if (!hasBegun() || !isCompiledCode(address)) return;
  noteWithCallers(address, processor::stackPointerOf(context), processor::framePointerOf(context));
  Thread::current().requestPollHooks();
}

/// The class library takes SIGRTMAX - 2, and programs count up from SIGRTMIN.
int findFreeSignal() {
  for (int signal = SIGRTMAX - 3; signal >= SIGRTMIN; --signal)
    if (struct sigaction action = {}; sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL)
      return signal;
  return 0;
}

void attachThread(Thread& /*thread*/) {
  if (!sampleSignal) return;
  sigevent event{.sigev_signo = sampleSignal, .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = gettid();
  timer_t timer{};
  if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0) return;
  samples.timer = timer;
  // The kernel checks timers only at its ticks. So a timer that is due at once samples a short-lived thread with a
  // chance in proportion to its time.
  long first = delayMicroseconds ? kEarlyMicroseconds : 1;
  itimerspec times{.it_interval = {0, kSampleMicroseconds * 1000L}, .it_value = {0, first * 1000}};
  timer_settime(timer, 0, &times, nullptr);
}

void detachThread(Thread& /*thread*/) {
  if (samples.timer) timer_delete(*samples.timer);
  samples = {};
}

void reportSamples(Thread& /*thread*/) {
  for (uintptr_t address : std::span(samples.addresses, std::exchange(samples.count, 0)))
    if (CompiledCode* code = codeSpace::find(address)) reportSample(code);
}

const ThreadHook onAttach{ThreadEvent::Attached, attachThread}, onDetach{ThreadEvent::Detaching, detachThread},
    onPoll{ThreadEvent::Polled, reportSamples};

} // namespace

void start(uint32_t delay, void (*report)(CompiledCode*)) {
  reportSample = report;
  delayMicroseconds = delay;
  struct sigaction action = {};
  action.sa_sigaction = takeSample;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
  if (int signal = findFreeSignal(); signal && sigaction(signal, &action, nullptr) == 0) sampleSignal = signal;
  attachThread(Thread::current());
}

void sampleFromNow() { delayMicroseconds = 0; }

} // namespace jaot::sampler
