// What the TieringPolicy leaves out: its lock, the compiler's threads, and reading and changing methods.
#include "runtime/execution/Jit.h"

#include "runtime/base/Mutex.h"
#include "runtime/base/Options.h"
#include "runtime/baseline/Baseline.h"
#include "runtime/code/CodeListener.h"
#include "runtime/code/Compiler.h"
#include "runtime/code/Debugging.h"
#include "runtime/code/Dependencies.h"
#include "runtime/code/DirectCalls.h"
#include "runtime/code/Entrypoints.h"
#include "runtime/execution/Interpreter.h"
#include "runtime/execution/Sampler.h"
#include "runtime/execution/TieringPolicy.h"
#include "runtime/execution/WithdrawalStress.h"
#include "runtime/heap/CollectorHooks.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/linking/Unloading.h"
#include "runtime/linking/Withholding.h"
#include "runtime/model/Profile.h"
#include "runtime/os/Processors.h"
#include "runtime/os/StarvationGauge.h"
#include "runtime/threads/Thread.h"

#include <cstdio>
#include <unistd.h>

namespace jaot::jit {
namespace {

using Decision = TieringPolicy::Decision;

struct State {
  /// Guards the policy, all but its settings, and every change of a method's code that it decides.
  Mutex lock{"tiering"};
  Condition hasWork, hasFinished;
  TieringPolicy policy;
  JitCompiler* compiler = nullptr;
  unsigned compilerThreads = 0, busyThreads = 0, pauses = 0, threadsCatchingUp = 0;
  /// It is set before any code is made.
  baseline::Profiling profiling = baseline::Profiling::None;
};

/// Never destroyed, for the compiler's thread may still run while the process exits.
State& state() {
  static State& instance = *new State;
  return instance;
}

TieringPolicy& policy() {
  ASSERT(state().lock.isHeld());
  return state().policy;
}

void (*callWatcher)(Method*, const Slot*) = nullptr;

void announce(const std::string& line) { dprintf(STDOUT_FILENO, "%s\n", line.c_str()); }

TieringPolicy::MethodFacts factsOf(Method* method) {
  const CompiledCode *code = method->compiled, *saved = code ? code->savedCode.get() : nullptr;
  return {.id = method,
          .length = method->code().length,
          .tier = code ? std::optional(code->tier) : std::nullopt,
          .isReprofiling = saved && code->tier == Tier::Baseline && saved->tier != Tier::Baseline &&
                           saved->state != CodeState::Withdrawn && state().policy.settings().usesLlvm,
          .hasBaseline = method->baseline && method->baseline->state != CodeState::Withdrawn,
          .calls = method->profile() ? method->profile()->calls : 0,
          .isLibrary = method->holder->loader->isBoot()};
}

TieringPolicy::CodeFacts factsOf(CompiledCode* code) {
  return {.id = code,
          .method = factsOf(code->method),
          .osrBci = code->osrBci,
          .tier = code->tier,
          .isSaved = code->isAheadOfTime,
          .isCurrent = code->method->compiled == code,
          .isWithdrawn = code->state == CodeState::Withdrawn,
          .canBeLeft = code->withdrawnFlag != nullptr,
          .isNewestBaseline = code->method->baseline == code,
          .hasLinkedLate = code->hasLinkedLate};
}

void startProfile(Method* method) {
  if (!method->profile() && metaspace::hasRoom(metaspace::User::Vm)) Profile::start(method);
}

void dropCode(Method* method) {
  while (CompiledCode* code = method->compiled) dependencies::retire(code);
}

/// Null if the method must stay bytecode. The compile is too short to be worth releasing the lock for.
CompiledCode* baselineCodeOf(Method* method, bool isMadeAnew) {
  if (method->isInspected) return nullptr;
  if (!isMadeAnew && factsOf(method).hasBaseline) return method->baseline;
  if (state().profiling != baseline::Profiling::None) startProfile(method);
  int64_t start = nanosOn(CLOCK_MONOTONIC);
  Checked<CompiledCode*> code = baseline::compile({method, state().profiling});
  compilingNanos += nanosOn(CLOCK_MONOTONIC) - start;
  // Every run would say that Object's constructor is not compiled.
  if (code.ok() || !method->intrinsic) announceCompilation({.method = method}, code);
  if (code.ok()) return method->baseline = *code;
  if (policy().settings().failureIsFatal && code.error().kind != Error::Kind::Declined)
    fatal(concat("cannot compile ", method->qualifiedName(), ": ", code.error().message));
  policy().onBaselineFailed(method);
  return nullptr;
}

void forEachFrequentCallee(Method* method, FunctionRef<void(Method*)> visit) {
  const Profile* profile = method->profile();
  if (!profile || method->isObsolete) return;
  profile->forEachSite(method, [&](const Instruction& site, std::span<uint32_t> counts) {
    if (!site.is(OpcodeInfo::kInvokes) || site.opcode == Opcode::invokedynamic) return;
    if (counts[0] < policy().settings().callsToProfileCallee) return;
    std::optional<CallTarget> target = linkedCall(method->constants(), site.index, useOf(site.opcode));
    if (!target) return;
    if (target->dispatch == CallTarget::Dispatch::Direct) return visit(target->method);
    for (CallProfile::Receiver receiver : profile->callAt(site.bci).receivers)
      if (receiver.klass && receiver.klass->isSubtypeOf(target->method->holder))
        visit(selectMethod(receiver.klass, target->method));
  });
}

void applyToMethod(const Decision& decision, Method* method) {
  if (decision.budget) method->data().budget = static_cast<int32_t>(*decision.budget);
  bool wantsBaseline =
      decision.entry == Decision::Entry::Baseline || decision.entersBaseline || decision.remakesBaseline;
  CompiledCode* baseline = wantsBaseline ? baselineCodeOf(method, decision.remakesBaseline) : nullptr;
  switch (decision.entry) {
  case Decision::Entry::Keep: break;
  case Decision::Entry::Baseline:
    if (baseline) dependencies::install(baseline);
    break;
  case Decision::Entry::SavedCode:
    if (CompiledCode* code = method->compiled) dependencies::retire(code);
    break;
  case Decision::Entry::Interpreter: dropCode(method); break;
  }
  if (decision.profilesCallees)
    forEachFrequentCallee(method, [](Method* callee) {
      if (callee->kind == MethodKind::Bytecode && !callee->intrinsic)
        applyToMethod(policy().onFrequentCallee(factsOf(callee)), callee);
    });
}

void noteFailureToStart() {
  std::lock_guard guard(state().lock);
  policy().onCompilerFailedToStart();
  state().hasFinished.notifyAll();
}

void finish(const CompileRequest& request, Checked<CompiledCode*>& code) {
  std::lock_guard guard(state().lock);
  // A withdrawal from here on waits for the lock, and so finds the code known to the policy.
  if (code.ok() &&
      (request.osrBci == kWholeMethod ? !dependencies::install(*code) : (*code)->state != CodeState::InUse))
    code = staleCode();
  if (code.ok()) {
    policy().onCompiled(request, *code);
  } else if (policy().onFailed(request, code.error().kind).isFatal) {
    fatal(concat("cannot compile ", request.method->qualifiedName(), ": ", code.error().message));
  }
  --state().busyThreads;
  state().hasFinished.notifyAll();
}

bool mayTakeRequest() {
  return policy().hasRequests() && !state().pauses &&
         (!policy().settings().compilesInTurn || state().threadsCatchingUp);
}

CompileRequest awaitRequest() {
  while (true) {
    Thread::current().blocking([] {
      std::lock_guard guard(state().lock);
      state().hasWork.wait(state().lock, mayTakeRequest);
    });
    std::lock_guard guard(state().lock);
    // Unloading may have dropped the requests while this thread was blocked.
    if (mayTakeRequest()) return ++state().busyThreads, policy().takeRequest();
  }
}

void serveRequests();

void addThreadIfWanted(bool isStarved) {
  static const unsigned processors = processorCount();
  {
    std::lock_guard guard(state().lock);
    if (!policy().wantsMoreThreads(state().compilerThreads, processors, isStarved)) return;
    ++state().compilerThreads;
  }
  // If it fails, the threads that there are go on, and it is not tried again at each request.
  threads::startInternal("jaot compiler", serveRequests);
}

void serveRequests() {
  StarvationGauge gauge;
  while (true) {
    CompileRequest request = awaitRequest();
    OwnerHold hold(request.method->holder->owner);
    addThreadIfWanted(gauge.isStarved());
    Checked<CompiledCode*> code = Error{"a tool needs its frames", Error::Kind::Declined};
    int64_t start = nanosOn(CLOCK_MONOTONIC);
    if (CodeListener* listener = codeListener) listener->beforeCompile(request);
    if (debugging::allowsOptimizing(request.method)) gauge.measure([&] { code = state().compiler->compile(request); });
    compilingNanos += nanosOn(CLOCK_MONOTONIC) - start;
    announceCompilation(request, code);
    finish(request, code);
    // An estimate: little beside the code space's size, and more than most programs ever retire.
    constexpr size_t kRetiredBytesToCollect = 16 * kMiB;
    if (dependencies::retiredBytes() >= kRetiredBytesToCollect) unloading::collect(/*clearsSoftReferences=*/false);
  }
}

void runCompiler() {
  JitCompiler* compiler = nullptr;
  Thread::current().blocking([&] { compiler = host.loadCompiler(); });
  if (!compiler) return noteFailureToStart();
  {
    std::lock_guard guard(state().lock);
    state().compiler = compiler;
    state().compilerThreads = 1;
    policy().onCompilerStarted();
  }
  serveRequests();
}

/// Runs an event that concerns `method`, and carries out all of the decision but waiting. It releases the lock, which
/// the caller has taken. Never a safepoint.
Decision decideAndUnlock(Method* method, FunctionRef<Decision()> event) {
  ASSERT(threads::isRunning());
  NoSafepointScope noSafepoint;
  Decision decision = event();
  applyToMethod(decision, method);
  state().lock.unlock();
  if (decision.wakesCompiler) state().hasWork.notifyOne();
  if (decision.startsSampling) sampler::sampleFromNow();
  // Outside the lock, so that it need not be ordered with those that starting a thread takes.
  if (decision.startsCompiler && !threads::startInternal("jaot compiler", runCompiler)) noteFailureToStart();
  return decision;
}

Decision decide(Method* method, FunctionRef<Decision()> event) {
  state().lock.lock();
  return decideAndUnlock(method, event);
}

void awaitCode(Method* method, int32_t osrBci) {
  OwnerHold hold(method->holder->owner);
  Thread::current().blocking([&] {
    std::lock_guard guard(state().lock);
    state().hasFinished.wait(state().lock, [&] { return !policy().isPending(method, osrBci); });
  });
}

void noteSample(CompiledCode* code) {
  if (decide(code->method, [&] { return policy().onSample(factsOf(code)); }).withdrawsCode)
    dependencies::withdraw(code, "its loop moves to better code");
}

void noteWithdrawal(Withdrawal withdrawal) {
  if (!debugging::allowsOptimizing(withdrawal.code->method)) return;
  decide(withdrawal.code->method, [&] {
    TieringPolicy::CodeFacts facts = factsOf(withdrawal.code);
    facts.isCurrent = withdrawal.wasCurrent;
    return policy().onWithdrawn(facts);
  });
}

/// Not worth a pause of its own: until then the calls only take a detour.
const heap::CollectorHook bindCalls{heap::CollectorEvent::Finished, directCalls::bind};

void dropSavedCodeAndProfiles() {
  forEachClass([](Class* klass) {
    for (Method& method : klass->methods) {
      // A native method's code is only its intrinsic.
      if (method.kind == MethodKind::Bytecode) dropCode(&method);
      method.data().profile = nullptr;
    }
  });
}

bool isRecording() { return !vmOptions.profilePath.empty(); }

TieringSettings settingsFromOptions() {
  TieringSettings settings = vmOptions.tiering;
  settings.isEnabled = true;
  settings.usesLlvm = host.loadCompiler && !isRecording();
  settings.usesSavedCode = !isRecording();
  if (vmOptions.forcesBaselineCode) settings.forceBaselineCode();
  if (vmOptions.mode == ExecutionMode::CompileFirst) settings.compileFirst();
  if (settings.usesLlvm && vmOptions.forcesHotCode) settings.forceHotCode();
  if (host.unpackModules) settings.delayForExecutable();
  return settings;
}

LoopFunction loopFunctionOf(const Decision& decision, Method* method, int32_t bci) {
  if (decision.isFirstOsrEntry && vmOptions.printCompilation)
    announce(concat("entered compiled code of ", method->qualifiedName(), " at loop ", bci));
  const CompiledCode* code = decision.entersBaseline ? method->baseline.get() : decision.osrCode;
  return code ? code->loopFunctionAt(bci) : nullptr;
}

} // namespace

void initialize() {
  if (vmOptions.stressesWithdrawal) withdrawalStress::start();
  if (callWatcher) return;
  if (vmOptions.mode == ExecutionMode::InterpretOnly) {
    if (host.mappedCodeBytes) dropSavedCodeAndProfiles();
    if (isRecording()) watchCalls([](Method* method, const Slot*) { startProfile(method); });
    return;
  }
  TieringSettings settings = settingsFromOptions();
  if (!settings.usesSavedCode) dropSavedCodeAndProfiles();
  {
    using enum baseline::Profiling;
    std::lock_guard guard(state().lock);
    state().profiling = isRecording()                                       ? Saturating
                        : settings.usesLlvm || vmOptions.forcesBaselineCode ? Wrapping
                                                                            : None;
    policy().configure(settings);
    // A recording has each method's first call too.
    callLimit = isRecording() ? 0 : policy().callLimit();
    backEdgeLimit = policy().backEdgeLimit();
  }
  unloading::beforeFreeing = forget;
  dependencies::onWithdrawn = noteWithdrawal;
  if (settings.usesLlvm && settings.usesSampler) sampler::start(settings.samplingDelay, noteSample);
}

void catchUp() {
  if (!state().policy.settings().compilesInTurn) return;
  Thread::current().blocking([] {
    std::lock_guard guard(state().lock);
    if (!policy().hasWorkLeft()) return;
    ++state().threadsCatchingUp;
    state().hasWork.notifyAll();
    state().hasFinished.wait(state().lock, [] { return !policy().hasWorkLeft(); });
    --state().threadsCatchingUp;
  });
}

Pause::Pause() {
  Thread::current().blocking([] {
    std::lock_guard guard(state().lock);
    ++state().pauses;
    state().hasFinished.wait(state().lock, [] { return state().busyThreads == 0; });
  });
}

Pause::~Pause() {
  std::lock_guard guard(state().lock);
  --state().pauses;
  state().hasWork.notifyAll();
}

void forget(DeathTest isForgotten) {
  std::lock_guard guard(state().lock);
  policy().forget(isForgotten);
  state().hasFinished.notifyAll();
}

void watchCalls(void (*watcher)(Method*, const Slot*)) {
  callWatcher = watcher;
  callLimit = 0;
}

void noteCallOverflow(Method* method, const Slot* arguments) {
  ASSERT_MAY_SAFEPOINT();
  ASSERT(method->kind == MethodKind::Bytecode);
  if (callWatcher) return callWatcher(method, arguments);
  if (isRecording()) {
    startProfile(method);
    if (method->data().counter < backEdgeLimit) return;
  }
  method->data().counter = 0;
  catchUp();
  if (debugging::interpretsAll() || method->isInspected || withholding::reviveCodeOf(method)) return;
  // Otherwise little of the code would be linked.
  if (vmOptions.forcesBaselineCode) baseline::resolveOperands(method);
  if (decide(method, [&] { return policy().onCallOverflow(factsOf(method)); }).waits) awaitCode(method, kWholeMethod);
}

LoopFunction noteLoopOverflow(Method* method, int32_t bci) {
  ASSERT_MAY_SAFEPOINT();
  method->data().counter = 0;
  catchUp();
  if (debugging::interpretsAll() || method->isInspected) return nullptr;
  Decision decision = decide(method, [&] { return policy().onLoopOverflow(factsOf(method), bci); });
  if (decision.waits) {
    awaitCode(method, bci);
    std::lock_guard guard(state().lock);
    decision.osrCode = policy().osrCodeAt(method, bci);
  }
  return loopFunctionOf(decision, method, bci);
}

LoopFunction noteBudgetSpent(CompiledCode* code, int32_t bci) {
  // Every busy thread comes here often, and should not queue up behind one that has lost its processor.
  auto takeLock = [] {
    return state().policy.settings().compilesInTurn ? (state().lock.lock(), true) : state().lock.tryLock();
  };
  if ((!debugging::allowsOptimizing(code->method) && !code->hasLinkedLate) || !takeLock()) {
    code->method->data().budget = static_cast<int32_t>(state().policy.settings().profilingBudget);
    return nullptr;
  }
  Decision decision = decideAndUnlock(code->method, [&] { return policy().onBudgetSpent(factsOf(code), bci); });
  return loopFunctionOf(decision, code->method, bci);
}

void noteExit(CompiledCode* code, Method* method, unsigned bci) {
  if (CodeListener* listener = codeListener) listener->exited(*code, *method, bci);
  decide(code->method, [&] {
    Decision decision = policy().onExit(factsOf(code), method, static_cast<int32_t>(bci));
    if (code->osrBci != kWholeMethod && policy().osrCodeAt(code->method, code->osrBci) != code)
      dependencies::retire(code);
    return decision;
  });
}

bool hasMatureProfile(const Method* method) {
  std::lock_guard guard(state().lock);
  return policy().hasMatureProfile(method);
}

bool hasExitedAt(const Method* method, unsigned bci) {
  std::lock_guard guard(state().lock);
  return policy().hasExitedAt(method, static_cast<int32_t>(bci));
}

} // namespace jaot::jit

void jaot::announceCompilation(const CompileRequest& request, Checked<CompiledCode*>& code) {
  if (CodeListener* listener = codeListener; listener && code.ok()) listener->compiled(**code);
  if (!vmOptions.printCompilation) return;
  std::string name = nameOfCode(request.method, request.osrBci);
  if (!code.ok()) return jit::announce(concat("not compiled ", name, ": ", code.error().message));
  const char* tier = (*code)->tier == Tier::Baseline ? "baseline" : "optimized";
  jit::announce(concat("compiled ", name, " (", tier, ", ", (*code)->size, " bytes)"));
}
