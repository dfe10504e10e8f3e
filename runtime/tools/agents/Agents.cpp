#include "runtime/tools/agents/Agents.h"

#include "frontend/support/Text.h"
#include "runtime/arch/FloatingMode.h"
#include "runtime/base/Refusal.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/Exceptions.h"
#include "runtime/library/jni/Libjava.h"
#include "runtime/sync/Fibers.h"
#include "runtime/tools/agents/Events.h"
#include "runtime/tools/agents/Transformers.h"
#include "runtime/tools/state/Library.h"

#include <algorithm>
#include <cstring>
#include <dlfcn.h>

namespace jaot::agents {
namespace {

using namespace jvmti;

constinit Mutex lock{"agents"};
[[clang::no_destroy]] constinit std::vector<void*> libraries;

/// The JDK's own folder comes before those that the system searches.
Result<void*> openLibraryOf(const AgentOption& agent) {
  std::string file = agent.isPath ? agent.library : concat("lib", agent.library, ".so"), failure;
  if (std::string_view module = moduleOf(agent); !module.empty())
    TRY(requireModule(module, "the agent " + agent.library));
  TRY(jni::loadLibjava());
  fibers::guardStacks();
  void* library = nullptr;
  TRY(jni::NativeFrame().run([&] {
    processor::StandardFloatingMode mode;
    if (!agent.isPath) library = host.openLibrary(concat(host.javaHome, "/lib/", file).c_str());
    if (!library) library = host.openLibrary(file.c_str());
    if (!library) failure = dlerror();
  }));
  if (library) return library;
  return throwIllegalArgument(concat("Could not find agent library ", agent.library,
                                     agent.isPath ? " in absolute path" : " on the library path",
                                     ", with error: ", failure));
}

/// Gives whether it is new.
bool remember(void* library) {
  std::lock_guard guard(lock);
  if (std::ranges::count(libraries, library)) return false;
  libraries.push_back(library);
  return true;
}

Result<int> enter(const AgentOption& agent, const char* function) {
  void* library = TRY(openLibraryOf(agent));
  auto* entry = reinterpret_cast<jint (*)(JavaVM*, char*, void*)>(dlsym(library, function));
  if (!entry) return throwIllegalArgument(concat(function, " is not available in ", agent.library));
  bool isNew = remember(library), isJava = moduleOf(agent) == "java.instrument";
  // libinstrument prints its own.
  if (phase == JVMTI_PHASE_LIVE && isNew && !isJava && jdk::traits().warnsOfLateAgents && !vmOptions.allowsLateAgents)
    std::fprintf(stderr, "WARNING: A JVM TI agent has been loaded dynamically (%s)\n",
                 printableLine(agent.library).c_str());
  // An agent may keep its options.
  char* options = agent.options ? strdup(agent.options->c_str()) : nullptr;
  jint status = JNI_OK;
  if (!runAgentCode([&](JNIEnv*) { status = entry(jni::javaVm(), options, nullptr); }).ok()) takePendingException();
  return status;
}

void end(const ToolEventDetails& /*details*/) {
  postWithoutThread(JVMTI_EVENT_VM_DEATH, &jvmtiEventCallbacks::VMDeath);
  phase = JVMTI_PHASE_DEAD;
  std::unique_lock guard(lock);
  std::vector<void*> loaded = libraries;
  guard.unlock();
  for (void* library : loaded)
    if (auto* unload = reinterpret_cast<void (*)(JavaVM*)>(dlsym(library, "Agent_OnUnload")))
      static_cast<void>(runAgentCode([&](JNIEnv*) { unload(jni::javaVm()); }));
}

const ToolHook endAgents{ToolEvent::VmEnding, end};

} // namespace

std::string_view moduleOf(const AgentOption& agent) {
  if (agent.isPath) return {};
  return agent.library == "instrument" ? "java.instrument" : agent.library == "jdwp" ? "jdk.jdwp.agent" : "";
}

Result<> startAll() {
  if (vmOptions.agents.empty()) return {};
  std::vector<Class*> preloaded = preloadedLibraryClasses();
  phase = JVMTI_PHASE_ONLOAD;
  for (const AgentOption& agent : vmOptions.agents) {
    Result<int> status = enter(agent, "Agent_OnLoad");
    if (!status.ok()) refuseToStart(printable(toUtf8(detailMessage(takePendingException()))));
    if (*status != JNI_OK) refuseToStart("agent library failed to init: " + printable(agent.library));
  }
  phase = JVMTI_PHASE_START;
  postWithoutThread(JVMTI_EVENT_VM_START, &jvmtiEventCallbacks::VMStart);
  phase = JVMTI_PHASE_LIVE;
  post(JVMTI_EVENT_VM_INIT, &jvmtiEventCallbacks::VMInit);
  post(JVMTI_EVENT_THREAD_START, &jvmtiEventCallbacks::ThreadStart);
  showToTransformers(preloaded);
  return {};
}

Result<int> attach(const AgentOption& agent) {
  if (!vmOptions.allowsLateAgents.value_or(true))
    return throwIllegalArgument(
        "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.");
  return enter(agent, "Agent_OnAttach");
}

} // namespace jaot::agents
