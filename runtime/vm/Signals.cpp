// A handler only counts its signal and wakes the dispatcher. That is a bare system thread until the first signal
// comes, so a run that gets none pays for no stacks and no java.lang.Thread.
#include "runtime/vm/Signals.h"

#include "runtime/base/Options.h"
#include "runtime/base/Writing.h"
#include "runtime/code/CompiledCode.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/threads/AccessFaults.h"
#include "runtime/threads/ThreadHooks.h"
#include "runtime/tools/commands/Attach.h"
#include "runtime/tools/commands/Counters.h"
#include "runtime/tools/state/ThreadDump.h"
#include "runtime/vm/Reports.h"

#include <cerrno>
#include <csignal>
#include <cstring>
#include <pthread.h>

namespace jaot::signals {
namespace {

using Handler = void (*)(int);

constexpr int kFaults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
/// The default of -Xss, since this thread runs Java code.
constexpr size_t kDispatcherStackBytes = kMiB;
constexpr const char* kDispatcherName = "Signal Dispatcher";

constinit KnownClass signalClass{"jdk/internal/misc/Signal"};
constinit KnownMethod dispatchMethod{signalClass, "dispatch"};

/// What was registered while the snapshot was made.
struct RecordedHandlers {
  uint8_t of[NSIG];
};
constinit Saved<RecordedHandlers> recorded{"signals"};

std::atomic<uint32_t> pending[NSIG];
futex::Word arrivals = 0;

void noteArrival(int number) {
  ++pending[number];
  ++arrivals;
  futex::wake(arrivals);
}

Result<> bindDispatcher() {
  return Thread::current().javaThread.get() ? Result<>{}
                                            : threads::bindForeign(kDispatcherName, threads::systemGroup(), true);
}

Result<> startListener() {
  TRY(bindDispatcher());
  return attach::listen();
}

Result<> dispatch(int32_t number) {
  if (number != SIGQUIT) {
    TRY(bindDispatcher());
    return call(dispatchMethod, number);
  }
  if (!attach::isAskedFor()) {
    std::string dump = dumpThreads(/*withSynchronizers=*/false);
    Thread::current().blocking([&] { writeAll(STDOUT_FILENO, dump); });
    return {};
  }
  // A full heap is just when somebody wants to look.
  heap::allocationMustSucceed = true;
  Result<> started = startListener();
  heap::allocationMustSucceed = false;
  return started;
}

void* runDispatcher(void* /*unused*/) {
  for (Deadline end = Deadline::afterMillis(counters::kDelayMilliseconds);
       arrivals == 0 && futex::wait(arrivals, 0, end);) {
  }
  if (!vmOptions.reducesSignalUsage) counters::startPublishing();
  while (arrivals == 0) futex::wait(arrivals, 0);
  threads::setSystemName(kDispatcherName);
  Thread& self = threads::attachForeign();
  for (;;) {
    uint32_t seen = arrivals;
    for (int number = 1; number < NSIG; ++number)
      for (uint32_t count = pending[number].exchange(0); count > 0; --count)
        if (!dispatch(number).ok()) printThrowable(takePendingException());
    self.blocking([&] { futex::wait(arrivals, seen); });
  }
}

void startDispatcher() {
  static std::atomic<bool> started = false;
  if (started.exchange(true)) return;
  // Whatever mask the process inherited, this thread takes the signals that stop a program.
  sigset_t mask;
  pthread_sigmask(SIG_SETMASK, nullptr, &mask);
  for (int number : {SIGHUP, SIGINT, SIGTERM, SIGQUIT}) sigdelset(&mask, number);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kDispatcherStackBytes);
  pthread_attr_setsigmask_np(&attributes, &mask);
  pthread_t handle;
  if (pthread_create(&handle, &attributes, runDispatcher, nullptr) != 0)
    fatal("the system cannot start the thread that dispatches signals");
  pthread_attr_destroy(&attributes);
}

Handler replace(int number, Handler handler) {
  struct sigaction action{}, before{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  return sigaction(number, &action, &before) == 0 ? before.sa_handler : SIG_ERR;
}

bool isIgnored(int number) {
  struct sigaction action{};
  return sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

/// What a host program or a preloaded library had installed before the VM's own handlers.
struct sigaction earlierActions[NSIG];

/// Calls the earlier handler as the system would have. False if there was none.
bool passOn(int number, siginfo_t* info, void* context) {
  struct sigaction action = earlierActions[number];
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) return false;
  if (action.sa_flags & SA_RESETHAND) earlierActions[number] = {};
  if (!(action.sa_flags & SA_NODEFER)) sigaddset(&action.sa_mask, number);
  // The return from the signal puts the mask back.
  pthread_sigmask(SIG_BLOCK, &action.sa_mask, nullptr);
  if (action.sa_flags & SA_SIGINFO)
    action.sa_sigaction(number, info, context);
  else
    action.sa_handler(number);
  return true;
}

void handleFault(int number, siginfo_t* info, void* context) {
  int interruptedErrno = errno;
  bool isHandled = (number == SIGSEGV && info->si_code == SEGV_MAPERR && throwForNullCheck(info->si_addr, context)) ||
                   (number == SIGSEGV && info->si_code == SEGV_ACCERR && host.mendFault(info->si_addr)) ||
                   (number == SIGBUS && info->si_code == BUS_ADRERR && accessFaults::survive(info->si_addr, context)) ||
                   passOn(number, info, context);
  if (!isHandled) reportCrash(number, *info, context);
  errno = interruptedErrno;
}

void chain(int number, void (*handler)(int, siginfo_t*, void*), int flags) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | flags;
  sigaction(number, &action, &earlierActions[number]);
  // A child of a build inherits the handler.
  if (earlierActions[number].sa_sigaction == handler) earlierActions[number] = {};
}

const ThreadHook unblockInAdopted{ThreadEvent::Adopted, [](Thread&) { unblockFaults(); }};

bool stopsProgram(int number) { return number == SIGHUP || number == SIGINT || number == SIGTERM; }

bool isReserved(int number) {
  for (int reserved : {SIGFPE, SIGILL, SIGSEGV, SIGQUIT, SIGKILL, SIGSTOP})
    if (number == reserved) return true;
  return number <= 0 || number >= NSIG;
}

} // namespace

void catchFaults() {
  for (int number : kFaults) chain(number, handleFault, SA_ONSTACK | SA_NODEFER);
  // Not SIG_IGN, which child processes would inherit.
  for (int number : {SIGPIPE, SIGXFSZ})
    chain(number, [](int signal, siginfo_t* info, void* context) { passOn(signal, info, context); }, SA_RESTART);
}

void startDispatching() {
  if (vmOptions.reducesSignalUsage) return;
  startDispatcher();
  replace(SIGQUIT, noteArrival);
  for (int number = 1; number < NSIG; ++number)
    if (recorded->of[number] != kDefault) setHandler(number, recorded->of[number]);
}

void standInForDispatcher() {
  if (!vmOptions.reducesSignalUsage) return;
  counters::startPublishing();
  // Without a writable /tmp there is just no attaching.
  if (vmOptions.allowsAttaching && !attach::listen().ok()) takePendingException();
}

void unblockFaults() {
  sigset_t faults;
  sigemptyset(&faults);
  for (int number : kFaults) sigaddset(&faults, number);
  pthread_sigmask(SIG_UNBLOCK, &faults, nullptr);
}

int64_t recordHandler(int number, int64_t handler) {
  return isReserved(number) || handler > kJava ? kRefused : std::exchange(recorded->of[number], handler);
}

int64_t setHandler(int number, int64_t handler) {
  if (isReserved(number) || (vmOptions.reducesSignalUsage && stopsProgram(number))) return kRefused;
  // Whoever started the process with one of these ignored, as nohup does, meant the process to survive it.
  if (stopsProgram(number) && isIgnored(number)) return kIgnore;
  if (handler == kJava) startDispatcher();
  Handler before = replace(number, handler == kJava ? noteArrival : reinterpret_cast<Handler>(handler));
  return before == noteArrival ? kJava : reinterpret_cast<int64_t>(before);
}

int numberOf(std::string_view name) {
  // The C library knows each of these by another name.
  if (name == "IO") return SIGIO;
  if (name == "IOT") return SIGIOT;
  if (name == "CLD") return SIGCLD;
  for (int number = 1; number < NSIG; ++number)
    if (const char* known = sigabbrev_np(number); known && name == known) return number;
  return -1;
}

} // namespace jaot::signals
