#include "runtime/vm/Vm.h"

#include "runtime/arch/FloatingMode.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/code/Entrypoints.h"
#include "runtime/execution/Jit.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/library/jdk/MainMethod.h"
#include "runtime/library/jdk/Release.h"
#include "runtime/library/jni/Invocation.h"
#include "runtime/library/jni/PlatformString.h"
#include "runtime/linking/Creation.h"
#include "runtime/sync/Fibers.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/threads/Exit.h"
#include "runtime/threads/Thread.h"
#include "runtime/vm/ErrorActions.h"
#include "runtime/vm/Signals.h"
#include "runtime/vm/Snapshot.h"
#include "runtime/vm/SnapshotGuard.h"

#include <cstdio>
#include <sys/resource.h>

namespace jaot {
namespace {

constinit KnownClass launcherHelper{"sun/launcher/LauncherHelper"}, shutdown{"java/lang/Shutdown"};
constinit KnownMethod checkAndLoadMain{launcherHelper, "checkAndLoadMain"}, runShutdownHooks{shutdown, "shutdown"};

/// Gives whether the snapshot was used.
bool mapSpaces(std::optional<SnapshotFile> snapshot) {
  metadata::reserve();
  codeSpace::initialize();
  heap::initialize();
  installEntrypoints();
  bool isRestored = snapshot && (makingSnapshot || canRestore(*snapshot)) && mapSnapshot(*snapshot);
  if (!isRestored) metadata::create();
  return isRestored;
}

/// The usual soft limit is low for the sake of `select`, which the class library does not use.
void raiseFileLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

Result<> startLibrary(bool isRestored) {
  if (vmOptions.raisesFileLimit) raiseFileLimit();
  if (!makingSnapshot) errorActions::prepare();
  signals::install();
  if (!isRestored) {
    TRY(jdk::boot());
    return makingSnapshot ? jdk::warmUp() : Result<>{};
  }
  threads::bindCurrent(threads::savedMainThread());
  // A VM that will be saved again keeps the neutral settings that it was saved with.
  return makingSnapshot ? Result<>{} : jdk::restore();
}

bool startOrReport(bool isRestored) {
  if (startLibrary(isRestored).ok()) return true;
  std::fputs("Error occurred during initialization of VM\n", stderr);
  printThrowable(takePendingException());
  return false;
}

int withStartedVm(std::optional<SnapshotFile> snapshot, FunctionRef<int()> work) {
  bool isRestored = mapSpaces(snapshot);
  return threads::runMain([&] { return startOrReport(isRestored) ? work() : 1; });
}

Result<Class*> loadMainClass(const Launch& launch) {
  Launch::Mode mode = launch.mode;
  if (mode == Launch::Mode::Prepared) {
    if (Class* prepared = findLoadedClass(applicationLoader(), internalName(launch.what))) return prepared;
    mode = Launch::Mode::Class;
  }
  Object* what = TRY(newPlatformString(launch.what));
  return TRY(call<Mirror*>(checkAndLoadMain, /*printToStderr=*/true, static_cast<int32_t>(mode), what))
      ->reflected.get();
}

Result<> callMain(const Launch& launch) {
  jdk::isLoadingMainClass = true;
  Class* mainClass = TRY(loadMainClass(launch));
  jdk::isLoadingMainClass = false;
  if (launch.isDryRun) return {};
  if (launch.onLoaded) launch.onLoaded();
  return jdk::callMain(mainClass, TRY(newPlatformStringArray(launch.arguments)));
}

} // namespace

void runProgram(std::optional<SnapshotFile> snapshot, const Launch& launch) {
  threads::exitProcess(withStartedVm(snapshot, [&]() -> int {
    jit::initialize();
    int status = callMain(launch).ok() ? 0 : 1;
    shutDownVm();
    threads::exitProcess(status);
  }));
}

bool startHostedVm() {
  processor::StandardFloatingMode mode;
  fibers::guardStacks();
  mapSpaces(std::nullopt);
  threads::attachForeign(/*asMain=*/true);
  bool hasStarted = startOrReport(/*isRestored=*/false);
  if (hasStarted) jit::initialize();
  threads::leaveForeign();
  return hasStarted;
}

void shutDownVm() {
  threads::finishMain();
  if (!call(runShutdownHooks).ok()) takePendingException();
  for (auto hook : host.beforeExit) hook();
  threads::endVm();
  jni::vmExists = false;
}

int withBuildVm(std::optional<SnapshotFile> base, FunctionRef<int()> work) {
  makingSnapshot = true;
  SnapshotHook::runAll(SnapshotEvent::BuildStarts);
  jit::watchCalls(observeSnapshotCall);
  return withStartedVm(base, work);
}

} // namespace jaot
