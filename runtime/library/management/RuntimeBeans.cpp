// The natives behind the beans for the runtime, class loading and compilation.
#include "runtime/base/Log.h"
#include "runtime/base/StartTime.h"
#include "runtime/execution/Jit.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Unloading.h"
#include "runtime/os/Futex.h"
#include "runtime/threads/Statistics.h"

#include <unistd.h>

namespace jaot {
namespace {

constinit KnownClass vmManagement{"sun/management/VMManagementImpl"};

Result<Object*> getVersion() { return newString("4.0"); }

/// The VM has every optional feature.
void initOptionalSupportFields() {
  for (const Field& field : vmManagement->fields)
    if (field.isStatic() && field.type == BasicType::Boolean && field.name.ends_with("Support"))
      vmManagement->mirror()->set(field.offset, true);
}

int32_t getProcessId() { return getpid(); }
int64_t getStartupTime() { return startTime::sinceEpoch() / kNanosPerMilli; }
int64_t getUptime() { return startTime::uptimeNanos() / kNanosPerMilli; }

int64_t getCompileTime() { return jit::compilingNanos / kNanosPerMilli; }
int64_t getSafepointCount() { return threads::safepointTotals.count; }
int64_t getSafepointTime() { return threads::safepointTotals.nanos / kNanosPerMilli; }
int64_t getSafepointSyncTime() { return threads::safepointTotals.reachingNanos / kNanosPerMilli; }

template <LogTopic Topic> bool isVerbose() { return logging::isOnStandardOutput(Topic); }
void setVerboseClass(bool isOn) { logging::setOnStandardOutput(LogTopic::ClassLoad, isOn); }

constexpr Builtin kVmManagement[] = {
    builtin<getVersion>("getVersion0"),
    builtin<initOptionalSupportFields>("initOptionalSupportFields"),
    builtin<getCompileTime>("getTotalCompileTime"),
    builtin<getSafepointCount>("getSafepointCount"),
    builtin<getSafepointTime>("getTotalSafepointTime"),
    builtin<getSafepointSyncTime>("getSafepointSyncTime"),
    builtin<getProcessId>("getProcessId"),
    builtin<getStartupTime>("getStartupTime"),
    builtin<getUptime>("getUptime0"),
    builtin<loadedClassCount>("getTotalClassCount"),
    builtin<unloading::unloadedCount>("getUnloadedClassCount"),
    builtin<isVerbose<LogTopic::ClassLoad>>("getVerboseClass"),
    builtin<isVerbose<LogTopic::Gc>>("getVerboseGC"),
};
constexpr Builtin kClassLoading[] = {builtin<setVerboseClass>("setVerboseClass")};

const BuiltinClass registrations[] = {
    {"sun/management/VMManagementImpl", kVmManagement},
    {"sun/management/ClassLoadingImpl", kClassLoading},
};

} // namespace
} // namespace jaot
