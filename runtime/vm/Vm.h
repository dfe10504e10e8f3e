// Starting the VM. A process does so once, after it has set `host` and `vmOptions`.
#pragma once

#include "runtime/base/Options.h"
#include "runtime/base/Result.h"

#include <functional>

namespace jaot {

struct Class;

/// A saved VM within an open file, at a page-aligned offset.
struct SnapshotFile {
  int descriptor = -1;
  uint64_t offset = 0;
  /// If that is only what differs from another, where the other lies: see `layerOver`.
  int baseDescriptor = -1;
  uint64_t baseOffset = 0;
};

struct Launch {
  /// The values are sun.launcher.LauncherHelper's.
  enum class Mode : uint8_t { Class = 1, Jar = 2, Module = 3, Source = 4 };
  Mode mode = Mode::Class;
  /// The class, jar or module/class.
  std::string what;
  std::vector<std::string> arguments;
  /// The main class, if the snapshot may have it and the library's launcher would do nothing but check it.
  std::string preparedClass;
  /// Only loads and checks the main class.
  bool isDryRun = false;
  /// For an executable that is run with another class path than its own.
  bool ignoresPreparedClasses = false;
  /// Called before the main class is loaded. If it gives an exit code, the VM ends there.
  std::function<Result<std::optional<int>>()> onStarted;
  /// Called when the main class has been loaded, before it is initialised.
  std::function<Result<>(Class*)> onLoaded;
};

/// Runs a program and ends the process with its exit code. The VM boots cold if there is no snapshot, or if it
/// cannot serve the options.
[[noreturn]] void runProgram(std::optional<SnapshotFile> snapshot, const Launch& launch);

/// Boots cold within another program, whose calling thread becomes the main one and is left as by `leaveForeign`.
/// False, after a message, if the class library did not start.
bool startHostedVm();

/// Boots a VM that is to be saved or inspected, from `base` if given, and runs `work` as its main thread.
/// Returns the result of `work`, or 1 after a message if the class library did not start.
int withBuildVm(std::optional<SnapshotFile> base, FunctionRef<int()> work);

} // namespace jaot
