#include "runtime/vm/Vm.h"

#include "frontend/support/Text.h"
#include "runtime/arch/FloatingMode.h"
#include "runtime/base/Log.h"
#include "runtime/base/Refusal.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/code/Entrypoints.h"
#include "runtime/execution/Jit.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/library/jdk/Boot.h"
#include "runtime/library/jdk/MainMethod.h"
#include "runtime/library/jdk/Restore.h"
#include "runtime/library/jni/Invocation.h"
#include "runtime/library/jni/PlatformString.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Prepared.h"
#include "runtime/linking/Seals.h"
#include "runtime/linking/Withholding.h"
#include "runtime/os/Processors.h"
#include "runtime/sync/Fibers.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/threads/Thread.h"
#include "runtime/tools/agents/Agents.h"
#include "runtime/tools/commands/ManagementAgent.h"
#include "runtime/tools/recorder/Recorder.h"
#include "runtime/tools/state/Library.h"
#include "runtime/vm/ErrorActions.h"
#include "runtime/vm/Signals.h"
#include "runtime/vm/Snapshot.h"
#include "runtime/vm/SnapshotGuard.h"

#include <cstdio>
#include <sys/resource.h>

namespace jaot {
namespace {

constinit KnownClass launcherHelper{"sun/launcher/LauncherHelper"};
constinit KnownMethod checkAndLoadMain{launcherHelper, "checkAndLoadMain"};

/// Gives whether the snapshot was used.
bool mapSpaces(std::optional<SnapshotFile> snapshot) {
  metadata::reserve();
  codeSpace::initialize();
  heap::initialize();
  installEntrypoints();
  bool isRestored = snapshot && mapSnapshot(*snapshot);
  if (isRestored)
    SnapshotHook::runAll(SnapshotEvent::Restored);
  else
    metadata::create();
  return isRestored;
}

/// The usual soft limit is low for the sake of `select`, which the class library does not use.
void raiseFileLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

/// Starts the class library, on the main thread.
using Start = Result<> (*)(bool isRestored);

void startLogging() {
  std::vector<std::string> rules = vmOptions.logRules;
  if (const GcLogOptions& old = vmOptions.gcLog; old.isOn || old.hasDetails)
    rules.insert(std::find(rules.rbegin(), rules.rend(), "disable").base(),
                 concat(old.hasDetails ? "gc*" : "gc", old.path.empty() ? "" : concat(":file=\"", old.path, '"')));
  if (!vmOptions.recordings.empty()) rules.insert(rules.begin(), "jfr+startup");
  for (const std::string& rule : rules)
    if (auto applied = logging::apply(rule); !applied.ok()) refuseToStart(printable(applied.error().message));
  if (logging::isOn(LogTopic::Gc)) logging::write(LogTopic::Gc, "Using jaot");
  if (!logging::isOn(LogTopic::GcInit)) return;
  for (const std::string& line : {"Version: " + describeVm(), concat("CPUs: ", processorCount(), " available"),
                                  concat("Heap Max Capacity: ", heap::maxBytes() / kMiB, 'M')})
    logging::write(LogTopic::GcInit, line);
}

/// In HotSpot's order.
Result<> startTools() {
  TRY(agents::startAll());
  if (managementAgent::isAskedFor()) TRY(managementAgent::start());
  return recorder::startAll();
}

Result<> startToRun(bool isRestored) {
  startLogging();
  errorActions::enable();
  signals::startDispatching();
  if (!isRestored) return jdk::boot();
  TRY(jdk::restore());
  return seals::restore([](std::string_view jar) { return newPlatformString(host.pathOnTarget(jar)); });
}

/// The options for errors and signals are meant for the executable, and a restored library keeps its neutral settings.
Result<> startToBuild(bool isRestored) {
  if (isRestored) return {};
  recordBootOptions();
  TRY(jdk::boot());
  return jdk::warmUp();
}

bool startOrReport(Start start, bool isRestored) {
  if (vmOptions.raisesFileLimit) raiseFileLimit();
  signals::catchFaults();
  if (isRestored) threads::bindCurrent(threads::savedMainThread());
  if (start(isRestored).ok()) return true;
  std::fputs("Error occurred during initialization of VM\n", stderr);
  printThrowable(takePendingException());
  return false;
}

int withStartedVm(std::optional<SnapshotFile> snapshot, Start start, FunctionRef<int()> work) {
  bool isRestored = mapSpaces(snapshot);
  return threads::runMain([&] { return startOrReport(start, isRestored) ? work() : 1; });
}

Result<Class*> loadMainClass(const Launch& launch) {
  Class* prepared = findLoadedClass(applicationLoader(), internalName(launch.preparedClass));
  if (prepared && prepared->state != ClassState::Loaded && jdk::isPlainMainClass(prepared)) return prepared;
  Object* what = TRY(newPlatformString(launch.what));
  return TRY(call<Mirror*>(checkAndLoadMain, /*printToStderr=*/true, static_cast<int32_t>(launch.mode), what))
      ->reflected.get();
}

void adviseOnVersion(std::string_view className, Bytes classFile) {
  if (std::string advice = jdk::versionAdvice(className, classFile); !advice.empty()) host.advise(advice);
}

/// Gives the exit code.
Result<int> callMain(const Launch& launch) {
  if (launch.ignoresPreparedClasses) TRY(forgetPreparedClassPath());
  if (!launch.isDryRun) TRY(startTools());
  signals::standInForDispatcher();
  if (std::optional<int> status = launch.onStarted ? TRY(launch.onStarted()) : std::nullopt) return *status;
  onUnparsedClass = adviseOnVersion;
  Result<Class*> loaded = loadMainClass(launch);
  onUnparsedClass = nullptr;
  withholding::noteProgramStart();
  Class* mainClass = TRY(loaded);
  if (launch.onLoaded) TRY(launch.onLoaded(mainClass));
  if (!launch.isDryRun) TRY(jdk::callMain(mainClass, TRY(newPlatformStringArray(launch.arguments))));
  return 0;
}

} // namespace

void runProgram(std::optional<SnapshotFile> snapshot, const Launch& launch) {
  heap::chooseReferenceShift();
  if (snapshot && (referenceShift != kUsualReferenceShift || !canRestore(*snapshot))) snapshot.reset();
  threads::exitProcess(withStartedVm(snapshot, startToRun, [&]() -> int {
    jit::initialize();
    Result<int> status = callMain(launch);
    jni::shutDownVm();
    threads::exitProcess(status.ok() ? *status : 1);
  }));
}

bool startHostedVm() {
  processor::StandardFloatingMode mode;
  fibers::guardStacks();
  heap::chooseReferenceShift();
  mapSpaces(std::nullopt);
  threads::attachForeign(/*asMain=*/true);
  bool hasStarted = startOrReport(startToRun, /*isRestored=*/false);
  if (hasStarted) jit::initialize();
  if (hasStarted && !startTools().ok()) {
    printThrowable(takePendingException());
    hasStarted = false;
  }
  if (hasStarted) signals::standInForDispatcher();
  threads::leaveForeign();
  return hasStarted;
}

int withBuildVm(std::optional<SnapshotFile> base, FunctionRef<int()> work) {
  SnapshotHook::runAll(SnapshotEvent::BuildStarts);
  return withStartedVm(base, startToBuild, work);
}

} // namespace jaot
