// Making environments, and JVMTI's functions for their capabilities and events.
#include "runtime/base/ReleaseTraits.h"
#include "runtime/code/Debugging.h"
#include "runtime/library/jni/Invocation.h"
#include "runtime/linking/Withholding.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/tools/agents/Debugger.h"
#include "runtime/tools/agents/Functions.h"

namespace jaot::jvmti {
namespace {

/// These change how the program is compiled, and so must first be asked for before it starts.
constexpr uint64_t kOfDebuggers = can::kWatchModification | can::kWatchAccess | can::kAccessLocals | can::kStep |
                                  can::kSeeExceptions | can::kSeeFramePops | can::kBreak | can::kSeeEntries |
                                  can::kSeeExits;
constexpr uint64_t kAlways =
    can::kTag | can::kGetBytecodes | can::kGetSynthetic | can::kGetOwnedMonitors | can::kGetContendedMonitor |
    can::kGetMonitorUsage | can::kRedefine | can::kSignal | can::kGetSourceFile | can::kGetLines |
    can::kGetDebugExtension | can::kKeepMethodOrder | can::kSuspend | can::kRedefineAny | can::kTimeOwnThread |
    can::kTimeThreads | can::kHookAllClasses | can::kSeeMonitors | can::kSeeCollections | can::kSeeFrees |
    can::kGetMonitorDepths | can::kGetConstantPool | can::kPrefixNatives | can::kRetransform | can::kRetransformAny;

using CapabilityWords = std::array<uint64_t, 2>;
jvmtiCapabilities toCapabilities(uint64_t bits) { return std::bit_cast<jvmtiCapabilities>(CapabilityWords{bits, 0}); }

uint64_t bitsOf(const jvmtiCapabilities& capabilities) {
  uint64_t bits = 0;
  std::memcpy(&bits, &capabilities, sizeof bits);
  return bits;
}

uint64_t potentialOf(const Environment& environment) {
  uint64_t bits = kAlways | (jdk::traits().hasVirtualThreads ? can::kSeeVirtualThreads : 0);
  if (phase == JVMTI_PHASE_ONLOAD || debugging::interpretsAllFlag != nullptr) bits |= kOfDebuggers;
  // Two agents would resume each other's threads.
  forEachEnvironment([&](const Environment& other) {
    if (&other != &environment) bits &= ~(other.capabilities & can::kSuspend);
  });
  return bits;
}

Status getPotential(Environment& environment, jvmtiCapabilities& result) {
  return result = toCapabilities(potentialOf(environment)), kOk;
}

Status getCapabilities(Environment& environment, jvmtiCapabilities& result) {
  return result = toCapabilities(environment.capabilities), kOk;
}

Status addCapabilities(Environment& environment, const jvmtiCapabilities& wanted) {
  uint64_t bits = bitsOf(wanted);
  if (bits & ~potentialOf(environment)) return JVMTI_ERROR_NOT_AVAILABLE;
  if (bits & kOfDebuggers) debugger::start();
  if (bits & (can::kRedefine | can::kRetransform)) debugging::expectsRedefinition = true;
  environment.capabilities |= bits;
  return kOk;
}

Status relinquishCapabilities(Environment& environment, const jvmtiCapabilities& unwanted) {
  return environment.capabilities &= ~bitsOf(unwanted), kOk;
}

uint64_t capabilityFor(jvmtiEvent event) {
  if (event == kVirtualThreadStart || event == kVirtualThreadEnd) return can::kSeeVirtualThreads;
  switch (event) {
  case JVMTI_EVENT_EXCEPTION:
  case JVMTI_EVENT_EXCEPTION_CATCH: return can::kSeeExceptions;
  case JVMTI_EVENT_SINGLE_STEP: return can::kStep;
  case JVMTI_EVENT_FRAME_POP: return can::kSeeFramePops;
  case JVMTI_EVENT_BREAKPOINT: return can::kBreak;
  case JVMTI_EVENT_FIELD_ACCESS: return can::kWatchAccess;
  case JVMTI_EVENT_FIELD_MODIFICATION: return can::kWatchModification;
  case JVMTI_EVENT_METHOD_ENTRY: return can::kSeeEntries;
  case JVMTI_EVENT_METHOD_EXIT: return can::kSeeExits;
  case JVMTI_EVENT_MONITOR_WAIT ... JVMTI_EVENT_MONITOR_CONTENDED_ENTERED: return can::kSeeMonitors;
  case JVMTI_EVENT_GARBAGE_COLLECTION_START:
  case JVMTI_EVENT_GARBAGE_COLLECTION_FINISH: return can::kSeeCollections;
  case JVMTI_EVENT_OBJECT_FREE: return can::kSeeFrees;
  case JVMTI_EVENT_NATIVE_METHOD_BIND ... JVMTI_EVENT_COMPILED_METHOD_UNLOAD:
  case JVMTI_EVENT_RESOURCE_EXHAUSTED:
  case JVMTI_EVENT_VM_OBJECT_ALLOC:
  case JVMTI_EVENT_SAMPLED_OBJECT_ALLOC: return can::kNever;
  default: return 0;
  }
}

Status setMode(Environment& environment, bool isOn, jvmtiEvent event, jthread reference) {
  if (event < JVMTI_MIN_EVENT_TYPE_VAL || event > kVirtualThreadEnd) return JVMTI_ERROR_INVALID_EVENT_TYPE;
  if (isOn && !environment.has(capabilityFor(event))) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  Object* thread = jni::resolve(reference);
  if (reference && (!thread || !thread->klass->isSubtypeOf(known::thread))) return JVMTI_ERROR_INVALID_THREAD;
  {
    int64_t id = thread ? threads::idOf(thread) : 0;
    std::lock_guard guard(environmentLock);
    auto changed = [&](uint64_t events) { return isOn ? events | bitOf(event) : events & ~bitOf(event); };
    if (thread)
      environment.threads[id].events = changed(environment.threads[id].events);
    else
      environment.globalEvents = changed(environment.globalEvents);
  }
  updateEvents();
  return kOk;
}

// NOLINTNEXTLINE(cert-dcl50-cpp): the interface declares it so
Status setNotificationMode(jvmtiEnv* handle, jvmtiEventMode mode, jvmtiEvent event, jthread thread, ...) {
  if (mode != JVMTI_ENABLE && mode != JVMTI_DISABLE) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  return Exported<setMode, 0, Runs::InVm>::call(handle, mode == JVMTI_ENABLE, event, thread);
}

Status setCallbacks(Environment& environment, const jvmtiEventCallbacks* callbacks, jint size) {
  if (size < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  Callbacks copy{};
  if (callbacks) std::memcpy(static_cast<void*>(&copy), callbacks, std::min<size_t>(size, sizeof copy));
  environment.callbacks = copy;
  return kOk;
}

Status dispose(Environment& environment) {
  environment.isDisposed = true;
  {
    std::lock_guard guard(environmentLock);
    environment.tags.clear();
    environment.threads.clear();
  }
  updateEvents();
  debugger::updateAllClasses();
  return kOk;
}

jint makeEnvironment(void** result, jint version) {
  if ((version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR > static_cast<jint>(host.release))
    return JNI_EVERSION;
  auto* environment = new Environment;
  environment->functions = &functionTable();
  Thread::current().unblocked([&] {
    withholding::start();
    std::lock_guard guard(environmentLock);
    std::atomic<Environment*>* end = &firstEnvironment;
    while (*end) end = &end->load()->next;
    *end = environment;
  });
  *result = static_cast<jvmtiEnv*>(environment);
  return JNI_OK;
}

[[gnu::constructor]] void offerInterface() { jni::getToolInterface = makeEnvironment; }

} // namespace

bool Environment::wants(jvmtiEvent event) {
  if (globalEvents & bitOf(event)) return true;
  Object* thread = Thread::current().currentThread.get();
  if (!(anyEvents & bitOf(event)) || !thread) return false;
  int64_t id = jaot::threads::idOf(thread);
  std::lock_guard guard(environmentLock);
  auto found = threads.find(id);
  return found != threads.end() && found->second.events & bitOf(event);
}

void addEnvironmentFunctions(Table& table) {
  table.GetPotentialCapabilities = exportedAnywhere<getPotential>;
  table.GetCapabilities = exportedAnywhere<getCapabilities>;
  table.AddCapabilities = exported<addCapabilities>;
  table.RelinquishCapabilities = exportedAnywhere<relinquishCapabilities>;
  table.SetEventNotificationMode = setNotificationMode;
  table.SetEventCallbacks = exportedAnywhere<setCallbacks>;
  table.DisposeEnvironment = exported<dispose>;
  table.GetEnvironmentLocalStorage =
      exportedAnywhere<[](Environment& self, void*& data) { return data = const_cast<void*>(self.storage), kOk; }>;
  table.SetEnvironmentLocalStorage =
      exportedAnywhere<[](Environment& self, const void* data) { return self.storage = data, kOk; }>;
}

} // namespace jaot::jvmti
