// JVMTI's functions for memory, properties, searching for classes, timers and the VM itself.
#include "runtime/base/Log.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jni/PlatformString.h"
#include "runtime/os/Processors.h"
#include "runtime/tools/agents/BootSearch.h"
#include "runtime/tools/agents/Functions.h"

#include <unistd.h>

namespace jaot::jvmti {
namespace {

using Self = Environment&;

Status allocate(Self /*self*/, jlong size, uint8_t*& memory) {
  if (size < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  memory = size ? static_cast<uint8_t*>(std::malloc(size)) : nullptr;
  return memory || !size ? kOk : JVMTI_ERROR_OUT_OF_MEMORY;
}

/// The library's own table, which no security manager guards.
Object* properties() { return KnownField<Object*>{known::system, "props"}.getStatic(); }

Status getProperty(Self /*self*/, const char& name, char*& value) {
  value = nullptr;
  Status status = statusOf([&]() -> Result<> {
    if (Object* found = TRY(callByName(properties(), "getProperty", TRY(newString(&name)))))
      value = copyText(toModifiedUtf8(found));
    return {};
  }());
  return status == kOk && !value ? JVMTI_ERROR_NOT_AVAILABLE : status;
}

Status getPropertyNames(Self /*self*/, jint& count, char**& list) {
  return statusOf([&]() -> Result<> {
    Array* names = TRY(callByName<Array*>(TRY(callByName(properties(), "stringPropertyNames")), "toArray"));
    giveList(names->elements<Ref>(), count, list, [](Ref name) { return copyText(toModifiedUtf8(name.get())); });
    return {};
  }());
}

Status setProperty(Self /*self*/, const char& name, const char* value) {
  if (phase != JVMTI_PHASE_ONLOAD) return JVMTI_ERROR_WRONG_PHASE;
  // The library has read its own by now, and would not see a change.
  std::string_view key = &name;
  if (key.starts_with("java.") || key.starts_with("jdk.") || key.starts_with("sun.")) return JVMTI_ERROR_NOT_AVAILABLE;
  return statusOf([&]() -> Result<> {
    if (value) TRY(callByName(properties(), "setProperty", TRY(newString(key)), TRY(newString(value))));
    return {};
  }());
}

Status addToBootSearch(Self /*self*/, const char& path) {
  // At start-up, as with -Xbootclasspath/a, what cannot be opened is passed over.
  return appendToBootSearch(&path) || phase == JVMTI_PHASE_ONLOAD ? kOk : JVMTI_ERROR_ILLEGAL_ARGUMENT;
}

Status addToSystemSearch(Self /*self*/, const char& path) {
  if (phase == JVMTI_PHASE_LIVE && access(&path, R_OK) != 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  Object* loader = KnownField<Object*>{known::classLoader, "scl"}.getStatic();
  Method* append = nullptr;
  for (Class* klass = loader->klass; klass && !append; klass = klass->super)
    append = klass->findMethod("appendToClassPathForInstrumentation", "(Ljava/lang/String;)V");
  if (!append) return JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED;
  return statusOf([&]() -> Result<> { return call(append, loader, TRY(newPlatformString(&path))); }());
}

Status setVerbose(Self /*self*/, jvmtiVerboseFlag flag, jboolean isOn) {
  if (flag != JVMTI_VERBOSE_GC && flag != JVMTI_VERBOSE_CLASS) return isOn ? JVMTI_ERROR_NOT_AVAILABLE : kOk;
  logging::setOnStandardOutput(flag == JVMTI_VERBOSE_GC ? LogTopic::Gc : LogTopic::ClassLoad, isOn);
  return kOk;
}

template <jvmtiTimerKind Kind> Status getTimerInfo(Self /*self*/, jvmtiTimerInfo& info) {
  return info = {.max_value = -1, .kind = Kind}, kOk;
}

template <clockid_t Clock> Status getTime(Self /*self*/, jlong& nanos) { return nanos = nanosOn(Clock), kOk; }

template <class Info> Status getNoExtensions(Self /*self*/, jint& count, Info*& list) {
  return count = 0, list = nullptr, kOk;
}

} // namespace

std::string_view nameOfError(Status status) {
  switch (status) {
#define ERROR(name)                                                                                                    \
  case JVMTI_ERROR_##name: return "JVMTI_ERROR_" #name;
#include "runtime/tools/agents/Errors.def"
#undef ERROR
  }
  return {};
}

void addSystemFunctions(Table& table) {
  table.Allocate = exportedAnywhere<allocate>;
  table.Deallocate = [](jvmtiEnv*, uint8_t* memory) { return std::free(memory), kOk; };
  table.GetSystemProperty = exported<getProperty>;
  table.GetSystemProperties = exported<getPropertyNames>;
  table.SetSystemProperty = exported<setProperty>;
  table.AddToBootstrapClassLoaderSearch = exported<addToBootSearch>;
  table.AddToSystemClassLoaderSearch = exported<addToSystemSearch>;
  table.SetVerboseFlag = exportedAnywhere<setVerbose>;
  table.GetPhase = exportedAnywhere<[](Self, jvmtiPhase& result) { return result = phase, kOk; }>;
  table.GetVersionNumber = exportedAnywhere<[](Self, jint& version) {
    return version = JVMTI_VERSION_INTERFACE_JVMTI | static_cast<jint>(host.release) << JVMTI_VERSION_SHIFT_MAJOR, kOk;
  }>;
  table.GetErrorName = exportedAnywhere<[](Self, Status status, char*& name) {
    return nameOfError(status).empty() ? JVMTI_ERROR_ILLEGAL_ARGUMENT : (name = copyText(nameOfError(status)), kOk);
  }>;
  table.GetJLocationFormat =
      exportedAnywhere<[](Self, jvmtiJlocationFormat& format) { return format = JVMTI_JLOCATION_JVMBCI, kOk; }>;
  table.GetAvailableProcessors =
      exportedAnywhere<[](Self, jint& count) { return count = static_cast<jint>(processorCount()), kOk; }>;
  table.GetTimerInfo = exportedAnywhere<getTimerInfo<JVMTI_TIMER_ELAPSED>>;
  table.GetTime = exportedAnywhere<getTime<CLOCK_MONOTONIC>>;
  table.GetCurrentThreadCpuTimerInfo = exportedAnywhere<getTimerInfo<JVMTI_TIMER_TOTAL_CPU>, can::kTimeOwnThread>;
  table.GetCurrentThreadCpuTime = exportedAnywhere<getTime<CLOCK_THREAD_CPUTIME_ID>, can::kTimeOwnThread>;
  table.GetThreadCpuTimerInfo = exportedAnywhere<getTimerInfo<JVMTI_TIMER_TOTAL_CPU>, can::kTimeThreads>;
  table.GetExtensionFunctions = exportedAnywhere<getNoExtensions<jvmtiExtensionFunctionInfo>>;
  table.GetExtensionEvents = exportedAnywhere<getNoExtensions<jvmtiExtensionEventInfo>>;
}

} // namespace jaot::jvmti
