// Which methods must be interpreted, and JVMTI's functions that bear on that. FrameEvents.cpp does the reporting.
#include "runtime/tools/agents/Debugger.h"

#include "frontend/bytecode/Instruction.h"
#include "runtime/code/Debugging.h"
#include "runtime/code/Dependencies.h"
#include "runtime/execution/Jit.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Transformation.h"
#include "runtime/linking/Unloading.h"
#include "runtime/threads/ToolEvents.h"
#include "runtime/tools/agents/FrameEvents.h"

#include <algorithm>
#include <unordered_set>

namespace jaot::jvmti {
namespace {

/// By name alone, so that nothing need be resolved.
bool usesWatchedField(const Method& method, const Environment& environment) {
  if (environment.accessWatches.empty() && environment.modificationWatches.empty()) return false;
  bool uses = false;
  forEachInstruction(method.code(), [&](const Instruction& instruction) {
    if (instruction.opcode < Opcode::getstatic || instruction.opcode > Opcode::putfield) return;
    bool reads = instruction.opcode == Opcode::getstatic || instruction.opcode == Opcode::getfield;
    NameAndType member = method.pool().member(instruction.index);
    for (const Field* field : reads ? environment.accessWatches : environment.modificationWatches)
      uses |= field->name == member.name && field->descriptor == member.descriptor;
  });
  return uses;
}

bool needsInspection(Method& method) {
  bool needs = false;
  forEachEnvironment([&](const Environment& each) {
    auto breakpoint = each.breakpoints.lower_bound({&method, 0});
    needs |= (breakpoint != each.breakpoints.end() && breakpoint->first == &method) || usesWatchedField(method, each);
  });
  return needs;
}

std::unordered_set<const Method*> outdatedMarksIn(std::span<Class* const> classes) {
  std::unordered_set<const Method*> outdated;
  std::lock_guard guard(environmentLock);
  for (Class* klass : classes)
    for (Method& method : klass->methods)
      if (method.kind == MethodKind::Bytecode && needsInspection(method) != method.isInspected)
        outdated.insert(&method);
  debugger::updateObserver();
  return outdated;
}

void updateClasses(std::span<Class* const> classes) {
  if (!debugging::interpretsAllFlag || outdatedMarksIn(classes).empty()) return;
  // A compile that is under way may have inlined one of the library's methods.
  std::optional<jit::Pause> pause;
  if (std::ranges::any_of(outdatedMarksIn(classes), debugging::allowsOptimizing)) pause.emplace();
  threads::stopTheWorld([&] {
    std::unordered_set<const Method*> outdated = outdatedMarksIn(classes);
    // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): the order has no effect
    for (const Method* method : outdated) const_cast<Method*>(method)->isInspected = !method->isInspected;
    jit::forget([&](const void* method) { return outdated.contains(static_cast<const Method*>(method)); });
    dependencies::Change("a debugger inspects it").withdrawCodeOf([&](const Method* method) {
      return method->isInspected && outdated.contains(method);
    });
  });
}

std::atomic<bool> hasWatched = false;
const ToolHook markNewClass{ToolEvent::ClassLoaded, [](const ToolEventDetails& about) {
                              if (hasWatched) updateClasses({&about.klass, 1});
                            }};

template <bool Adds, class Set> Status change(Set& set, const typename Set::value_type& member) {
  std::lock_guard guard(environmentLock);
  if (Adds) return set.insert(member).second ? kOk : JVMTI_ERROR_DUPLICATE;
  return set.erase(member) ? kOk : JVMTI_ERROR_NOT_FOUND;
}

template <bool Adds> Status changeBreakpoint(Environment& environment, Method* method, jlocation location) {
  if (location < 0 || location >= method->code().length) return JVMTI_ERROR_INVALID_LOCATION;
  Status status = change<Adds>(environment.breakpoints, {method, location});
  Class* holder = method->holder;
  updateClasses({&holder, 1});
  return status;
}

template <bool Adds, auto Watches> Status changeWatch(Environment& environment, Class* /*klass*/, Field* field) {
  hasWatched = isLoadingWatched = true;
  wantToolEvent(ToolEvent::ClassLoaded);
  Status status = change<Adds>(environment.*Watches, field);
  debugger::updateAllClasses();
  return status;
}

} // namespace

void debugger::start() {
  if (debugging::interpretsAllFlag != nullptr) return;
  debugging::interpretsAllFlag = bootLoader()->arena.make<bool>();
  wantToolEvent(ToolEvent::FrameAbandoned);
  dependencies::Change("a debugger has started").withdrawCodeOf(debugging::staysDebuggable);
}

void debugger::updateObserver() {
  if (!debugging::interpretsAllFlag) return;
  constexpr uint64_t kAtEveryCall =
      bitOf(JVMTI_EVENT_SINGLE_STEP) | bitOf(JVMTI_EVENT_METHOD_ENTRY) | bitOf(JVMTI_EVENT_METHOD_EXIT);
  bool interpretsAll = enabledEvents & kAtEveryCall || hasThreadsToStop(), observes = interpretsAll;
  forEachEnvironment([&](const Environment& each) {
    observes |= !each.breakpoints.empty() || !each.accessWatches.empty() || !each.modificationWatches.empty() ||
                std::ranges::any_of(each.threads, [](const auto& thread) { return !thread.second.framePops.empty(); });
  });
  observeFrames(observes);
  __atomic_store_n(debugging::interpretsAllFlag, interpretsAll, __ATOMIC_SEQ_CST);
}

void debugger::updateAllClasses() {
  if (!debugging::interpretsAllFlag) return;
  unloading::Pause pause;
  std::vector<Class*> classes;
  forEachClass([&](Class* klass) {
    if (isVisibleToTools(klass)) classes.push_back(klass);
  });
  updateClasses(classes);
}

void debugger::noteRedefined(Class* klass) {
  {
    std::lock_guard guard(environmentLock);
    forEachEnvironment([&](Environment& each) {
      std::erase_if(each.breakpoints, [&](Location location) { return location.first->holder == klass; });
    });
  }
  updateClasses({&klass, 1});
}

void addDebuggerFunctions(Table& table) {
  table.SetBreakpoint = exported<changeBreakpoint<true>, can::kBreak>;
  table.ClearBreakpoint = exported<changeBreakpoint<false>, can::kBreak>;
  table.SetFieldAccessWatch = exported<changeWatch<true, &Environment::accessWatches>, can::kWatchAccess>;
  table.ClearFieldAccessWatch = exported<changeWatch<false, &Environment::accessWatches>, can::kWatchAccess>;
  table.SetFieldModificationWatch =
      exported<changeWatch<true, &Environment::modificationWatches>, can::kWatchModification>;
  table.ClearFieldModificationWatch =
      exported<changeWatch<false, &Environment::modificationWatches>, can::kWatchModification>;
}

} // namespace jaot::jvmti
