#include "runtime/vm/Reports.h"

#include "runtime/arch/Processor.h"
#include "runtime/base/Options.h"
#include "runtime/java/RawPrinting.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/vm/ErrorActions.h"
#include "runtime/vm/Signals.h"

#include <cerrno>
#include <csetjmp>
#include <cstdio>
#include <execinfo.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace jaot {
namespace {

/// Both are estimates: enough frames to find the cause, and enough time for a report that has not hung.
constexpr unsigned kMaxCrashFrames = 64;
constexpr unsigned kCrashReportSeconds = 5;
constexpr int kSignalExitBase = 128;

/// The signal of the first crash, and the thread that reports it.
std::atomic<int> crashSignal = 0;
std::atomic<pid_t> reporter = 0;
sigjmp_buf sectionEnd;

/// Prints a part of the report. What it reads may be corrupt, so a second fault only ends that part.
void printSection(int file, const char* title, FunctionRef<void()> body) {
  printRaw(file, "%s:\n", title);
  if (sigsetjmp(sectionEnd, 1) == 0)
    body();
  else
    printRaw(file, "\t(the rest cannot be read)\n");
}

void printCrash(int file, const siginfo_t& info, const void* context) {
  printRaw(file, "jaot: crashed with SIG%s at pc %#zx", sigabbrev_np(crashSignal),
           processor::programCounterOf(context));
  bool isFault = info.si_code > 0;
  if (isFault) printRaw(file, ", address %#zx", reinterpret_cast<uintptr_t>(info.si_addr));
  printRaw(file, "\n");
  if (Thread::attached)
    printSection(file, "Java frames", [&] { printFrames(file, Thread::current(), kMaxCrashFrames); });
  printSection(file, "Native frames", [&] {
    void* frames[kMaxCrashFrames];
    backtrace_symbols_fd(frames, backtrace(frames, kMaxCrashFrames), file);
  });
}

/// Ends the process by the signal itself, so that the system writes a core file and the parent learns of a crash.
[[noreturn]] void endCrashedProcess(int /*alarm*/ = 0) {
  if (!vmOptions.dumpsCore) _exit(1);
  std::signal(crashSignal, SIG_DFL);
  signals::unblockFaults();
  std::raise(crashSignal);
  // The first process of a container is not killed by its own signals.
  _exit(kSignalExitBase + crashSignal);
}

} // namespace

void reportCrash(int number, const siginfo_t& info, const void* context) {
  if (pid_t first = 0; !reporter.compare_exchange_strong(first, gettid())) {
    if (first == gettid()) siglongjmp(sectionEnd, 1);
    for (;;) pause();
  }
  crashSignal = number;
  std::signal(SIGALRM, endCrashedProcess);
  alarm(kCrashReportSeconds);
  printCrash(STDERR_FILENO, info, context);
  if (const std::string& path = errorActions::crashReportPath(); !path.empty()) {
    int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE);
    if (file < 0)
      printRaw(STDERR_FILENO, "jaot: cannot write the file that -XX:ErrorFile names: %s\n", strerrordesc_np(errno));
    else
      printCrash(file, info, context);
  }
  alarm(0);
  if (sigsetjmp(sectionEnd, 1) == 0) errorActions::onCrash();
  endCrashedProcess();
}

} // namespace jaot
