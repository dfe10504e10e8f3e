#include "runtime/vm/Reports.h"

#include "runtime/arch/Processor.h"
#include "runtime/base/Options.h"
#include "runtime/frames/Stack.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/vm/ErrorActions.h"
#include "runtime/vm/Signals.h"

#include <algorithm>
#include <cerrno>
#include <csetjmp>
#include <cstdarg>
#include <cstdio>
#include <execinfo.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace jaot {
namespace {

constexpr unsigned kMaxDumpedFrames = 1024, kMaxCrashFrames = 64;
constexpr unsigned kCrashReportSeconds = 5;
constexpr int kSignalExitBase = 128;

/// Takes no lock and allocates nothing, since the crash may have been inside malloc or stdio.
[[gnu::format(printf, 2, 3)]] void print(int file, const char* format, ...) {
  char line[1024];
  va_list arguments;
  va_start(arguments, format);
  int length = std::vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  [[maybe_unused]] ssize_t written = write(file, line, std::min<size_t>(length, sizeof line - 1));
}

int lengthOf(std::string_view text) { return static_cast<int>(text.size()); }

void printFrames(int file, Thread& thread, unsigned limit) {
  walkStack(thread, [&](JavaFrame frame) {
    Method* method = frame.method;
    char holder[512];
    std::string_view name = method->holder->name.substr(0, sizeof holder);
    std::ranges::replace_copy(name, holder, '/', '.');
    char place[64] = "Native Method";
    if (method->kind == MethodKind::Bytecode)
      std::snprintf(place, sizeof place, "line %d, bci %u", method->code().lineAt(method->holder->pool, frame.bci),
                    frame.bci);
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the format takes the length
    print(file, "\tat %.*s.%.*s(%s)\n", lengthOf(name), holder, lengthOf(method->name), method->name.data(), place);
    return --limit > 0;
  });
}

const char* describe(ThreadStatus status) {
  switch (status) {
  case ThreadStatus::New: break;
  case ThreadStatus::Terminated: return "TERMINATED";
  case ThreadStatus::Runnable: return "RUNNABLE";
  case ThreadStatus::Sleeping: return "TIMED_WAITING (sleeping)";
  case ThreadStatus::Waiting: return "WAITING (on object monitor)";
  case ThreadStatus::TimedWaiting: return "TIMED_WAITING (on object monitor)";
  case ThreadStatus::Parked: return "WAITING (parking)";
  case ThreadStatus::TimedParked: return "TIMED_WAITING (parking)";
  case ThreadStatus::Blocked: return "BLOCKED (on object monitor)";
  }
  return "NEW";
}

/// The signal of the first crash, and the thread that reports it.
std::atomic<int> crashSignal = 0;
std::atomic<pid_t> reporter = 0;
sigjmp_buf sectionEnd;

/// Prints a part of the report. What it reads may be corrupt, so a second fault only ends that part.
void printSection(int file, const char* title, FunctionRef<void()> body) {
  print(file, "%s:\n", title);
  if (sigsetjmp(sectionEnd, 1) == 0)
    body();
  else
    print(file, "\t(the rest cannot be read)\n");
}

void printCrash(int file, const siginfo_t& info, const void* context) {
  print(file, "jaot: crashed with SIG%s at pc %#zx", sigabbrev_np(crashSignal), processor::programCounterOf(context));
  bool isFault = info.si_code > 0;
  if (isFault) print(file, ", address %#zx", reinterpret_cast<uintptr_t>(info.si_addr));
  print(file, "\n");
  if (Thread::attached)
    printSection(file, "Java frames", [&] { printFrames(file, Thread::current(), kMaxCrashFrames); });
  printSection(file, "Native frames", [&] {
    void* frames[kMaxCrashFrames];
    backtrace_symbols_fd(frames, backtrace(frames, kMaxCrashFrames), file);
  });
}

/// By the signal itself, so that the system writes a core file and the parent learns of a crash.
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
  if (const std::string& path = vmOptions.crashReportPath; !path.empty() && !makingSnapshot) {
    int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE);
    if (file < 0)
      print(STDERR_FILENO, "jaot: cannot write the file that -XX:ErrorFile names: %s\n", strerrordesc_np(errno));
    else
      printCrash(file, info, context);
  }
  alarm(0);
  if (sigsetjmp(sectionEnd, 1) == 0) errorActions::onCrash();
  endCrashedProcess();
}

void printOwnFrames() { printFrames(STDOUT_FILENO, Thread::current(), kMaxDumpedFrames); }

void printThreadDump() {
  threads::stopTheWorld([] {
    print(STDOUT_FILENO, "Full thread dump jaot:\n");
    threads::forEach([](Thread& thread) {
      Object* javaThread = thread.javaThread.get();
      if (!javaThread) return;
      print(STDOUT_FILENO, "\n\"%.500s\"%s\n   java.lang.Thread.State: %s\n", threads::nameOf(javaThread).c_str(),
            threads::isDaemon(javaThread) ? " daemon" : "", describe(threads::statusOf(javaThread)));
      printFrames(STDOUT_FILENO, thread, kMaxDumpedFrames);
    });
    print(STDOUT_FILENO, "\n");
  });
}

} // namespace jaot
