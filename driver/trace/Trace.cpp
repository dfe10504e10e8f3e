#include "driver/trace/Trace.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/VmOptionTable.h"
#include "driver/setup/ChildProcess.h"
#include "driver/setup/Display.h"
#include "driver/setup/Images.h"
#include "driver/trace/Lives.h"
#include "driver/trace/Recording.h"
#include "driver/trace/TextSink.h"
#include "driver/trace/Tracer.h"
#include "runtime/execution/Jit.h"

#include <csignal>
#include <fcntl.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace jaot {
namespace {

constexpr uint64_t kDefaultMaxSteps = 1000;
constexpr std::chrono::milliseconds kPollingPeriod{10};

Checked<trace::TraceSettings> settingsOf(const Input& input, const CommandLine& line, trace::Sink& sink) {
  if (input.launch.what.empty()) return failure("there is no class with a main method to run");
  return trace::TraceSettings{TRY(trace::selectorOf(input, line.methods)), line.maxSteps.value_or(kDefaultMaxSteps),
                              &sink};
}

std::optional<SnapshotFile> imageFor(const Input& input) {
  return input.useSnapshot ? obtainImageToRun(input.jdk, ImageLayer::Boot) : std::nullopt;
}

[[noreturn]] void runTraced(const Input& input, std::optional<SnapshotFile> image, trace::TraceSettings settings) {
  vmOptions.mode = ExecutionMode::InterpretOnly;
  Launch launch = input.launch;
  launch.onLoaded = [&](Class*) -> Result<> {
    trace::startTracing(std::move(settings));
    return {};
  };
  describeLaunch(launch, input.classPath);
  runProgram(image, launch);
}

/// As a shell gives it.
int exitStatusOf(int waitStatus) {
  return WIFSIGNALED(waitStatus) ? 128 + WTERMSIG(waitStatus) : WEXITSTATUS(waitStatus);
}

/// Gives the program's exit status.
Checked<int> record(
    const Input& input, trace::Recording& recording, const trace::TraceSettings& settings,
    FunctionRef<void()> meanwhile = [] {}) {
  std::optional<SnapshotFile> image = imageFor(input);
  auto run = [&]() -> int {
    recording.captureOutput();
    runTraced(input, image, settings);
  };
  return exitStatusOf(TRY(runInChild(run, meanwhile)));
}

/// From now on nothing that the program prints is kept, and it would wait for ever for input.
void cutOffFromTerminal() {
  int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC), ends[2];
  for (int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
  if (pipe2(ends, O_CLOEXEC) == 0) dup2(ends[0], STDIN_FILENO);
}

[[noreturn]] void endAfterWarmUp() {
  using namespace std::chrono_literals;
  // Estimates: time for millions of calls, and a bound on what LLVM may add to that.
  constexpr auto kOwnTime = 500ms, kMostTime = 5000ms;
  auto start = std::chrono::steady_clock::now();
  auto hasTime = [&] {
    auto spent = std::chrono::steady_clock::now() - start;
    return spent < kMostTime && spent - std::chrono::nanoseconds(jit::compilingNanos) < kOwnTime;
  };
  while (hasTime()) std::this_thread::sleep_for(kPollingPeriod);
  _exit(0);
}

} // namespace

Checked<PlayableRun> recordForPage(const Input& input, const CommandLine& line) {
  trace::Recording* recording = TRY(trace::Recording::create());
  trace::TraceSettings settings = TRY(settingsOf(input, line, *recording));
  trace::Lives lives(TRY(makeFileInMemory()), settings.selects);
  settings.afterLastStep = [&] {
    cutOffFromTerminal();
    lives.start();
    std::thread(endAfterWarmUp).detach();
  };
  auto echoUntilStopped = [&](const std::stop_token& stop) {
    for (bool isLast = false; !isLast; std::this_thread::sleep_for(kPollingPeriod)) {
      isLast = stop.stop_requested();
      recording->echoOutput();
    }
  };
  std::optional<std::jthread> echo;
  void (*onInterrupt)(int) = SIG_DFL;
  Checked<int> status = record(input, *recording, settings, [&] {
    // Ctrl-C ends the program, and leaves a page of what it has done.
    onInterrupt = std::signal(SIGINT, SIG_IGN);
    echo.emplace(echoUntilStopped);
  });
  std::signal(SIGINT, onInterrupt);
  echo.reset();
  // Whether the program ended in its extra time is a matter of chance.
  return PlayableRun{TRY(recording->document(recording->isTruncated() ? 0 : TRY(std::move(status)))),
                     TRY(lives.document())};
}

Checked<int> printTrace(const Input& input, const CommandLine& line) {
  if (!line.json) {
    trace::TextSink sink;
    runTraced(input, imageFor(input), TRY(settingsOf(input, line, sink)));
  }
  trace::Recording* recording = TRY(trace::Recording::create());
  int status = TRY(record(input, *recording, TRY(settingsOf(input, line, *recording))));
  TRY(printOutput(TRY(recording->document(status)) + '\n'));
  return status;
}

} // namespace jaot
