// The natives behind the beans for the runtime, class loading and the VM's flags.
#include "runtime/base/Options.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Adoption.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Unloading.h"
#include "runtime/os/Futex.h"

#include <unistd.h>

namespace jaot {
namespace {

constinit KnownClass vmManagement{"sun/management/VMManagementImpl"};
constinit KnownField<bool> currentThreadCpuTimeSupport{vmManagement, "currentThreadCpuTimeSupport"},
    otherThreadCpuTimeSupport{vmManagement, "otherThreadCpuTimeSupport"},
    threadContentionMonitoringSupport{vmManagement, "threadContentionMonitoringSupport"},
    synchronizerUsageSupport{vmManagement, "synchronizerUsageSupport"};

const int64_t startMillis = nanosOn(CLOCK_REALTIME) / kNanosPerMilli, startTicks = nanosOn(CLOCK_MONOTONIC);

Result<Object*> getVersion() { return newString("4.0"); }

/// The other optional features stay off, and the library throws UnsupportedOperationException for them.
void initOptionalSupportFields() {
  currentThreadCpuTimeSupport.setStatic(true);
  otherThreadCpuTimeSupport.setStatic(true);
  threadContentionMonitoringSupport.setStatic(true);
  synchronizerUsageSupport.setStatic(true);
}

bool off() { return false; }
int32_t getProcessId() { return getpid(); }
int64_t getStartupTime() { return startMillis; }
int64_t getUptime() { return (nanosOn(CLOCK_MONOTONIC) - startTicks) / kNanosPerMilli; }

int64_t getUnloadedClassCount() { return unloading::unloadedCount(); }

int64_t getTotalClassCount() {
  unloading::Pause pause;
  int64_t count = unloading::unloadedCount();
  forEachClass([&](Class* klass) {
    count += !klass->isArray() && !klass->isPrimitive() && !klass->awaitsDefinition && !awaitsAdoption(klass);
  });
  return count;
}

bool getVerboseClass() { return vmOptions.verboseClass; }
void setVerboseClass(bool verbose) { vmOptions.verboseClass = verbose; }
bool getVerboseGc() { return vmOptions.verboseGc; }

// jaot has none of HotSpot's flags, so HotSpotDiagnosticMXBean finds that no option exists.
int32_t countFlags() { return 0; }
Result<Array*> getAllFlagNames() { return newStringArray({}); }

Result<> dumpHeap() { return throwNew("java/lang/UnsupportedOperationException", "jaot cannot dump its heap"); }

constexpr Builtin kVmManagement[] = {
    builtin<getVersion>("getVersion0"),
    builtin<initOptionalSupportFields>("initOptionalSupportFields"),
    builtin<off>("isThreadAllocatedMemoryEnabled"),
    builtin<getProcessId>("getProcessId"),
    builtin<getStartupTime>("getStartupTime"),
    builtin<getUptime>("getUptime0"),
    builtin<getTotalClassCount>("getTotalClassCount"),
    builtin<getUnloadedClassCount>("getUnloadedClassCount"),
    builtin<getVerboseClass>("getVerboseClass"),
    builtin<getVerboseGc>("getVerboseGC"),
};
constexpr Builtin kClassLoading[] = {builtin<setVerboseClass>("setVerboseClass")};
constexpr Builtin kFlag[] = {builtin<doNothing>("initialize"), builtin<countFlags>("getInternalFlagCount"),
                             builtin<countFlags>("getFlags"), builtin<getAllFlagNames>("getAllFlagNames")};
constexpr Builtin kDiagnostic[] = {builtin<dumpHeap>("dumpHeap0")};

const BuiltinClass registrations[] = {
    {"sun/management/VMManagementImpl", kVmManagement},
    {"sun/management/ClassLoadingImpl", kClassLoading},
    {"com/sun/management/internal/Flag", kFlag},
    {"com/sun/management/internal/HotSpotDiagnostic", kDiagnostic},
};

} // namespace
} // namespace jaot
