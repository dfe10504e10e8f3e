#include "driver/trace/Trace.h"

#include "driver/common/Messages.h"
#include "driver/common/VmOptionTable.h"
#include "driver/setup/ChildProcess.h"
#include "driver/setup/Display.h"
#include "driver/setup/Images.h"
#include "driver/trace/Recording.h"
#include "driver/trace/TextSink.h"
#include "driver/trace/Tracer.h"

#include <sys/wait.h>

namespace jaot {
namespace {

constexpr uint64_t kDefaultMaxSteps = 1000;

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

struct RecordedRun {
  std::string document;
  int exitStatus = 0;
};

Checked<RecordedRun> record(const Input& input, const CommandLine& line) {
  trace::Recording* recording = TRY(trace::Recording::create());
  trace::TraceSettings settings = TRY(settingsOf(input, line, *recording));
  std::optional<SnapshotFile> image = imageFor(input);
  int status = exitStatusOf(TRY(runInChild([&]() -> int {
    recording->captureOutput();
    runTraced(input, image, settings);
  })));
  return RecordedRun{TRY(recording->document(status)), status};
}

} // namespace

Checked<std::string> recordTrace(const Input& input, const CommandLine& line) {
  return TRY(record(input, line)).document;
}

Checked<int> printTrace(const Input& input, const CommandLine& line) {
  if (!line.json) {
    trace::TextSink sink;
    runTraced(input, imageFor(input), TRY(settingsOf(input, line, sink)));
  }
  RecordedRun run = TRY(record(input, line));
  TRY(printOutput(run.document + '\n'));
  return run.exitStatus;
}

} // namespace jaot
