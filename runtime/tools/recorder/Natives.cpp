// The natives of jdk.jfr.internal.JVM. Ticks are the nanoseconds of CLOCK_MONOTONIC.
#include "frontend/support/Text.h"
#include "runtime/frames/Frames.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jni/PlatformString.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Unloading.h"
#include "runtime/os/Futex.h"
#include "runtime/tools/recorder/Chunks.h"
#include "runtime/tools/recorder/Constants.h"
#include "runtime/tools/recorder/EventRegistry.h"
#include "runtime/tools/recorder/VmEvents.h"
#include "runtime/tools/recorder/Writers.h"
#include "runtime/tools/state/Library.h"
#include "runtime/tools/state/Stacks.h"

#include <sys/sysinfo.h>
#include <unistd.h>

namespace jaot::recorder {
namespace {

/// Most of them became static in JDK 22, so the receiver of one that has it is dropped.
template <auto Function> constexpr Builtin native(std::string_view name, std::string_view descriptor = {}) {
  return {name, descriptor, [](const Slot* arguments) {
            bool hasReceiver = !static_cast<NativeFrame*>(Thread::current().topFrame)->method->isStatic();
            return detail::callWithSlots(+Function, arguments + hasReceiver);
          }};
}

template <auto Function, class Argument> int64_t locked(Argument argument) {
  std::lock_guard guard(dataLock);
  return Function(argument);
}

Result<bool> create(bool simulatesFailure) {
  prepareToInspectThreads();
  if (!simulatesFailure) TRY(eventClasses::registerAll());
  return !simulatesFailure;
}

/// Has the library announce its texts again, for the next chunk.
Result<> expireStringPool() {
  static constinit KnownClass pool{"jdk/jfr/internal/StringPool"};
  if (!pool->findField("generation")) return callStaticByName<void>(pool->name, "reset");
  static constinit KnownField<int16_t> generation{pool, "generation"};
  TRY(initializeClass(pool));
  generation.setStatic(static_cast<int16_t>(generation.getStatic() % INT16_MAX + 1));
  return {};
}

Result<> setOutput(Object* path) {
  std::string bytes = path ? TRY(toPlatformBytes(path)) : "";
  TRY(expireStringPool());
  chunks::setOutput(bytes);
  return {};
}

bool addStringConstant(int64_t key, Object* string) {
  std::string text = toModifiedUtf8(string);
  std::lock_guard guard(dataLock);
  return constants::addText(key, text), true;
}

int64_t stackKey(int32_t skipped) { return constants::keyOfStack(Thread::current(), skipped); }
int64_t classKey(Mirror* mirror) { return constants::keyOfClass(mirror->reflected); }

void setSamplingPeriod(int64_t type, int64_t milliseconds) {
  settingsOf(type).interval = std::min(milliseconds, INT64_MAX / 2 / kNanosPerMilli) * kNanosPerMilli;
  settingsOf(type).isEnabled = milliseconds > 0;
}

/// A negative count turns throttling off.
bool setThrottle(int64_t type, int64_t count, int64_t milliseconds) {
  settingsOf(type).interval = count < 0 ? 0 : count == 0 ? INT64_MAX / 2 : milliseconds * kNanosPerMilli / count;
  return true;
}

/// The library then passes on its warnings and errors.
void subscribeLogLevel(Object* tag) {
  constexpr int32_t kWarning = 4;
  tag->set(tag->klass->findField("tagSetLevel")->offset, kWarning);
}

void log(int32_t /*tags*/, int32_t /*level*/, Object* message) {
  std::fprintf(stderr, "jaot: flight recorder: %s\n", printable(toUtf8(message)).c_str());
}

template <auto Field> int64_t hostMemory() {
  struct sysinfo machine{};
  return sysinfo(&machine) == 0 ? static_cast<int64_t>(machine.*Field * machine.mem_unit) : 0;
}

Result<Array*> setMethodTraceFilters(Array* classes) {
  if (classes->length == 0) return nullptr;
  return throwNew("java/lang/UnsupportedOperationException",
                  "jaot does not support jdk.MethodTrace or jdk.MethodTiming");
}

constexpr Builtin kBuiltins[] = {
    native<doNothing>("registerNatives"),
    native<always<true>>("isAvailable"),
    native<always<true>>("isProduct"),
    native<create>("createJFR"),
    native<always<true>>("destroyJFR"),
    native<beginRecording>("beginRecording"),
    native<endRecording>("endRecording"),
    native<isRecording>("isRecording"),
    native<[](Object* message) { log(0, 0, message); }>("abort"),
    native<[](Object*, Object* exception) { printThrowable(exception); }>("uncaughtException"),
    native<subscribeLogLevel>("subscribeLogLevel"),
    native<log>("log"),
    native<[] { return newString(concat(getpid())); }>("getPid"),
    native<hostMemory<&sysinfo::totalram>>("hostTotalMemory"),
    native<hostMemory<&sysinfo::totalswap>>("hostTotalSwapMemory"),

    native<[] { return nanosOn(CLOCK_MONOTONIC); }>("counterTime"),
    native<[] { return nanosOn(CLOCK_REALTIME); }>("nanosNow"),
    native<always<kNanosPerSecond>>("getTicksFrequency"),
    native<[] { return 1.0; }>("getTimeConversionFactor"),

    native<[](Object* name) { return typeIdOf(toModifiedUtf8(name)); }>("getTypeId", "(Ljava/lang/String;"),
    native<eventClasses::typeIdOfClass>("getTypeId"),
    native<eventClasses::list>("getAllEventClasses"),
    native<unloading::unloadedCount>("getUnloadedEventClassCount"),
    native<eventClasses::configurationOf>("getHandler"),
    native<eventClasses::configurationOf>("getConfiguration"),
    native<eventClasses::setConfiguration>("setHandler"),
    native<eventClasses::setConfiguration>("setConfiguration"),
    native<always<true>>("getAllowedToDoEventRetransforms"),
    native<eventClasses::instrument>("retransformClasses"),
    native<eventClasses::isInstrumented>("isInstrumented"),
    native<always<false>>("isExcluded", "(Ljava/lang/Class;"),
    native<[](Array* bytes) { chunks::setMetadata(bytes->elements<uint8_t>()); }>("storeMetadataDescriptor"),

    native<[](int64_t type, bool isOn) { settingsOf(type).isEnabled = isOn; }>("setEnabled"),
    native<[](int64_t type, bool isOn) { settingsOf(type).hasStackTrace = isOn; }>("setStackTraceEnabled"),
    native<[](int64_t type, int64_t ticks) { return settingsOf(type).threshold = ticks, true; }>("setThreshold"),
    native<setSamplingPeriod>("setMethodSamplingPeriod"),
    native<setThrottle>("setThrottle"),
    native<[](int32_t depth) { constants::stackDepth = std::max(depth, 1); }>("setStackDepth"),
    native<[](int64_t type, int64_t time) { return emitPeriodic(type, time), true; }>("emitEvent"),
    native<setMethodTraceFilters>("setMethodTraceFilters"),

    native<writers::current>("getEventWriter"),
    native<writers::create>("newEventWriter"),
    native<[](Object* writer, int32_t used, int32_t wanted) { return writers::makeRoom(writer, used, wanted), false; }>(
        "flush", "(L"),
    native<[](int64_t end) { return writers::commit(end), end; }>("commit"),
    native<[](Object* thread) { writers::setExcluded(thread, true); }>("exclude"),
    native<[](Object* thread) { writers::setExcluded(thread, false); }>("include"),
    native<[](Object* thread) { return locked<writers::isExcluded>(thread) != 0; }>("isExcluded"),
    native<locked<constants::keyOfThread, Object*>>("getThreadId"),
    native<locked<classKey, Mirror*>>("getClassId"),
    native<locked<stackKey, int32_t>>("getStackTraceId"),
    native<addStringConstant>("addStringConstant"),

    native<setOutput>("setOutput"),
    native<chunks::flush>("flush"),
    native<chunks::startTime>("getChunkStartNanos"),
    native<chunks::isFull>("shouldRotateDisk"),
    native<[] { chunks::isFinal = true; }>("markChunkFinal"),
    native<[](int64_t bytes) { chunks::mostFileBytes = bytes; }>("setFileNotification"),
    native<[](int64_t bytes) { chunks::mostMemoryBytes = bytes; }>("setMemorySize"),

    // These are about HotSpot's own buffers, its dump after a crash, and events that jaot does not record.
    native<doNothing>("setGlobalBufferCount"),
    native<doNothing>("setGlobalBufferSize"),
    native<doNothing>("setThreadBufferSize"),
    native<doNothing>("setSampleThreads"),
    native<doNothing>("setForceInstrumentation"),
    native<doNothing>("setRepositoryLocation"),
    native<doNothing>("setDumpPath"),
    native<always<nullptr>>("getDumpPath"),
    native<always<true>>("setCutoff"),
    native<doNothing>("setMiscellaneous"),
    native<doNothing>("setCPURate"),
    native<doNothing>("setCPUPeriod"),
    native<doNothing>("emitOldObjectSamples"),
    native<doNothing>("emitDataLoss"),
    native<always<false>>("isContainerized"),
    native<always<nullptr>>("drainStaleMethodTracerIds"),
    // A filter only drops the recorder's own frames from the top of a trace.
    native<always<int64_t{-1}>>("registerStackFilter"),
    native<doNothing>("unregisterStackFilter"),
};
const BuiltinClass registration{"jdk/jfr/internal/JVM", kBuiltins};

} // namespace
} // namespace jaot::recorder
