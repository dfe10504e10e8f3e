// What the TieringPolicy leaves out: its lock, the compiler's thread, and reading and changing methods.
#include "runtime/execution/Jit.h"

#include "runtime/base/Mutex.h"
#include "runtime/base/Options.h"
#include "runtime/code/Compiler.h"
#include "runtime/code/Dependencies.h"
#include "runtime/code/Entrypoints.h"
#include "runtime/execution/Interpreter.h"
#include "runtime/execution/Sampler.h"
#include "runtime/execution/TieringPolicy.h"
#include "runtime/execution/WithdrawalStress.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/linking/Unloading.h"
#include "runtime/model/MethodTraits.h"
#include "runtime/model/Profile.h"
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
  /// Spares the interpreter's calls the lock until then.
  std::atomic<bool> compilerWasStarted = false;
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
  return {.id = method,
          .length = method->code().length,
          .hasCode = method->compiled != nullptr,
          .hasProfile = method->profile() != nullptr,
          .isReprofiling = method->compiled && isInterpreted(method),
          .runsOnce = method->isClassInitializer || method->name == "main",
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
          .canBeLeft = code->withdrawnFlag != nullptr};
}

void startProfile(Method* method) {
  if (!method->profile() && metaspace::hasRoom(metaspace::User::Vm)) Profile::start(method);
}

void dropCode(Method* method) {
  while (CompiledCode* code = method->compiled) dependencies::retire(code);
}

void applyToMethod(const Decision& decision, Method* method) {
  if (decision.startsProfile) startProfile(method);
  if (decision.counter != Decision::Counter::Keep)
    method->data().counter = decision.counter == Decision::Counter::Reset ? 0 : policy().settings().counterLimit;
  switch (decision.entry) {
  case Decision::Entry::Keep: break;
  case Decision::Entry::Reprofile: dependencies::setInterpreted(method, true); break;
  case Decision::Entry::ResumeCode: dependencies::setInterpreted(method, false); break;
  case Decision::Entry::DropCode: dropCode(method); break;
  }
}

void noteFailureToStart() {
  std::lock_guard guard(state().lock);
  policy().onCompilerFailedToStart();
  state().compilerWasStarted = false;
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
  state().hasFinished.notifyAll();
}

CompileRequest awaitRequest() {
  while (true) {
    Thread::current().blocking([] {
      std::lock_guard guard(state().lock);
      state().hasWork.wait(state().lock, [] { return policy().hasRequests(); });
    });
    std::lock_guard guard(state().lock);
    // Unloading may have dropped the requests while this thread was blocked.
    if (policy().hasRequests()) return policy().nextRequest();
  }
}

void runCompiler() {
  Compiler* compiler = nullptr;
  Thread::current().blocking([&] { compiler = host.loadCompiler(); });
  if (!compiler) return noteFailureToStart();
  {
    std::lock_guard guard(state().lock);
    policy().onCompilerStarted();
  }
  while (true) {
    CompileRequest request = awaitRequest();
    OwnerHold hold(request.method->holder->owner);
    Checked<CompiledCode*> code = compiler->compile(request);
    announceCompilation(request, code);
    finish(request, code);
    // An estimate: little beside the code space's size, and more than most programs ever retire.
    constexpr size_t kRetiredBytesToCollect = 16 * kMiB;
    if (dependencies::retiredBytes() >= kRetiredBytesToCollect) unloading::collect(/*clearsSoftReferences=*/false);
  }
}

/// Runs an event that concerns `method`, and carries out all of the decision but waiting. Never a safepoint.
Decision decide(Method* method, FunctionRef<Decision()> event) {
  ASSERT(threads::isRunning());
  NoSafepointScope noSafepoint;
  Decision decision;
  {
    std::lock_guard guard(state().lock);
    decision = event();
    applyToMethod(decision, method);
    if (decision.startsCompiler) state().compilerWasStarted = true;
  }
  if (decision.wakesCompiler) state().hasWork.notifyOne();
  if (decision.startsSampling) sampler::sampleFromNow();
  // Outside the lock, so that it need not be ordered with those that starting a thread takes.
  if (decision.startsCompiler && !threads::startInternal("jaot compiler", runCompiler)) noteFailureToStart();
  return decision;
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
  decide(withdrawal.code->method, [&] {
    TieringPolicy::CodeFacts facts = factsOf(withdrawal.code);
    facts.isCurrent = withdrawal.wasCurrent;
    return policy().onWithdrawn(facts);
  });
}

void forget(DeathTest isDead) {
  std::lock_guard guard(state().lock);
  policy().forget(isDead);
}

void dropSavedCodeAndProfiles() {
  forEachClass([](Class* klass) {
    for (Method& method : klass->methods) {
      dropCode(&method);
      method.data().profile = nullptr;
    }
  });
}

TieringSettings settingsFromOptions() {
  TieringSettings settings = vmOptions.tiering;
  settings.isEnabled = true;
  if (vmOptions.mode == ExecutionMode::CompileFirst) settings.compileFirst();
  if (vmOptions.forcesHotCode) settings.forceHotCode();
  if (host.unpackModules) settings.delayForExecutable();
  return settings;
}

} // namespace

void initialize() {
  if (vmOptions.stressesWithdrawal) withdrawalStress::start();
  if (!vmOptions.profilePath.empty()) {
    dropSavedCodeAndProfiles();
    return watchCalls([](Method* method, const Slot*) { startProfile(method); });
  }
  if (vmOptions.mode == ExecutionMode::InterpretOnly || !host.loadCompiler) return;
  ASSERT(!callWatcher);
  TieringSettings settings = settingsFromOptions();
  if (!settings.usesSavedCode) dropSavedCodeAndProfiles();
  {
    std::lock_guard guard(state().lock);
    policy().configure(settings);
    callLimit = policy().callLimit();
    backEdgeLimit = policy().backEdgeLimit();
  }
  unloading::beforeFreeing = forget;
  dependencies::onWithdrawn = noteWithdrawal;
  if (settings.usesSampler) sampler::start(settings.samplingDelay, noteSample);
}

void watchCalls(void (*watcher)(Method*, const Slot*)) {
  callWatcher = watcher;
  callLimit = 0;
}

void noteCallOverflow(Method* method, const Slot* arguments) {
  ASSERT_MAY_SAFEPOINT();
  ASSERT(method->kind == MethodKind::Bytecode);
  if (callWatcher) return callWatcher(method, arguments);
  auto hasLoops = [&] { return traitsOf(method).hasLoops; };
  if (decide(method, [&] { return policy().onCallOverflow(factsOf(method), hasLoops); }).waits)
    awaitCode(method, kWholeMethod);
}

CompiledCode* noteLoopOverflow(Method* method, unsigned bci) {
  ASSERT_MAY_SAFEPOINT();
  auto header = static_cast<int32_t>(bci);
  Decision decision = decide(method, [&] { return policy().onLoopOverflow(factsOf(method), header); });
  if (decision.isFirstOsrEntry && vmOptions.printCompilation)
    announce(concat("entered compiled code of ", method->qualifiedName(), " at loop ", bci));
  if (!decision.waits) return decision.osrCode;
  awaitCode(method, header);
  std::lock_guard guard(state().lock);
  return policy().osrCodeAt(method, header);
}

void noteCallOfCompiled(Method* callee, uint32_t count) {
  if (state().compilerWasStarted && state().policy.mayProfileCallee(callee->code().length, count))
    decide(callee, [&] { return policy().onCallOfCompiled(factsOf(callee), count); });
}

void noteExit(CompiledCode* code, Method* method, unsigned bci) {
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
  if (!vmOptions.printCompilation) return;
  std::string name = nameOfCode(request.method, request.osrBci);
  if (!code.ok()) return jit::announce(concat("not compiled ", name, ": ", code.error().message));
  const char* tier = (*code)->tier == Tier::Quick ? "quick" : "optimized";
  jit::announce(concat("compiled ", name, " (", tier, ", ", (*code)->size, " bytes)"));
}
