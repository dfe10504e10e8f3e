// How this process's VM is set up. None of it is saved in a snapshot.
#pragma once

#include "frontend/support/Support.h"
#include "runtime/base/TieringSettings.h"

#include <vector>

namespace jaot {

class JitCompiler;

enum class ExecutionMode : uint8_t { Mixed, InterpretOnly, CompileFirst };

/// One -ea or -da option.
struct AssertionRule {
  /// A dotted class name, a package followed by "...", or empty for every application class.
  std::string pattern;
  bool enabled;
};

/// One -agentlib or -agentpath. -javaagent stands for the library "instrument".
struct AgentOption {
  /// A path, or the NAME of a libNAME.so.
  std::string library;
  bool isPath = false;
  std::optional<std::string> options;
};

/// The options from before -Xlog, which together stand for one of its rules.
struct GcLogOptions {
  bool isOn = false, hasDetails = false;
  /// Empty for standard output.
  std::string path;
};

using Properties = std::vector<std::pair<std::string, std::string>>;

struct VmOptions {
  /// In order; a later one wins. The launcher's own (java.class.path, sun.java.command, jdk.module.*) are among them.
  Properties properties;
  /// The options as they were typed, for the management interface.
  std::vector<std::string> arguments;
  std::vector<AssertionRule> assertions;
  bool systemAssertions = false;
  /// 0 chooses by the machine's memory.
  size_t maxHeapBytes = 0;
  /// The default heap's percentage of that memory; 0 for 25.
  double maxHeapPercentage = 0;
  /// The same on a machine with little memory; 0 for 50.
  double smallHeapPercentage = 0;
  /// -Xms, in bytes or as a percentage of the memory.
  size_t initialHeapBytes = 0;
  double initialHeapPercentage = 0;
  /// The memory that those percentages apply to; 0 asks the system.
  size_t memoryBytes = 0;
  /// 0 for as much as the metadata space holds.
  size_t maxMetadataBytes = 0;
  /// Whether a control group's limits count as the machine's memory and processors.
  bool followsControlGroup = true;
  size_t stackBytes = size_t{1} << 20;
  /// 0 asks the system.
  unsigned processorCount = 0;
  /// The most threads that one collection may use; 0 for one on each processor.
  unsigned collectorThreads = 0;
  unsigned pauseGoalMillis = 20;
  /// The least shift of compressed references; 0 for the least that the heap's limit allows.
  unsigned leastReferenceShift = 0;
  ExecutionMode mode = ExecutionMode::Mixed;
  /// Every compilation gives hot code, and a method that fails to compile is fatal.
  bool forcesHotCode = false;
  /// Every method gets baseline code at its first call, and no better.
  bool forcesBaselineCode = false;
  /// See execution/WithdrawalStress.h.
  bool stressesWithdrawal = false;
  TieringSettings tiering;
  bool verify = true, previewEnabled = false, helpfulNullPointerMessages = true;
  bool printCompilation = false;
  /// What follows "-Xlog:" in each such option.
  std::vector<std::string> logRules;
  GcLogOptions gcLog;
  std::vector<AgentOption> agents;
  /// The settings of each -XX:StartFlightRecording, and of -XX:FlightRecorderOptions.
  std::vector<std::string> recordings;
  std::string recorderSettings;
  bool allowsAttaching = true, publishesCounters = true, sharesCounters = true;
  /// Unset unless -XX:EnableDynamicAgentLoading is given.
  std::optional<bool> allowsLateAgents;
  bool ignoresExplicitGc = false, marksForExplicitGc = false, unloadsClasses = true;
  /// How long an unused soft reference is kept, for each free megabyte of the heap.
  uint32_t softMillisecondsPerMiB = 1000;
  /// True under -Xrs, which leaves HUP, INT, TERM and QUIT as the process found them.
  bool reducesSignalUsage = false;
  bool raisesFileLimit = true, checksJni = false;
  bool exitsOnOutOfMemory = false, crashesOnOutOfMemory = false, wantsHeapDump = false, dumpsCore = true;
  /// A file or a folder; empty for the working directory.
  std::string heapDumpPath;
  unsigned heapDumpGzipLevel = 0;
  /// For the shell, with semicolons between them. In these and in the path, %p stands for the process id.
  std::string outOfMemoryCommands, crashCommands;
  /// Where a copy of a crash's report goes; empty for nowhere.
  std::string crashReportPath;
  /// Where to save a profile of the run; empty for nowhere.
  std::string profilePath;
  /// Collect after every so many allocations; 0 for never.
  unsigned gcStressInterval = 0;
  /// Mark the old space all the time, and evacuate all of it that can be.
  bool stressesMarking = false;
  /// Check the whole heap around each collection.
  bool verifyHeap = false;
};

struct BootClassFile {
  std::vector<uint8_t> bytes;
  /// The jar or folder.
  std::string source;
};

/// What the VM gets from the program that embeds it. `jaot` gives it a JDK on disk, and an executable its embedded one.
struct Host {
  std::string javaHome;
  /// The JDK's release: 17, 21 and so on.
  unsigned release = 17;
  /// The JDK's lib/modules, mapped.
  Bytes moduleImage;
  /// Null unless the image is compressed: see ModuleImage::Unpacker.
  bool (*unpackModules)(Bytes part) = nullptr;
  /// Copies some of the image, and leaves none of it in memory. False if that part was left out.
  bool (*copyFromModules)(Bytes part, uint8_t* copy) = nullptr;
  /// With commas between them. Empty unless some were left out.
  std::string_view carriedModules;
  /// Called when the boot loader is asked for a JDK class whose module was left out.
  void (*missedModule)(std::string_view name) = [](std::string_view) {};
  /// Null unless the boot loader has more to search than the image: a module's patches or, for an empty name, the
  /// appended class path.
  std::optional<BootClassFile> (*findBootClass)(std::string_view module, std::string_view name) = nullptr;
  /// Where this process shows a jar whose classes were prepared.
  std::string (*pathOnTarget)(std::string_view embeddedPath) = [](std::string_view path) { return std::string(path); };
  /// Given the address of a memory fault, in a signal handler. True if the access can now succeed.
  bool (*mendFault)(const void* address) = [](const void*) { return false; };
  /// How much of the snapshot's code was mapped with the program, where debuggers can see it.
  size_t mappedCodeBytes = 0;
  /// dlopen, for any native library. Null with `dlerror` set on failure.
  void* (*openLibrary)(const char* path) = nullptr;
  /// Loads the compiler's library. Null, or giving null, where there is none.
  JitCompiler* (*loadCompiler)() = nullptr;
  /// Prints a hint of jaot's own for the user.
  void (*advise)(std::string_view text) = [](std::string_view) {};
  /// Called by a VM thread after the shutdown hooks.
  std::vector<void (*)()> beforeExit;
  /// Where compiled code may be cached; empty for nowhere.
  std::string codeCacheFolder;
};

inline VmOptions vmOptions;
inline Host host;

} // namespace jaot
