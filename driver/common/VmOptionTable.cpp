#include "driver/common/VmOptionTable.h"

#include "driver/common/Messages.h"
#include "driver/common/PerfMap.h"
#include "driver/common/Spelling.h"
#include "driver/common/TieringOption.h"
#include "runtime/base/Log.h"
#include "runtime/memory/Layout.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace jaot {
namespace {

/// How an option is given its value.
enum class Form : uint8_t {
  Alone,    // -Xint
  Joined,   // -Xmx1g
  Scoped,   // -ea or -ea:com.example...
  Separate, // --add-opens VALUE or --add-opens=VALUE
  Switch,   // -XX:+Name or -XX:-Name
};

struct Use {
  VmOptionParser& parser;
  /// Empty for an option without one; "+" or "-" for a switch.
  std::string_view value;
  /// An option that refuses its value may say why here.
  std::string& reason;

  bool isOn() const { return value == "+"; }
};

struct VmOption {
  /// Its names, with '|' between them.
  std::string_view names;
  Form form;
  /// False if the value is not valid.
  bool (*apply)(Use);
  /// The option is listed in the help if it has a description.
  std::string_view valueName, description;
};

constexpr std::string_view kDirectMemoryProperty = "sun.nio.MaxDirectMemorySize";

bool setProperty(std::string_view name, std::string_view value) {
  vmOptions.properties.emplace_back(name, value);
  return true;
}

/// The module system reads a repeated option from the properties NAME.0, NAME.1 and so on.
bool addProperty(std::string_view name, std::string_view value) {
  std::string prefix = concat(name, '.');
  auto index = std::ranges::count_if(vmOptions.properties, [&](auto& old) { return old.first.starts_with(prefix); });
  return setProperty(concat(prefix, index), value);
}

/// Whether the VM passes an option of its own to the module system in this property.
bool isForModuleOption(std::string_view name) {
  constexpr std::string_view kOptionNames[] = {
      "addexports", "addmods", "addopens",     "addreads", "enable.native.access",
      "limitmods",  "patch",   "upgrade.path", "path",     "illegal.native.access"};
  return std::ranges::any_of(kOptionNames, [&](std::string_view option) {
    return concat(name, '.').starts_with(concat("jdk.module.", option, '.'));
  });
}

bool defineProperty(Use use) {
  std::string_view name = use.value.substr(0, use.value.find('='));
  // As on HotSpot, only the VM's own options set these.
  if (isForModuleOption(name))
    printNotice(concat("jaot: warning: ignoring -D", name, ", which is reserved for the module options"));
  else if (name != kDirectMemoryProperty && name != kBootPathProperty)
    setProperty(name, use.value.substr(std::min(name.size() + 1, use.value.size())));
  return true;
}

bool appendToBootPath(Use use) {
  auto old = std::ranges::find(vmOptions.properties, kBootPathProperty, &Properties::value_type::first);
  if (old == vmOptions.properties.end()) return setProperty(kBootPathProperty, use.value);
  old->second += concat(':', use.value);
  return true;
}

bool setMaxHeap(Use use) { return parseSize(use.value, vmOptions.maxHeapBytes) && vmOptions.maxHeapBytes >= 2 * kMiB; }

bool setObjectAlignment(Use use) {
  unsigned bytes = 0;
  if (!parseNumber(use.value, bytes) || !std::has_single_bit(bytes)) return false;
  unsigned shift = vmOptions.leastReferenceShift = std::countr_zero(bytes);
  return shift >= kUsualReferenceShift && shift <= kWidestReferenceShift;
}

bool setPauseGoal(Use use) {
  return parseNumber(use.value, vmOptions.pauseGoalMillis) && vmOptions.pauseGoalMillis > 0;
}

template <auto Field> bool assignSize(Use use) { return parseSize(use.value, vmOptions.*Field); }

template <auto Field> bool assignPercentage(Use use) {
  double& percentage = vmOptions.*Field;
  return parseNumber(use.value, percentage) && percentage >= 0 && percentage <= 100;
}

/// The older way to give a percentage: 4 is a quarter.
template <auto Field> bool assignFraction(Use use) {
  unsigned parts = 0;
  if (!parseNumber(use.value, parts) || parts == 0) return false;
  vmOptions.*Field = 100.0 / parts;
  return true;
}

bool setLeniency(Use use) {
  use.parser.ignoresUnknownFlags = use.isOn();
  return true;
}

template <size_t Unit> bool setStackSize(Use use) {
  size_t units = 0;
  if (!parseSize(use.value, units) || units > kGiB / Unit) return false;
  vmOptions.stackBytes = units ? units * Unit : VmOptions{}.stackBytes;
  return true;
}

bool setDirectMemory(Use use) {
  size_t bytes = 0;
  return parseSize(use.value, bytes) && setProperty(kDirectMemoryProperty, concat(bytes));
}

bool checkSize(Use use) {
  size_t bytes = 0;
  return parseSize(use.value, bytes);
}

bool setSharing(Use use) {
  if (use.value == "off") use.parser.useSnapshot = false;
  return use.value == "off" || use.value == "on" || use.value == "auto";
}

template <bool Enabled> bool addAssertionRule(Use use) {
  vmOptions.assertions.push_back({std::string(use.value), Enabled});
  return true;
}

template <auto Field, auto Value> bool assign(Use) {
  vmOptions.*Field = Value;
  return true;
}

template <auto Field> bool assignSwitch(Use use) {
  vmOptions.*Field = use.isOn();
  return true;
}

template <auto Field> bool assignNumber(Use use) { return parseNumber(use.value, vmOptions.*Field); }

template <auto Field> bool assignText(Use use) {
  vmOptions.*Field = use.value;
  return true;
}

template <auto Field> bool addCommands(Use use) {
  std::string& commands = vmOptions.*Field;
  commands += concat(commands.empty() ? "" : ";", use.value);
  return true;
}

bool addLogRule(Use use) {
  Checked<Words> unmatched = logging::check(use.value);
  if (!unmatched.ok()) return use.reason = unmatched.error().message, false;
  if (!unmatched->empty()) printNotice("jaot: warning: -Xlog: jaot logs nothing under " + joinWith(*unmatched, ", "));
  if (use.value == "disable") vmOptions.gcLog = {};
  vmOptions.logRules.emplace_back(use.value);
  return true;
}

template <auto Field> bool setGcLogSwitch(Use use) {
  vmOptions.gcLog.*Field = use.isOn();
  return true;
}

bool setGcLogPath(Use use) {
  vmOptions.gcLog.path = use.value;
  return vmOptions.gcLog.isOn = !use.value.empty();
}

template <bool IsPath, char Separator> bool addAgent(Use use) {
  size_t end = use.value.find(Separator);
  AgentOption& agent = vmOptions.agents.emplace_back(std::string(use.value.substr(0, end)), IsPath);
  if (end != use.value.npos) agent.options = use.value.substr(end + 1);
  return !agent.library.empty();
}

bool addJavaAgent(Use use) {
  vmOptions.agents.push_back({"instrument", /*isPath=*/false, std::string(use.value)});
  return !use.value.empty();
}

/// The settings follow a colon or an equals sign.
bool addRecording(Use use) {
  vmOptions.recordings.emplace_back(use.value.substr(!use.value.empty()));
  return use.value.empty() || use.value[0] == ':' || use.value[0] == '=';
}

template <auto Field> bool assignOpposite(Use use) {
  vmOptions.*Field = !use.isOn();
  return true;
}

bool setProfilePath(Use use) {
  vmOptions.profilePath = use.value;
  return !use.value.empty();
}

bool setPerfMap(Use use) {
  std::erase(host.beforeExit, writePerfMap);
  if (use.isOn()) host.beforeExit.push_back(writePerfMap);
  return true;
}

bool setTiering(Use use) {
  Checked<> applied = applyTieringPairs(use.value, vmOptions.tiering);
  if (!applied.ok()) use.reason = applied.error().message;
  return applied.ok();
}

bool setThreshold(Use use) {
  size_t calls = 0;
  if (!parseSize(use.value, calls)) return false;
  setCompileThreshold(calls, vmOptions.tiering);
  return true;
}

bool ignore(Use) { return true; }

constexpr VmOption kOptions[] = {
    {"-D", Form::Joined, defineProperty, "NAME=VALUE", "set a system property"},
    {"-ea|-enableassertions", Form::Scoped, addAssertionRule<true>, "[:SCOPE]", "enable assertions"},
    {"-da|-disableassertions", Form::Scoped, addAssertionRule<false>, "[:SCOPE]", "disable assertions"},
    {"-esa|-enablesystemassertions", Form::Alone, assign<&VmOptions::systemAssertions, true>, "",
     "enable the JDK's own assertions"},
    {"-dsa|-disablesystemassertions", Form::Alone, assign<&VmOptions::systemAssertions, false>},
    {"-Xmx|-mx|-XX:MaxHeapSize=", Form::Joined, setMaxHeap, "SIZE", "limit the heap, as in -Xmx512m"},
    {"-XX:MaxRAMPercentage=", Form::Joined, assignPercentage<&VmOptions::maxHeapPercentage>, "N",
     "without -Xmx, limit it to N% of the memory"},
    {"-XX:MinRAMPercentage=", Form::Joined, assignPercentage<&VmOptions::smallHeapPercentage>},
    {"-Xms|-ms|-XX:InitialHeapSize=|-XX:MinHeapSize=", Form::Joined, assignSize<&VmOptions::initialHeapBytes>},
    {"-XX:InitialRAMPercentage=", Form::Joined, assignPercentage<&VmOptions::initialHeapPercentage>},
    {"-XX:MaxRAMFraction=", Form::Joined, assignFraction<&VmOptions::maxHeapPercentage>},
    {"-XX:MinRAMFraction=", Form::Joined, assignFraction<&VmOptions::smallHeapPercentage>},
    {"-XX:InitialRAMFraction=", Form::Joined, assignFraction<&VmOptions::initialHeapPercentage>},
    {"-XX:MaxRAM=", Form::Joined, assignSize<&VmOptions::memoryBytes>},
    {"-XX:MaxMetaspaceSize=", Form::Joined, assignSize<&VmOptions::maxMetadataBytes>, "SIZE",
     "limit the metadata of loaded classes"},
    {"UseContainerSupport", Form::Switch, assignSwitch<&VmOptions::followsControlGroup>},
    {"IgnoreUnrecognizedVMOptions", Form::Switch, setLeniency},
    {"-Xss|-ss", Form::Joined, setStackSize<1>, "SIZE", "set the size of each thread's stack"},
    {"-XX:ThreadStackSize=", Form::Joined, setStackSize<kKiB>},
    {"-XX:MaxDirectMemorySize=", Form::Joined, setDirectMemory, "SIZE", "limit direct buffers"},
    {"-XX:ActiveProcessorCount=", Form::Joined, assignNumber<&VmOptions::processorCount>, "N",
     "behave as on N processors"},
    {"-XX:ParallelGCThreads=", Form::Joined, assignNumber<&VmOptions::collectorThreads>, "N",
     "collect garbage on at most N threads"},
    {"-XX:MaxGCPauseMillis=", Form::Joined, setPauseGoal, "N", "aim at pauses of at most N ms, instead of 20"},
    {"-XX:ObjectAlignmentInBytes=", Form::Joined, setObjectAlignment},
    {"-Xint", Form::Alone, assign<&VmOptions::mode, ExecutionMode::InterpretOnly>, "", "only interpret"},
    {"-Xcomp", Form::Alone, assign<&VmOptions::mode, ExecutionMode::CompileFirst>, "",
     "compile each method before its first run"},
    {"-Xmixed", Form::Alone, assign<&VmOptions::mode, ExecutionMode::Mixed>},
    {"-Xshare:", Form::Joined, setSharing, "off", "boot the class library instead of restoring it"},
    {"-Xverify:none|-noverify", Form::Alone, assign<&VmOptions::verify, false>},
    {"-Xverify:remote|-Xverify:all|-Xverify|-verify", Form::Alone, assign<&VmOptions::verify, true>},
    {"BytecodeVerificationRemote", Form::Switch, assignSwitch<&VmOptions::verify>},
    {"--enable-preview", Form::Alone, assign<&VmOptions::previewEnabled, true>, "", "allow preview features"},
    {"--module-path|-p", Form::Separate, [](Use use) { return setProperty("jdk.module.path", use.value); }, " PATH",
     "where to find modules"},
    {"--upgrade-module-path", Form::Separate,
     [](Use use) { return setProperty("jdk.module.upgrade.path", use.value); }},
    {"--limit-modules", Form::Separate, [](Use use) { return setProperty("jdk.module.limitmods", use.value); }},
    {"--add-modules", Form::Separate, [](Use use) { return addProperty("jdk.module.addmods", use.value); }, " MODULES",
     "resolve more modules, or keep them in spite of --small"},
    {"--add-reads", Form::Separate, [](Use use) { return addProperty("jdk.module.addreads", use.value); },
     " MODULE=OTHER", "let a module read another"},
    {"--add-exports", Form::Separate, [](Use use) { return addProperty("jdk.module.addexports", use.value); },
     " MODULE/PACKAGE=OTHER", "export a package"},
    {"--add-opens", Form::Separate, [](Use use) { return addProperty("jdk.module.addopens", use.value); },
     " MODULE/PACKAGE=OTHER", "open a package to reflection"},
    {"--patch-module", Form::Separate, [](Use use) { return addProperty("jdk.module.patch", use.value); },
     " MODULE=PATH", "add classes to a module, or replace its own"},
    {"-Xbootclasspath/a:", Form::Joined, appendToBootPath, "PATH", "give the boot loader more jars and folders"},
    {"--show-module-resolution", Form::Alone,
     [](Use) { return setProperty("jdk.module.showModuleResolution", "true"); }},
    {"--enable-native-access", Form::Separate,
     [](Use use) { return addProperty("jdk.module.enable.native.access", use.value); }, " MODULES",
     "let modules call native code"},
    {"--illegal-native-access=", Form::Joined,
     [](Use use) { return setProperty("jdk.module.illegal.native.access", use.value); }},
    {"--sun-misc-unsafe-memory-access=", Form::Joined,
     [](Use use) { return setProperty("sun.misc.unsafe.memory.access", use.value); }},
    {"--save-profile", Form::Separate, setProfilePath, "=FILE", "interpret, and record a profile for jaot build"},
    {"-verbose:class|-verbose", Form::Alone,
     [](Use use) { return addLogRule({use.parser, "class+load,class+unload", use.reason}); }, "",
     "print each class loaded"},
    {"-verbose:gc", Form::Alone, [](Use) { return vmOptions.gcLog.isOn = true; }, "", "print each collection"},
    {"-Xlog", Form::Scoped, addLogRule, "[:WHAT[:OUTPUT]]", "log collections and more, as in -Xlog:gc*:file=gc.log"},
    {"-Xloggc:", Form::Joined, setGcLogPath},
    {"PrintGC", Form::Switch, setGcLogSwitch<&GcLogOptions::isOn>},
    {"PrintGCDetails", Form::Switch, setGcLogSwitch<&GcLogOptions::hasDetails>},
    {"-javaagent:", Form::Joined, addJavaAgent, "JAR[=OPTIONS]", "start a Java agent"},
    {"-agentlib:", Form::Joined, addAgent<false, '='>, "NAME[=OPTIONS]", "start a native agent, such as jdwp"},
    {"-agentpath:", Form::Joined, addAgent<true, '='>, "FILE[=OPTIONS]", "the same, by its library's path"},
    {"-Xrun", Form::Joined, addAgent<false, ':'>},
    {"EnableDynamicAgentLoading", Form::Switch, assignSwitch<&VmOptions::allowsLateAgents>},
    {"DisableAttachMechanism", Form::Switch, assignOpposite<&VmOptions::allowsAttaching>, "",
     "do not answer jcmd, jstack and their like"},
    {"UsePerfData", Form::Switch, assignSwitch<&VmOptions::publishesCounters>},
    {"PerfDisableSharedMem", Form::Switch, assignOpposite<&VmOptions::sharesCounters>},
    {"-XX:StartFlightRecording", Form::Joined, addRecording, "[:SETTINGS]", "start a flight recording"},
    {"-XX:FlightRecorderOptions:|-XX:FlightRecorderOptions=", Form::Joined, assignText<&VmOptions::recorderSettings>},
    {"-Xdiag", Form::Alone, [](Use) { return setProperty("sun.java.launcher.diag", "true"); }},
    {"PrintCompilation", Form::Switch, assignSwitch<&VmOptions::printCompilation>, "", "print each method compiled"},
    {"DumpPerfMapAtExit", Form::Switch, setPerfMap, "", "name the compiled code for perf"},
    {"ShowCodeDetailsInExceptionMessages", Form::Switch, assignSwitch<&VmOptions::helpfulNullPointerMessages>},
    {"DisableExplicitGC", Form::Switch, assignSwitch<&VmOptions::ignoresExplicitGc>, "", "ignore System.gc()"},
    {"ExplicitGCInvokesConcurrent", Form::Switch, assignSwitch<&VmOptions::marksForExplicitGc>},
    {"ExitOnOutOfMemoryError", Form::Switch, assignSwitch<&VmOptions::exitsOnOutOfMemory>, "",
     "exit with 3 when the heap is full"},
    {"CrashOnOutOfMemoryError", Form::Switch, assignSwitch<&VmOptions::crashesOnOutOfMemory>},
    {"HeapDumpOnOutOfMemoryError", Form::Switch, assignSwitch<&VmOptions::wantsHeapDump>, "",
     "dump the heap when it is first full"},
    {"-XX:HeapDumpPath=", Form::Joined, assignText<&VmOptions::heapDumpPath>, "PATH", "the file or folder for that"},
    {"-XX:HeapDumpGzipLevel=", Form::Joined,
     [](Use use) { return parseNumber(use.value, vmOptions.heapDumpGzipLevel) && vmOptions.heapDumpGzipLevel <= 9; }},
    {"-XX:OnOutOfMemoryError=", Form::Joined, addCommands<&VmOptions::outOfMemoryCommands>, "COMMAND",
     "run a command when the heap is first full"},
    {"-XX:OnError=", Form::Joined, addCommands<&VmOptions::crashCommands>, "COMMAND", "run a command after a crash"},
    {"-XX:ErrorFile=", Form::Joined, assignText<&VmOptions::crashReportPath>, "FILE", "keep a crash's report there"},
    {"CreateCoredumpOnCrash", Form::Switch, assignSwitch<&VmOptions::dumpsCore>},
    {"-Xcheck:jni", Form::Alone, assign<&VmOptions::checksJni, true>, "", "report native code's misuse of JNI"},
    {"CheckJNICalls", Form::Switch, assignSwitch<&VmOptions::checksJni>},
    {"-Xrs", Form::Alone, assign<&VmOptions::reducesSignalUsage, true>},
    {"ReduceSignalUsage", Form::Switch, assignSwitch<&VmOptions::reducesSignalUsage>},
    {"MaxFDLimit", Form::Switch, assignSwitch<&VmOptions::raisesFileLimit>},
    {"-Xnoclassgc|-noclassgc", Form::Alone, assign<&VmOptions::unloadsClasses, false>},
    {"ClassUnloading", Form::Switch, assignSwitch<&VmOptions::unloadsClasses>},
    {"-XX:SoftRefLRUPolicyMSPerMB=", Form::Joined, assignNumber<&VmOptions::softMillisecondsPerMiB>},
    {"-XX:AutoBoxCacheMax=", Form::Joined,
     [](Use use) { return checkSize(use) && setProperty("java.lang.Integer.IntegerCache.high", use.value); }},
    {"-XX:GCStressInterval=", Form::Joined, assignNumber<&VmOptions::gcStressInterval>, "N",
     "collect after every N allocations"},
    {"StressMarking", Form::Switch, assignSwitch<&VmOptions::stressesMarking>, "", "mark the old space all the time"},
    {"ForceHotCode", Form::Switch, assignSwitch<&VmOptions::forcesHotCode>, "",
     "optimise every method fully before its first run"},
    {"ForceBaselineCode", Form::Switch, assignSwitch<&VmOptions::forcesBaselineCode>, "",
     "run every method in baseline code"},
    {"StressWithdrawal", Form::Switch, assignSwitch<&VmOptions::stressesWithdrawal>, "",
     "withdraw running code at random"},
    {"-XX:Tiering=", Form::Joined, setTiering, "NAME=N,...", "set the JIT's thresholds"},
    {"-XX:CompileThreshold=", Form::Joined, setThreshold},
    {"VerifyHeap", Form::Switch, assignSwitch<&VmOptions::verifyHeap>, "", "check the heap around each collection"},

    // These tune parts of HotSpot that jaot does not have, and do not change what a program computes.
    {"-server|-client|-Xbatch|-Xdebug|-Xnoagent|-XX:+FlightRecorder", Form::Alone, ignore},
    {"-Xmn|-XX:NewSize=|-XX:MaxNewSize=|-XX:MetaspaceSize=|"
     "-XX:CompressedClassSpaceSize=|-XX:ReservedCodeCacheSize=|-XX:InitialCodeCacheSize=|"
     "-XX:G1HeapRegionSize=",
     Form::Joined, checkSize},
    {"--illegal-access=|-XX:TieredStopAtLevel=|-XX:CICompilerCount=|"
     "-XX:ConcGCThreads=|-XX:GCTimeRatio=|-XX:NewRatio=|-XX:SurvivorRatio=|"
     "-XX:MaxTenuringThreshold=|-XX:MinHeapFreeRatio=|-XX:MaxHeapFreeRatio=|"
     "-XX:MaxInlineLevel=|-XX:MaxInlineSize=|-XX:FreqInlineSize=|"
     "-XX:InitiatingHeapOccupancyPercent=|-XX:SharedArchiveFile=",
     Form::Joined, ignore},
    {"OmitStackTraceInFastThrow|TieredCompilation|BackgroundCompilation|UseSerialGC|UseParallelGC|UseG1GC|UseZGC|"
     "UseShenandoahGC|UseCompressedOops|UseCompressedClassPointers|UseStringDeduplication|UseNUMA|UseLargePages|"
     "UseGCOverheadLimit|UseTransparentHugePages|UseBiasedLocking|UseTLAB|"
     "AlwaysPreTouch|CompactStrings|UseCompactObjectHeaders|ZGenerational|"
     "ParallelRefProcEnabled|DoEscapeAnalysis|"
     "DebugNonSafepoints|UseFastJNIAccessors|CheckIntrinsics|UnlockExperimentalVMOptions|"
     "UnlockDiagnosticVMOptions",
     Form::Switch, ignore},
};

/// The starts of options that HotSpot knows, which change what a program does or the files that it leaves. They are
/// refused even where unknown ones are passed over.
constexpr std::string_view kUnsupportedOptions =
    "-Xbootclasspath|-XX:Flags=|-XX:VMOptionsFile=|-XX:MaxJavaStackTraceDepth=|-XX:-"
    "StackTraceInThrowable|"
    "-XX:+ShowHiddenFrames|-XX:+ShowCarrierFrames|-XX:hashCode=|-XX:AbortVMOnException=|-XX:+UseEpsilonGC|"
    "-XX:-RegisterFinalizersAtInit|-XX:+AlwaysRestoreFPU|-XX:+RestoreMXCSROnJNICalls|-XX:-UseSignalChaining|"
    "-XX:+AllowUserSignalHandlers|-XX:+AllowParallelDefineClass|-XX:+AlwaysLockClassLoader|-XX:-VMContinuations|"
    "-XX:DiagnoseSyncOnValueBasedClasses=|-XX:ErgoHeapSizeLimit=|-XX:+AggressiveHeap|-XX:+ManagementServer|"
    "-XX:-FlightRecorder|-XX:+HeapDumpBeforeFullGC|-XX:+HeapDumpAfterFullGC|-XX:+ShowMessageBoxOnError|"
    "-XX:+PauseAtStartup|-XX:+PauseAtExit|-XX:SelfDestructTimer=|-XX:+ErrorFileToStdout|-XX:+DisplayVMOutputToStderr";

constexpr std::string_view kBootPathOptions[] = {"-Xbootclasspath/a:", "--patch-module=java.", "--patch-module=jdk."};

/// The value that `word` gives to an option of this name and form, if it is that option.
std::optional<std::string_view> matchName(std::string_view word, std::string_view name, Form form) {
  if (form == Form::Switch) {
    bool matches = (word.starts_with("-XX:+") || word.starts_with("-XX:-")) && word.substr(5) == name;
    return matches ? std::optional(word.substr(4, 1)) : std::nullopt;
  }
  if (!word.starts_with(name)) return std::nullopt;
  std::string_view rest = word.substr(name.size());
  if (rest.empty() || form == Form::Joined) return rest;
  if ((form == Form::Scoped && rest[0] == ':') || (form == Form::Separate && rest[0] == '=')) return rest.substr(1);
  return std::nullopt;
}

} // namespace

Checked<size_t> VmOptionParser::applyFirst(std::span<const std::string> words, FunctionRef<Words()> otherNames) {
  const std::string& word = words[0];
  for (const VmOption& option : kOptions) {
    for (const std::string& name : splitAt(option.names, '|')) {
      std::optional<std::string_view> value = matchName(word, name, option.form);
      if (!value) continue;
      bool takesNext = option.form == Form::Separate && word == name;
      if (takesNext && words.size() < 2) return failure("option ", word, " needs a value");
      std::string typed = takesNext ? concat(word, '=', words[1]) : word;
      if (std::string reason; !option.apply({*this, takesNext ? std::string_view(words[1]) : *value, reason}))
        return failure("invalid value in option ", typed, reason.empty() ? "" : ": ", reason);
      auto isStart = [&](std::string_view start) { return typed.starts_with(start); };
      if (!acceptsBootPaths && std::ranges::any_of(kBootPathOptions, isStart))
        return failure("only 'jaot run' can change the JDK's own classes: ", typed);
      vmOptions.arguments.push_back(std::move(typed));
      return size_t{1} + takesNext;
    }
  }
  for (const std::string& start : splitAt(kUnsupportedOptions, '|'))
    if (word.starts_with(start)) return failure("option ", word, " is not supported");
  if (ignoresUnknownFlags && word.starts_with("-XX:")) return size_t{1};
  if (ignoresUnknownExtensions && (word.starts_with("-X") || word.starts_with('_'))) return size_t{1};
  Words names = otherNames();
  std::ranges::copy(namesOf(describeVmOptions()), std::back_inserter(names));
  return failure("unknown option ", word, suggestionFor(splitAt(word, '=')[0], names));
}

Checked<> VmOptionParser::applyAll(std::span<const std::string> words) {
  while (!words.empty()) words = words.subspan(TRY(applyFirst(words)));
  return {};
}

Checked<> VmOptionParser::applyVariable(const char* name) {
  const char* value = secure_getenv(name);
  if (!value) return {};
  Checked<> applied = applyAll(TRY(splitOptionVariable(name, value)));
  if (!applied.ok()) return failure(applied.error().message, " (in ", name, ')');
  return {};
}

Checked<> VmOptionParser::applyAnnounced(const char* name) {
  if (const char* value = secure_getenv(name)) printNotice(concat("Picked up ", name, ": ", value));
  return applyVariable(name);
}

Checked<Words> splitOptionVariable(const char* name, std::string_view value) {
  std::optional<Words> words = splitOutsideQuotes(value);
  if (!words) return failure("unmatched quote in ", name);
  return *words;
}

void describeLaunch(const Launch& launch, std::string_view classPath) {
  if (launch.mode == Launch::Mode::Module) setProperty("jdk.module.main", splitAt(launch.what, '/')[0]);
  setProperty("java.class.path", classPath);
  setProperty("sun.java.command",
              launch.arguments.empty() ? launch.what : concat(launch.what, ' ', joinWith(launch.arguments, " ")));
  setProperty("sun.java.launcher", "SUN_STANDARD");
}

void limitModules(std::string_view modules) {
  setProperty("jdk.module.limitmods", modules);
  // Otherwise those that export nothing, or are incubating, would not be resolved.
  addProperty("jdk.module.addmods", "ALL-SYSTEM,ALL-MODULE-PATH");
}

std::vector<OptionInfo> describeVmOptions() {
  std::vector<OptionInfo> described;
  for (const VmOption& option : kOptions) {
    Words names = splitAt(option.names, '|');
    for (std::string& name : names)
      if (option.form == Form::Switch) name.insert(0, "-XX:+");
    described.push_back({std::move(names), std::string(option.valueName), option.description});
  }
  return described;
}

} // namespace jaot
