#include "runtime/tools/state/Flags.h"

#include "frontend/support/Text.h"
#include "runtime/base/Log.h"
#include "runtime/base/Mutex.h"
#include "runtime/base/Options.h"
#include "runtime/heap/Heap.h"
#include "runtime/heap/Limits.h"
#include "runtime/heap/Shape.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/os/Processors.h"
#include "runtime/tools/state/Library.h"

#include <algorithm>

namespace jaot {
namespace {

using Value = Flag::Value;

constinit Mutex lock{"flags"};

Value number(size_t value) { return static_cast<int64_t>(value); }
template <bool Is> Value fixed() { return Is; }
template <auto Field> Value option() { return vmOptions.*Field; }

bool setDumpsHeap(const Value& value) { return vmOptions.wantsHeapDump = std::get<bool>(value), true; }

bool setDumpPath(const Value& value) {
  std::lock_guard guard(lock);
  return vmOptions.heapDumpPath = std::get<std::string>(value), true;
}

bool setGzipLevel(const Value& value) {
  int64_t level = std::get<int64_t>(value);
  return level >= 0 && level <= 9 && (vmOptions.heapDumpGzipLevel = level, true);
}

Value maxDirectMemory() {
  size_t bytes = 0;
  return number(parseNumber(launchProperty("sun.nio.MaxDirectMemorySize"), bytes) ? bytes : 0);
}

/// By name.
constexpr Flag kFlags[] = {
    {"ActiveProcessorCount", [] { return vmOptions.processorCount ? number(vmOptions.processorCount) : int64_t{-1}; }},
    {"ClassUnloading", option<&VmOptions::unloadsClasses>, nullptr, "-Xnoclassgc"},
    {"CompactStrings", fixed<true>},
    {"CrashOnOutOfMemoryError", option<&VmOptions::crashesOnOutOfMemory>},
    {"DisableAttachMechanism", [] { return Value(!vmOptions.allowsAttaching); }},
    {"DisableExplicitGC", option<&VmOptions::ignoresExplicitGc>},
    {"EnableDynamicAgentLoading", [] { return Value(vmOptions.allowsLateAgents.value_or(true)); }},
    {"ErrorFile", option<&VmOptions::crashReportPath>},
    {"ExitOnOutOfMemoryError", option<&VmOptions::exitsOnOutOfMemory>},
    {"ExplicitGCInvokesConcurrent", option<&VmOptions::marksForExplicitGc>},
    {"HeapDumpGzipLevel", [] { return number(vmOptions.heapDumpGzipLevel); }, setGzipLevel},
    {"HeapDumpOnOutOfMemoryError", option<&VmOptions::wantsHeapDump>, setDumpsHeap},
    {"HeapDumpPath", [] { return Value(heapDumpPath()); }, setDumpPath},
    {"InitialHeapSize", [] { return number(heap::limits::initialBytes()); }, nullptr, "-Xms"},
    {"MaxDirectMemorySize", maxDirectMemory},
    {"MaxGCPauseMillis", [] { return number(vmOptions.pauseGoalMillis); }},
    {"MaxHeapSize", [] { return number(heap::maxBytes()); }, nullptr, "-Xmx"},
    {"MaxMetaspaceSize", [] { return number(metaspace::maxBytes()); }},
    {"ObjectAlignmentInBytes", [] { return number(objectAlignment()); }},
    {"OnError", option<&VmOptions::crashCommands>},
    {"OnOutOfMemoryError", option<&VmOptions::outOfMemoryCommands>},
    {"ParallelGCThreads", [] { return number(vmOptions.collectorThreads ?: processorCount()); }},
    {"PrintCompilation", option<&VmOptions::printCompilation>},
    {"PrintGC", [] { return Value(logging::isOn(LogTopic::Gc)); }, nullptr, "-verbose:gc"},
    {"PrintGCDetails", [] { return Value(logging::isOn(LogTopic::GcHeap)); }},
    {"ShowCodeDetailsInExceptionMessages", option<&VmOptions::helpfulNullPointerMessages>},
    {"SoftRefLRUPolicyMSPerMB", [] { return number(vmOptions.softMillisecondsPerMiB); }},
    {"ThreadStackSize", [] { return number(vmOptions.stackBytes / kKiB); }, nullptr, "-Xss"},
    {"UseCompressedClassPointers", fixed<true>},
    {"UseCompressedOops", fixed<true>},
    {"UseContainerSupport", option<&VmOptions::followsControlGroup>},
    {"UseG1GC", fixed<false>},
    {"UseParallelGC", fixed<false>},
    {"UsePerfData", option<&VmOptions::publishesCounters>},
    {"UseSerialGC", fixed<false>},
    {"UseShenandoahGC", fixed<false>},
    {"UseZGC", fixed<false>},
};

constinit std::atomic<Flag::Changer> changers[std::size(kFlags)] = {};

} // namespace

std::string Flag::asOption() const {
  Value value = get();
  if (const bool* isOn = std::get_if<bool>(&value)) return concat("-XX:", *isOn ? '+' : '-', name);
  return concat("-XX:", name, '=', std::visit([](const auto& each) { return concat(each); }, value));
}

bool Flag::isGivenAsOption() const {
  return std::ranges::any_of(vmOptions.arguments, [&](const std::string& word) {
    return word == concat("-XX:+", name) || word == concat("-XX:-", name) ||
           word.starts_with(concat("-XX:", name, '=')) || (!alias.empty() && word.starts_with(alias));
  });
}

Flag::Changer Flag::changedBy() const { return changers[this - kFlags]; }

Checked<> Flag::change(const Value& value, Changer changer) const {
  if (!set) return Error{concat("flag '", name, "' cannot be changed")};
  if (value.index() != get().index() || !set(value)) return Error{concat("that is no value for flag '", name, '\'')};
  changers[this - kFlags] = changer;
  return {};
}

Checked<> Flag::changeTo(std::string_view text) const {
  Value value = std::string(text);
  int64_t count = 0;
  if (std::holds_alternative<bool>(get()) && (text == "1" || text == "0" || text == "true" || text == "false"))
    value = text == "1" || text == "true";
  else if (std::holds_alternative<int64_t>(get()) && parseNumber(text, count))
    value = count;
  return change(value, Changer::Attach);
}

std::span<const Flag> allFlags() { return kFlags; }

const Flag* findFlag(std::string_view name) {
  const Flag* found = std::ranges::find(kFlags, name, &Flag::name);
  return found == std::end(kFlags) ? nullptr : found;
}

std::string heapDumpPath() {
  std::lock_guard guard(lock);
  return vmOptions.heapDumpPath;
}

} // namespace jaot
