#include "runtime/tools/commands/Commands.h"

#include "runtime/base/Log.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/base/StartTime.h"
#include "runtime/base/Writing.h"
#include "runtime/heap/Heap.h"
#include "runtime/heap/Statistics.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jni/PlatformString.h"
#include "runtime/library/natives/SystemProps.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/os/Futex.h"
#include "runtime/tools/agents/Agents.h"
#include "runtime/tools/commands/ManagementAgent.h"
#include "runtime/tools/recorder/Recorder.h"
#include "runtime/tools/state/DumpFile.h"
#include "runtime/tools/state/Flags.h"
#include "runtime/tools/state/HeapDump.h"
#include "runtime/tools/state/Library.h"
#include "runtime/tools/state/ThreadDump.h"

#include <algorithm>

namespace jaot::commands {
namespace {

using Output = Result<std::string>;

std::string textOfBytes(Array* bytes) { return {bytes->data<char>(), static_cast<size_t>(bytes->length)}; }

Output help(const Arguments& arguments) {
  if (!arguments.has("command")) {
    std::string text = "The following commands are available:\n";
    for (const Command& command : all())
      text += concat(command.name, arguments.isOn("-all") ? concat("\n\t", command.description, '\n') : "", '\n');
    return text + "\nFor more information about a specific command use 'help <command>'.\n";
  }
  const Command* command = find(arguments["command"]);
  if (!command) return concat("Help unavailable : '", printableLine(arguments["command"]), "' : No such command\n");
  std::string text = concat(command->name, '\n', command->description, "\n\nImpact: ", command->impact, "\n\n");
  if (!command->recorderClass.empty()) return text + TRY(recorder::helpOf(command->recorderClass));
  std::string details;
  text += concat("Syntax: ", command->name);
  for (const Parameter& parameter : command->parameters) {
    std::string word = parameter.isPositional()                    ? concat('<', parameter.name, '>')
                       : parameter.kind == Parameter::Kind::Switch ? concat(parameter.name)
                                                                   : concat(parameter.name, "=<value>");
    text += parameter.kind == Parameter::Kind::RequiredPositional ? concat(' ', word) : concat(" [", word, ']');
    details += concat('\t', parameter.name, " : ", parameter.description, '\n');
  }
  return concat(text, details.empty() ? "\n" : "\n\n", details);
}

Output printThreads(const Arguments& arguments) { return dumpThreads(arguments.isOn("-l")); }

Output dumpThreadsToFile(const Arguments& arguments) {
  std::string path = expandPlaceholders(arguments["filepath"]), format = arguments["-format"];
  bool isJson = format == "json", overwrites = arguments.isOn("-overwrite");
  if (!isJson && !format.empty() && format != "plain") return throwIllegalArgument("The format must be plain or json");
  if (jdk::traits().hasVirtualThreads)
    return textOfBytes(TRY(callStaticByName<Array*>(
        "jdk/internal/vm/ThreadDumper", isJson ? "dumpThreadsToJson(Ljava/lang/S" : "dumpThreads(Ljava/lang/S",
        TRY(newPlatformString(path)), overwrites)));
  if (isJson) return throwIllegalArgument("The format json needs JDK 21 or later");
  auto write = [&]() -> Checked<size_t> {
    DumpFile file;
    TRY(file.create(path, overwrites, /*gzipLevel=*/0));
    file.write(bytesOf(dumpThreads(/*withSynchronizers=*/false)));
    return file.close();
  };
  Checked<size_t> written = write();
  return written.ok() ? concat("Created ", printableLine(path), '\n')
                      : concat("Failed to write ", printableLine(path), ": ", written.error().message, '\n');
}

Output dumpHeapToFile(const Arguments& arguments) {
  HeapDumpRequest request{expandPlaceholders(arguments["filename"]), !arguments.isOn("-all"),
                          arguments.isOn("-overwrite")};
  if (arguments.has("-gz") && (!parseNumber(arguments["-gz"], request.gzipLevel) || request.gzipLevel - 1 >= 9))
    return concat("Compression level out of range (1-9): ", printableLine(arguments["-gz"]), '\n');
  std::string text;
  dumpHeapAndReport(request, [&](const std::string& line) { text += line; });
  return text;
}

Output printHistogram(const Arguments& arguments) { return classHistogram(!arguments.isOn("-all")); }

Output describeHeap(const Arguments& /*arguments*/) {
  return concat(" jaot heap       total ", heap::committedBytes() / kKiB, "K, used ", heap::usedBytes() / kKiB,
                "K, max ", heap::maxBytes() / kKiB, "K\n  ", heap::youngCollections().count, " young and ",
                heap::fullCollections().count, " full collections\n Metaspace       used ",
                metaspace::usedBytes() / kKiB, "K, max ", metaspace::maxBytes() / kKiB, "K\n");
}

Output collect(const Arguments& /*arguments*/) { return heap::collect("Diagnostic Command"), std::string(); }

Output runFinalization(const Arguments& /*arguments*/) {
  TRY(callStaticByName<void>("java/lang/System", "runFinalization"));
  return std::string();
}

Output printVersion(const Arguments& /*arguments*/) {
  return concat(kVmName, " version ", vmVersion(), "\nJDK ", TRY(systemProperty("java.version")), '\n');
}

Output printFlags(const Arguments& arguments) {
  std::string text;
  for (const Flag& flag : allFlags())
    if (arguments.isOn("-all") || flag.isGivenAsOption() || flag.changedBy() != Flag::Changer::None ||
        flag.name == "MaxHeapSize" || flag.name.starts_with("UseCompressed"))
      text += printableLine(flag.asOption()) + (arguments.isOn("-all") ? '\n' : ' ');
  return text.ends_with('\n') ? text : text + '\n';
}

Output setFlag(const Arguments& arguments) {
  const Flag* flag = findFlag(arguments["name"]);
  if (!flag) return concat("flag ", printableLine(arguments["name"]), " does not exist\n");
  Checked<> changed = flag->changeTo(arguments["value"]);
  return changed.ok() ? std::string() : changed.error().message + '\n';
}

Output printUptime(const Arguments& arguments) {
  std::string date = arguments.isOn("-date") ? formatTime("%Y-%m-%dT%H:%M:%S%z: ", nanosOn(CLOCK_REALTIME)) : "";
  return date + formatted("%.3f s\n", secondsOf(startTime::uptimeNanos()));
}

Output printCommandLine(const Arguments& /*arguments*/) {
  auto line = [](std::string_view title, std::string_view value) {
    return concat(title, ": ", printableLine(value), '\n');
  };
  return concat("VM Arguments:\n",
                vmOptions.arguments.empty() ? "" : line("jvm_args", joinWith(vmOptions.arguments, " ")),
                line("java_command", launchProperty("sun.java.command")),
                line("java_class_path (initial)", launchProperty("java.class.path")),
                line("Launcher Type", launchProperty("sun.java.launcher")));
}

Output printProperties(const Arguments& /*arguments*/) { return serializedProperties(/*ofAgent=*/false); }

Output configureLog(const Arguments& arguments) {
  if (arguments.isOn("list")) return logging::describeOutputs();
  if (arguments.isOn("rotate")) return logging::rotate(), std::string();
  if (!arguments.isOn("disable") && !arguments.has("what") && !arguments.has("output") && !arguments.has("decorators"))
    return throwIllegalArgument("VM.log needs what, output, decorators, disable, list or rotate");
  Checked<Words> unmatched = logging::apply(
      arguments.isOn("disable") ? "disable"
                                : concat(arguments["what"], ":\"", arguments["output"], "\":", arguments["decorators"],
                                         ':', arguments["output_options"]));
  if (!unmatched.ok()) return printableLine(unmatched.error().message) + '\n';
  return unmatched->empty() ? "" : concat("jaot logs nothing under ", joinWith(*unmatched, ", "), '\n');
}

Output loadAgent(const Arguments& arguments) {
  AgentOption agent{arguments["library"], /*isPath=*/true};
  if (arguments.has("options")) agent.options = arguments["options"];
  if (agent.library.ends_with(".jar"))
    agent = {"instrument", /*isPath=*/false, agent.library + (agent.options ? '=' + *agent.options : "")};
  return concat("return code: ", TRY(agents::attach(agent)), '\n');
}

/// Calls a method of the JDK's JMX agent.
template <class... Values> Result<Object*> callAgent(std::string_view name, Values... values) {
  return call<Object*>(methodNamed(TRY(managementAgent::agentClass()), name, sizeof...(values)), values...);
}

Output startLocalAgent(const Arguments& /*arguments*/) { return TRY(callAgent("startLocalManagementAgent")), ""; }
Output stopAgent(const Arguments& /*arguments*/) { return TRY(callAgent("stopRemoteManagementAgent")), ""; }
Output printAgentStatus(const Arguments& /*arguments*/) { return toUtf8(TRY(callAgent("getManagementAgentStatus"))); }

Output startAgent(const Arguments& arguments) {
  std::optional<Words> settings = splitOutsideQuotes(arguments.text);
  if (!settings) return throwIllegalArgument("Format error in diagnostic command arguments");
  for (std::string& setting : *settings) setting.insert(0, "com.sun.management.");
  return TRY(callAgent("startRemoteManagementAgent", TRY(newPlatformString(joinWith(*settings, ","))))), "";
}

using enum Parameter::Kind;
constexpr Parameter kAll{"-all", Switch, "include unreachable objects, and so do not collect first"},
    kOverwrite{"-overwrite", Switch, "replace a file that exists"},
    kParallel{"-parallel", Option, "how many threads may be used; one is"};
constexpr Parameter kHelp[] = {{"-all", Switch, "describe every command"}, {"command", Positional, "its name"}},
                    kThreadPrint[] = {{"-l", Switch, "list the locks of java.util.concurrent"},
                                      {"-e", Switch, "accepted for scripts; there are no further details"}},
                    kThreadFile[] = {kOverwrite,
                                     {"-format", Option, "plain or json"},
                                     {"filepath", RequiredPositional, "the file"}},
                    kHeapDump[] = {kAll,
                                   kOverwrite,
                                   kParallel,
                                   {"-gz", Option, "compress at this level, from 1 to 9"},
                                   {"filename", RequiredPositional, "the file"}},
                    kHistogram[] = {kAll, kParallel}, kFlags[] = {{"-all", Switch, "list every flag"}},
                    kSetFlag[] = {{"name", RequiredPositional, "the flag"}, {"value", Positional, "its new value"}},
                    kUptime[] = {{"-date", Switch, "print the date too"}},
                    kLog[] = {{"what", Option, "the selections, as for -Xlog"},
                              {"output", Option, "stdout, stderr or a file"},
                              {"output_options", Option, "filecount and filesize"},
                              {"decorators", Option, "what starts each line"},
                              {"disable", Switch, "stop all logging"},
                              {"list", Switch, "show the outputs"},
                              {"rotate", Switch, "start new files"}},
                    kAgent[] = {{"library", RequiredPositional, "the path of a library or a jar"},
                                {"options", Positional, "for the agent"}};

constexpr std::string_view kLow = "Low", kByThreads = "Medium: Depends on the number of threads.",
                           kByHeap = "High: Depends on Java heap size and content.";

constexpr Command recorderCommand(std::string_view name, std::string_view klass, std::string_view description) {
  return {.name = name, .description = description, .impact = kLow, .recorderClass = klass};
}

constexpr Command kCommands[] = {
    {"GC.class_histogram", printHistogram, "Count the objects of each class.", kByHeap, kHistogram},
    {"GC.heap_dump", dumpHeapToFile, "Write the heap to an HPROF file.", kByHeap, kHeapDump, /*isRemote=*/false},
    {"GC.heap_info", describeHeap, "Show how full the heap is.", kLow},
    {"GC.run", collect, "Collect all garbage.", kByHeap},
    {"GC.run_finalization", runFinalization, "Run the finalizers that are due.", kByHeap},
    recorderCommand("JFR.check", "DCmdCheck", "List the flight recordings."),
    recorderCommand("JFR.dump", "DCmdDump", "Copy a flight recording to a file."),
    recorderCommand("JFR.start", "DCmdStart", "Start a flight recording."),
    recorderCommand("JFR.stop", "DCmdStop", "Stop a flight recording."),
    {"JVMTI.agent_load", loadAgent, "Start an agent.", kLow, kAgent, /*isRemote=*/false},
    {"ManagementAgent.start",
     startAgent,
     "Start the JMX server, with settings such as jmxremote.port=N.",
     kLow,
     {},
     false},
    {"ManagementAgent.start_local", startLocalAgent, "Start the JMX server for this machine.", kLow, {}, false},
    {"ManagementAgent.status", printAgentStatus, "Show whether the JMX server runs.", kLow, {}, false},
    {"ManagementAgent.stop", stopAgent, "Stop the remote JMX server.", kLow, {}, false},
    {"Thread.dump_to_file", dumpThreadsToFile, "Write all threads, virtual ones too, to a file.", kByThreads,
     kThreadFile, false},
    {"Thread.print", printThreads, "Show every thread's frames and locks.", kByThreads, kThreadPrint},
    {"VM.command_line", printCommandLine, "Show how the VM was started.", kLow},
    {"VM.flags", printFlags, "Show the VM's flags.", kLow, kFlags},
    {"VM.log", configureLog, "Change or list what is logged.", kLow, kLog},
    {"VM.set_flag", setFlag, "Change a flag.", kLow, kSetFlag},
    {"VM.system_properties", printProperties, "Show the system properties.", kLow},
    {"VM.uptime", printUptime, "Show how long the VM has run.", kLow, kUptime},
    {"VM.version", printVersion, "Show the versions of the VM and the JDK.", kLow},
    {"help", help, "List the commands, or describe one.", kLow, kHelp},
};

} // namespace

std::span<const Command> all() { return kCommands; }

const Command* find(std::string_view name) {
  const Command* found = std::ranges::find(kCommands, name, &Command::name);
  return found == std::end(kCommands) ? nullptr : found;
}

Result<std::string> execute(std::string_view line, bool isRemote) {
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  std::string_view name = line.substr(0, line.find(' ')), rest = line.substr(name.size());
  const Command* command = find(name);
  if (!command || (isRemote && !command->isRemote)) return throwIllegalArgument("Unknown diagnostic command");
  if (!command->recorderClass.empty())
    return recorder::runCommand(command->recorderClass, isRemote ? "mbean" : "attach", rest, ' ');
  // The JDK's agent has many settings, and checks them itself.
  Arguments arguments = command->run == startAgent ? Arguments() : TRY(Arguments::parse(rest, command->parameters));
  arguments.text = rest;
  return command->run(arguments);
}

Result<std::string> serializedProperties(bool ofAgent) {
  std::string_view method = ofAgent ? "serializeAgentPropertiesToByteArray" : "serializePropertiesToByteArray()";
  return textOfBytes(TRY(callStaticByName<Array*>("jdk/internal/vm/VMSupport", method)));
}

} // namespace jaot::commands
