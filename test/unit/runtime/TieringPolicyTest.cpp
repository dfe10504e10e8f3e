#include "runtime/execution/TieringPolicy.h"

#include "runtime/model/MethodTraits.h"

#include <doctest/doctest.h>

#include <deque>

namespace jaot {
namespace {

using Decision = TieringPolicy::Decision;
using Counter = Decision::Counter;
using Entry = Decision::Entry;

struct FakeCode;

struct FakeMethod {
  uint32_t length = 100;
  bool hasLoops = false, runsOnce = false, isLibrary = false;
  bool hasProfile = false, isReprofiling = false;
  FakeCode* code = nullptr;

  Method* id() { return reinterpret_cast<Method*>(this); }
  TieringPolicy::MethodFacts facts() { return {id(), length, !!code, hasProfile, isReprofiling, runsOnce, isLibrary}; }
};

struct FakeCode {
  FakeMethod* method;
  Tier tier;
  int32_t osrBci = kWholeMethod;
  bool isSaved = false, isWithdrawn = false, canBeLeft = false;

  CompiledCode* id() { return reinterpret_cast<CompiledCode*>(this); }
  TieringPolicy::CodeFacts facts() {
    return {id(), method->facts(), osrBci, tier, isSaved, method->code == this, isWithdrawn, canBeLeft};
  }
};

TieringSettings usualSettings() { return {.isEnabled = true}; }

/// The compiler starts at the first request.
TieringSettings eagerSettings() { return {.startBenefit = 0, .earlyStartBenefit = 0, .isEnabled = true}; }

/// Stands in for Jit.cpp: it feeds events to a policy, and applies the decisions to fake methods.
class FakeVm {
public:
  explicit FakeVm(const TieringSettings& settings = eagerSettings()) { policy.configure(settings); }

  // These repeat an event, and give the last decision.
  Decision calls(FakeMethod& method, unsigned overflows = 1) {
    return repeat(method, overflows,
                  [&] { return policy.onCallOverflow(method.facts(), [&] { return method.hasLoops; }); });
  }
  Decision loops(FakeMethod& method, int32_t header, unsigned overflows = 1) {
    return repeat(method, overflows, [&] { return policy.onLoopOverflow(method.facts(), header); });
  }
  Decision samples(FakeCode& code, unsigned count = 1) {
    return repeat(*code.method, count, [&] { return policy.onSample(code.facts()); });
  }
  Decision exits(FakeCode& code, unsigned count = 1, int32_t bci = 7) {
    return repeat(*code.method, count, [&] { return policy.onExit(code.facts(), code.method->id(), bci); });
  }

  Decision withdraw(FakeCode& code, FakeCode* fallback = nullptr) {
    bool wasCurrent = code.method->code == &code;
    if (wasCurrent) {
      code.method->code = fallback;
      code.method->isReprofiling = false;
    }
    code.isWithdrawn = true;
    TieringPolicy::CodeFacts facts = code.facts();
    facts.isCurrent = wasCurrent;
    return repeat(*code.method, 1, [&] { return policy.onWithdrawn(facts); });
  }

  CompileRequest next() {
    REQUIRE(policy.hasRequests());
    return policy.nextRequest();
  }

  FakeCode& compileNext() {
    CompileRequest request = next();
    auto* method = reinterpret_cast<FakeMethod*>(request.method);
    FakeCode& code = codes_.emplace_back(FakeCode{method, request.tier, request.osrBci});
    if (request.osrBci == kWholeMethod) {
      method->code = &code;
      method->isReprofiling = false;
    }
    policy.onCompiled(request, code.id());
    return code;
  }

  FakeCode& giveSavedCode(FakeMethod& method, Tier tier) {
    return *(method.code = &codes_.emplace_back(FakeCode{.method = &method, .tier = tier, .isSaved = true}));
  }
  FakeCode& giveQuickCode(FakeMethod& method) {
    calls(method, 6);
    return compileNext();
  }
  FakeCode& giveHotCode(FakeMethod& method) {
    samples(giveQuickCode(method), 4);
    return compileNext();
  }
  /// The method must be one that runs once.
  FakeCode& giveOsrCode(FakeMethod& method, int32_t header) {
    for (unsigned i = 0; i < 25 && !policy.hasRequests(); ++i) loops(method, header);
    return compileNext();
  }

  TieringPolicy policy;
  unsigned compilerStarts = 0;
  bool compilerLoadsAtOnce = true;

private:
  Decision repeat(FakeMethod& method, unsigned count, FunctionRef<Decision()> event) {
    Decision decision;
    for (unsigned i = 0; i < count; ++i) {
      decision = event();
      method.hasProfile |= decision.startsProfile;
      if (decision.entry != Entry::Keep) method.isReprofiling = decision.entry == Entry::Reprofile;
      if (decision.entry == Entry::DropCode) method.code = nullptr;
      compilerStarts += decision.startsCompiler;
      if (decision.startsCompiler && compilerLoadsAtOnce) policy.onCompilerStarted();
    }
    return decision;
  }

  std::deque<FakeCode> codes_;
};

} // namespace

TEST_CASE("tiering: the first overflow starts a profile, and the sixth asks for quick code") {
  FakeVm vm;
  FakeMethod method;
  CHECK(vm.policy.callLimit() == 1000);
  CHECK(vm.policy.backEdgeLimit() == 1000);
  CHECK(vm.calls(method) == Decision{.counter = Counter::Reset, .startsProfile = true});
  CHECK(vm.calls(method, 4) == Decision{.counter = Counter::Reset});
  CHECK(!vm.policy.hasRequests());
  CHECK(!vm.policy.hasMatureProfile(method.id()));

  CHECK(!vm.calls(method).waits);
  CHECK(vm.policy.hasMatureProfile(method.id()));
  CompileRequest request = vm.next();
  CHECK(request.method == method.id());
  CHECK(request.osrBci == kWholeMethod);
  CHECK(request.tier == Tier::Quick);
  CHECK(!request.speculate);
  CHECK(!request.holdsLocals);
  CHECK(request.mayAssume);

  vm.compileNext();
  CHECK(vm.calls(method) == Decision{.counter = Counter::Reset});
  CHECK(!vm.policy.hasRequests());
}

TEST_CASE("tiering: a disabled policy asks for nothing") {
  FakeVm vm(TieringSettings{.startBenefit = 0, .earlyStartBenefit = 0});
  FakeMethod method, saved;
  CHECK(vm.policy.callLimit() == UINT32_MAX);
  CHECK(vm.policy.backEdgeLimit() == UINT32_MAX);
  vm.calls(method, 50);
  vm.loops(method, 3, 50);
  FakeCode& code = vm.giveSavedCode(saved, Tier::Hot);
  vm.exits(code, 1000);
  vm.withdraw(code);
  CHECK(!method.hasProfile);
  CHECK(!vm.policy.hasRequests());
  CHECK(vm.compilerStarts == 0);
}

TEST_CASE("tiering: thresholds come from the settings") {
  TieringSettings settings = eagerSettings();
  settings.counterLimit = 40;
  settings.overflowsToCompile = 2;
  FakeVm vm(settings);
  FakeMethod method;
  CHECK(vm.policy.callLimit() == 40);
  vm.calls(method);
  CHECK(!vm.policy.hasRequests());
  vm.calls(method);
  CHECK(vm.policy.hasRequests());
}

TEST_CASE("tiering: the compiler starts when the total benefit repays it") {
  TieringSettings settings = usualSettings();
  unsigned overflows = 0;
  bool isSampled = false;
  SUBCASE("before any sample") { overflows = 250'000 / 50; }
  SUBCASE("after a sample") {
    overflows = 100'000 / 50;
    isSampled = true;
  }
  SUBCASE("in an executable") {
    settings.delayForExecutable();
    CHECK(settings.samplingDelay == 1'200'000);
    overflows = 500'000 / 50;
  }
  SUBCASE("with a lower counter limit, after the same number of counts") {
    settings.counterLimit = 500;
    overflows = 250'000 / 25;
  }
  FakeVm vm(settings);
  FakeMethod method, other;
  if (isSampled) vm.samples(vm.giveSavedCode(other, Tier::Hot));
  vm.calls(method, 5);
  CHECK(!vm.calls(method, overflows - 1).wakesCompiler);
  CHECK(vm.compilerStarts == 0);
  CHECK(!vm.policy.isPending(method.id(), kWholeMethod));
  Decision decision = vm.calls(method);
  CHECK(decision.startsCompiler);
  CHECK(decision.startsSampling);
  CHECK(vm.calls(method).wakesCompiler);
  CHECK(vm.compilerStarts == 1);
}

TEST_CASE("tiering: a compiler that failed to start is tried again later") {
  FakeVm vm(usualSettings());
  vm.compilerLoadsAtOnce = false;
  FakeMethod method{.runsOnce = true};
  while (!vm.loops(method, 3).startsCompiler) {
  }
  CHECK(vm.policy.isPending(method.id(), 3));
  vm.policy.onCompilerFailedToStart();
  CHECK(!vm.policy.hasRequests());
  CHECK(!vm.policy.isPending(method.id(), 3));

  vm.loops(method, 3, 100'000 / 50 - 1);
  CHECK(vm.compilerStarts == 1);
  CHECK(vm.loops(method, 3).startsCompiler);
  CHECK(vm.next().osrBci == 3);
}

TEST_CASE("tiering: the best ratio of benefit to cost is served first") {
  FakeVm vm;
  FakeMethod small{.length = 10}, large{.length = 1000};
  vm.calls(small, 6);
  vm.calls(large, 6 + 10);
  CHECK(vm.next().method == small.id());
  vm.calls(large, 20);
  CHECK(vm.compileNext().method == &large);
  CHECK(vm.compileNext().method == &small);
  CHECK(!vm.policy.hasRequests());
}

TEST_CASE("tiering: a method that fails to compile is not asked for again") {
  FakeVm vm;
  FakeMethod method;
  vm.calls(method, 6);
  CHECK(!vm.policy.onFailed(vm.next(), Error::Kind::Other).isFatal);
  CHECK(vm.calls(method, 10) == Decision{.counter = Counter::Reset});
  CHECK(!vm.policy.hasRequests());
  vm.loops(method, 3, 20);
  CHECK(vm.next().osrBci == 3);
}

TEST_CASE("tiering: a busy loop asks for its whole method first") {
  FakeVm vm;
  FakeMethod method;
  vm.loops(method, 3, 100);
  CHECK(vm.next().osrBci == kWholeMethod);

  SUBCASE("as hot code while the queue is short") {
    CHECK(vm.next().tier == Tier::Hot);
    CHECK(vm.next().speculate);
  }
  SUBCASE("as light code otherwise") {
    FakeMethod others[3] = {{.length = 5000}, {.length = 5000}, {.length = 5000}};
    for (FakeMethod& other : others) vm.calls(other, 6);
    CHECK(vm.next().method == method.id());
    CHECK(vm.next().tier == Tier::Light);
    CHECK(!vm.next().speculate);
  }
  SUBCASE("as quick code if it is called often too") {
    vm.calls(method);
    CHECK(vm.next().tier == Tier::Quick);
  }
  SUBCASE("and then for on-stack replacement") {
    vm.compileNext();
    vm.loops(method, 3, 19);
    CHECK(!vm.policy.hasRequests());
    vm.loops(method, 3);
    CHECK(vm.next().osrBci == 3);
    CHECK(vm.next().tier == Tier::Hot);
  }
}

TEST_CASE("tiering: on-stack replacement") {
  FakeVm vm;
  FakeMethod method{.runsOnce = true};
  vm.loops(method, 3, 25);
  CHECK(vm.next().osrBci == 3);

  SUBCASE("has one request for a method at a time") {
    vm.loops(method, 9, 100);
    CHECK(vm.compileNext().osrBci == 3);
    CHECK(!vm.policy.hasRequests());
  }
  SUBCASE("enters the code") {
    FakeCode& code = vm.compileNext();
    CHECK(vm.loops(method, 3) ==
          Decision{.counter = Counter::SetToLimit, .osrCode = code.id(), .isFirstOsrEntry = true});
    CHECK(vm.loops(method, 3) == Decision{.counter = Counter::SetToLimit, .osrCode = code.id()});
  }
  SUBCASE("looks for the compiled loop before it compiles another") {
    vm.compileNext();
    CHECK(vm.loops(method, 9, 19'999) == Decision{.counter = Counter::SetToLimit});
    CHECK(vm.loops(method, 9, 19).counter == Counter::Reset);
    CHECK(!vm.policy.hasRequests());
    vm.loops(method, 9);
    CHECK(vm.next().osrBci == 9);
  }
  SUBCASE("leaves a loop interpreted if it fails to compile") {
    vm.policy.onFailed(vm.next(), Error::Kind::Declined);
    CHECK(vm.loops(method, 3, 100) == Decision{.counter = Counter::Reset});
    CHECK(!vm.policy.hasRequests());
  }
  SUBCASE("never enters code again that has exited, and gives up in the end") {
    for (unsigned recompiles = 0; recompiles < 8; ++recompiles) {
      CHECK(vm.next().speculate == (recompiles < 4));
      vm.exits(vm.compileNext(), 3);
      CHECK(!vm.loops(method, 3, 20).osrCode);
    }
    vm.exits(vm.compileNext());
    CHECK(!vm.loops(method, 3, 100).osrCode);
    CHECK(!vm.policy.hasRequests());
  }
}

TEST_CASE("tiering: samples earn hot code, later where the code is better") {
  // A hot compile of 100 bytes costs 35,000, of which an eighth must be reached.
  for (auto [tier, needed] : {std::pair{Tier::Quick, 4U}, {Tier::Light, 9U}, {Tier::Hot, 14U}}) {
    FakeVm vm;
    FakeMethod method{.hasProfile = true};
    FakeCode& code = vm.giveSavedCode(method, tier);
    vm.samples(code, needed - 1);
    CHECK(!vm.policy.hasRequests());
    CHECK(vm.samples(code).entry == Entry::Keep);
    CHECK(vm.next().tier == Tier::Hot);
    // A profile that came from a build is not this run's.
    CHECK(!vm.next().speculate);
  }
}

TEST_CASE("tiering: samples ask nothing for the JIT's hot code, nor for replaced code") {
  FakeVm vm;
  FakeMethod method;
  FakeCode& quick = vm.giveQuickCode(method);
  vm.samples(quick, 4);
  CHECK(vm.next().speculate);
  FakeCode& hot = vm.compileNext();
  CHECK(vm.samples(hot, 1000) == Decision{});
  CHECK(vm.samples(quick, 1000) == Decision{});
  CHECK(!vm.policy.hasRequests());
}

TEST_CASE("tiering: sampled code without a profile is reprofiled first") {
  FakeVm vm;
  FakeMethod method;
  FakeCode& code = vm.giveSavedCode(method, Tier::Quick);
  CHECK(vm.samples(code, 4) == Decision{.counter = Counter::Reset, .entry = Entry::Reprofile, .startsProfile = true});
  vm.samples(code, 100);
  CHECK(vm.calls(method, 5).entry == Entry::Keep);
  CHECK(vm.calls(method).entry == Entry::ResumeCode);
  CHECK(!vm.policy.hasRequests());
  vm.samples(code);
  CHECK(vm.next().tier == Tier::Hot);
  CHECK(vm.next().speculate);
}

TEST_CASE("tiering: a short and frequent callee is reprofiled once the compiler has started") {
  FakeVm vm;
  FakeMethod caller, callee, longCallee{.length = kFrequentSize + 1};
  vm.giveSavedCode(callee, Tier::Hot);
  vm.giveSavedCode(longCallee, Tier::Hot);
  CHECK(vm.policy.onCallOfCompiled(callee.facts(), 24) == Decision{});
  vm.calls(caller, 6);
  CHECK(vm.policy.onCallOfCompiled(callee.facts(), 23) == Decision{});
  CHECK(vm.policy.onCallOfCompiled(longCallee.facts(), 24) == Decision{});
  CHECK(vm.policy.onCallOfCompiled(callee.facts(), 24).entry == Entry::Reprofile);
  callee.hasProfile = true;
  CHECK(vm.policy.onCallOfCompiled(callee.facts(), 24) == Decision{});
}

TEST_CASE("tiering: exits are remembered by the method that they happen in") {
  FakeVm vm;
  FakeMethod method, inlined;
  vm.policy.onExit(vm.giveHotCode(method).facts(), inlined.id(), 12);
  CHECK(vm.policy.hasExitedAt(inlined.id(), 12));
  CHECK(!vm.policy.hasExitedAt(inlined.id(), 13));
  CHECK(!vm.policy.hasExitedAt(method.id(), 12));
}

TEST_CASE("tiering: 200 exits ask for the same tier, a limited number of times") {
  FakeVm vm;
  FakeMethod method, quick;
  vm.exits(vm.giveQuickCode(quick), 200);
  CHECK(vm.compileNext().tier == Tier::Quick);

  vm.giveHotCode(method);
  for (unsigned recompiles = 1; recompiles <= 8; ++recompiles) {
    vm.exits(*method.code, 199);
    CHECK(!vm.policy.hasRequests());
    // However long the new code takes, this is one recompilation.
    vm.exits(*method.code, 1001);
    CHECK(vm.next().tier == Tier::Hot);
    CHECK(vm.next().speculate == (recompiles < 4));
    vm.compileNext();
  }
  vm.exits(*method.code, 1000);
  CHECK(!vm.policy.hasRequests());
}

TEST_CASE("tiering: -Xcomp") {
  TieringSettings settings = usualSettings();
  settings.compileFirst();
  FakeVm vm(settings);
  CHECK(vm.policy.callLimit() == 0);
  CHECK(vm.policy.backEdgeLimit() == 1000);
  FakeMethod method, looping{.hasLoops = true, .isLibrary = true};
  CHECK(vm.calls(method) == Decision{.startsCompiler = true, .waits = true});
  CHECK(vm.policy.isPending(method.id(), kWholeMethod));

  SUBCASE("makes a first call wait for quick code, or light code if there are loops") {
    CHECK(vm.next().holdsLocals);
    CHECK(vm.compileNext().tier == Tier::Quick);
    CHECK(!vm.policy.isPending(method.id(), kWholeMethod));
    CHECK(vm.calls(looping) == Decision{.wakesCompiler = true, .waits = true});
    CHECK(!vm.next().holdsLocals);
    CHECK(vm.next().tier == Tier::Light);
  }
  SUBCASE("recompiles sampled code with no profile") {
    CHECK(vm.samples(vm.compileNext(), 4).entry == Entry::Keep);
    CHECK(vm.next().tier == Tier::Hot);
    CHECK(!vm.next().speculate);
    CHECK(!vm.next().holdsLocals);
    CHECK(!vm.policy.mayProfileCallee(10, 1000));
  }
  SUBCASE("does not wait for a compiler that cannot start") {
    vm.policy.onCompilerFailedToStart();
    CHECK(!vm.policy.isPending(method.id(), kWholeMethod));
    CHECK(!vm.calls(method, 1000).waits);
    CHECK(vm.compilerStarts == 1);
  }
}

TEST_CASE("tiering: -XX:+ForceHotCode") {
  TieringSettings settings = usualSettings();
  settings.forceHotCode();
  FakeVm vm(settings);
  CHECK(vm.policy.backEdgeLimit() == 0);
  FakeMethod method;
  CHECK(vm.calls(method).waits);
  CHECK(vm.next().tier == Tier::Hot);

  SUBCASE("makes a loop wait for its code") {
    vm.compileNext();
    CHECK(vm.loops(method, 3).waits);
    FakeCode& code = vm.compileNext();
    CHECK(vm.policy.osrCodeAt(method.id(), 3) == code.id());
    CHECK(vm.loops(method, 3) == Decision{.osrCode = code.id()});
  }
  SUBCASE("drops code at its first exit, a limited number of times") {
    for (unsigned i = 0; i < 8; ++i) {
      CHECK(vm.exits(vm.compileNext()).entry == Entry::DropCode);
      CHECK(vm.calls(method).waits);
    }
    CHECK(vm.exits(vm.compileNext()).entry == Entry::Keep);
  }
  SUBCASE("makes a failure fatal") { CHECK(vm.policy.onFailed(vm.next(), Error::Kind::Other).isFatal); }
  SUBCASE("lets the compiler decline a method, or find its code stale") {
    CHECK(!vm.policy.onFailed(vm.next(), Error::Kind::Stale).isFatal);
    CHECK(!vm.policy.onFailed(vm.next(), Error::Kind::Declined).isFatal);
    CHECK(!vm.calls(method).waits);
  }
}

TEST_CASE("tiering: an exit from withdrawn code is no failed speculation") {
  FakeVm vm;
  FakeMethod method;
  FakeCode& code = vm.giveHotCode(method);
  vm.withdraw(code);
  FakeCode& second = vm.compileNext();
  CHECK(vm.exits(code, 5000, 7) == Decision{});
  CHECK(!vm.policy.hasExitedAt(method.id(), 7));
  CHECK(!vm.policy.hasRequests());
  vm.withdraw(second);
  CHECK(vm.next().speculate);
}

TEST_CASE("tiering: withdrawn code is compiled again at its tier") {
  FakeVm vm;
  FakeMethod method, other;

  SUBCASE("whatever the interpreter asks for meanwhile") {
    CHECK(vm.withdraw(vm.giveHotCode(method)).wakesCompiler);
    vm.calls(method, 10);
    CHECK(vm.next().tier == Tier::Hot);
  }
  SUBCASE("if it was quick") {
    vm.withdraw(vm.giveQuickCode(method));
    CHECK(vm.next().tier == Tier::Quick);
  }
  SUBCASE("if the method falls back to saved code") {
    FakeCode& saved = vm.giveSavedCode(other, Tier::Quick);
    other.hasProfile = true;
    vm.samples(saved, 4);
    vm.withdraw(vm.compileNext(), &saved);
    CHECK(vm.next().tier == Tier::Hot);
  }
  SUBCASE("but saved code only once the method has run") {
    vm.withdraw(vm.giveSavedCode(method, Tier::Hot));
    CHECK(!vm.policy.hasRequests());
    vm.calls(method, 6);
    CHECK(vm.next().tier == Tier::Hot);
  }
  SUBCASE("but not code that had been replaced") {
    FakeCode& quick = vm.giveQuickCode(method);
    vm.samples(quick, 4);
    vm.compileNext();
    CHECK(vm.withdraw(quick) == Decision{});
    CHECK(!vm.policy.hasRequests());
  }
}

TEST_CASE("tiering: after three withdrawals a method's code assumes nothing") {
  FakeVm vm;
  FakeMethod method, other;
  vm.giveHotCode(method);
  for (unsigned withdrawals = 1; withdrawals <= 4; ++withdrawals) {
    vm.withdraw(*method.code);
    CHECK(vm.next().mayAssume == (withdrawals < 3));
    vm.compileNext();
  }
  vm.calls(other, 6);
  CHECK(vm.next().mayAssume);
}

TEST_CASE("tiering: withdrawn OSR code is forgotten, and its loop asks again at once") {
  FakeVm vm;
  FakeMethod method{.runsOnce = true};
  vm.giveOsrCode(method, 3);
  for (unsigned withdrawals = 1; withdrawals <= 12; ++withdrawals) {
    auto* code = reinterpret_cast<FakeCode*>(vm.policy.osrCodeAt(method.id(), 3));
    REQUIRE(code);
    vm.withdraw(*code);
    vm.exits(*code);
    CHECK(!vm.loops(method, 3).osrCode);
    CHECK(vm.next().osrBci == 3);
    CHECK(vm.next().mayAssume == (withdrawals < 3));
    CHECK(vm.next().speculate);
    vm.compileNext();
  }
}

TEST_CASE("tiering: a stale compile is retried, in the end without assumptions") {
  FakeVm vm;
  FakeMethod method;
  int32_t bci = kWholeMethod;
  SUBCASE("of a method") { vm.calls(method, 6); }
  SUBCASE("of a loop") {
    method.runsOnce = true;
    vm.loops(method, bci = 3, 25);
  }
  for (unsigned attempts = 0; attempts < 3; ++attempts) {
    CHECK(vm.next().mayAssume);
    vm.policy.onFailed(vm.next(), Error::Kind::Stale);
    CHECK(vm.policy.isPending(method.id(), bci));
  }
  CHECK(!vm.next().mayAssume);
  CHECK(vm.compileNext().osrBci == bci);
  CHECK(!vm.policy.hasRequests());
}

TEST_CASE("tiering: a loop leaves replaced code for OSR code") {
  FakeVm vm;
  FakeMethod method;
  FakeCode& quick = vm.giveQuickCode(method);
  quick.canBeLeft = true;
  CHECK(!vm.samples(quick, 1000).withdrawsCode);
  vm.compileNext();
  // 27 samples of 1,333 pass the 35,000 that a hot compile costs.
  CHECK(!vm.samples(quick, 26).withdrawsCode);
  CHECK(vm.samples(quick).withdrawsCode);
  CHECK(!vm.samples(quick).withdrawsCode);
  vm.withdraw(quick);
  CHECK(!vm.policy.hasRequests());

  SUBCASE("in the method itself") {
    vm.exits(quick, 1, 3);
    CHECK(!vm.policy.hasExitedAt(method.id(), 3));
    vm.loops(method, 3);
    CHECK(vm.next().tier == Tier::Hot);
    FakeCode& osr = vm.compileNext();
    CHECK(vm.loops(method, 3).osrCode == osr.id());
  }
  SUBCASE("in a method that was inlined, ahead of other requests") {
    FakeMethod inlined, other;
    vm.calls(other, 6);
    vm.policy.onExit(quick.facts(), inlined.id(), 5);
    vm.loops(inlined, 5, 6);
    CHECK(vm.next().method == inlined.id());
    CHECK(vm.next().osrBci == 5);
  }
  SUBCASE("which is light if hot code is too large") {
    vm.exits(quick, 1, 3);
    vm.loops(method, 3);
    vm.policy.onFailed(vm.next(), Error::Kind::Declined);
    vm.loops(method, 3, 10);
    CHECK(vm.next().osrBci == 3);
    CHECK(vm.next().tier == Tier::Light);
    vm.policy.onFailed(vm.next(), Error::Kind::Declined);
    CHECK(!vm.policy.hasRequests());
  }
}

TEST_CASE("tiering: a loop leaves saved code whose method is never called again") {
  TieringSettings settings = usualSettings();
  settings.maxWithdrawals = 1;
  FakeVm vm(settings);
  vm.compilerLoadsAtOnce = false;
  FakeMethod method{.runsOnce = true};
  FakeCode& saved = vm.giveSavedCode(method, Tier::Light);
  saved.canBeLeft = true;
  CHECK(vm.samples(saved, 9).entry == Entry::Reprofile);

  SUBCASE("but only when the compiler is running") {
    CHECK(!vm.samples(saved, 199).withdrawsCode);
    CHECK(vm.compilerStarts == 0);
    CHECK(vm.samples(saved).startsCompiler);
    CHECK(!vm.samples(saved).withdrawsCode);
    vm.policy.onCompilerStarted();
    CHECK(vm.samples(saved).withdrawsCode);
    vm.withdraw(saved);
    vm.exits(saved, 1, 3);
    vm.loops(method, 3, 5);
    CHECK(!vm.policy.hasRequests());
    vm.loops(method, 3);
    CHECK(vm.next().osrBci == 3);
    CHECK(vm.next().speculate);
    // No assumption broke.
    CHECK(vm.next().mayAssume);
  }
  SUBCASE("but not if the method is called") {
    vm.policy.onCompilerStarted();
    CHECK(!vm.samples(saved, 60).withdrawsCode);
    CHECK(vm.calls(method, 6).entry == Entry::ResumeCode);
    for (unsigned i = 0; i < 200; ++i) CHECK(!vm.samples(saved).withdrawsCode);
  }
  SUBCASE("but not if its loops would not notice") {
    saved.canBeLeft = false;
    for (unsigned i = 0; i < 500; ++i) CHECK(vm.samples(saved) == Decision{});
  }
}

TEST_CASE("tiering: forgetting") {
  FakeVm vm;
  FakeMethod method, other;
  auto forget = [&](const void* dead) { vm.policy.forget([&](const void* each) { return each == dead; }); };

  SUBCASE("a method drops its requests, exits and counts") {
    vm.exits(vm.giveQuickCode(method), 200, 7);
    vm.calls(other, 6);
    forget(&method);
    CHECK(!vm.policy.hasExitedAt(method.id(), 7));
    CHECK(!vm.policy.hasMatureProfile(method.id()));
    CHECK(vm.compileNext().method == &other);
    CHECK(!vm.policy.hasRequests());
  }
  SUBCASE("OSR code keeps loops from entering it") {
    method.runsOnce = true;
    forget(&vm.giveOsrCode(method, 3));
    CHECK(!vm.loops(method, 3).osrCode);
  }
  SUBCASE("code gives none of its counts to new code at its address") {
    FakeCode& code = vm.giveSavedCode(method, Tier::Hot);
    vm.exits(code, 199);
    forget(&code);
    vm.exits(code, 199);
    CHECK(!vm.policy.hasRequests());
  }
  SUBCASE("a method's current code has it profiled anew") {
    forget(&vm.giveQuickCode(method));
    CHECK(!vm.policy.hasMatureProfile(method.id()));
  }
  SUBCASE("replaced or withdrawn code does not") {
    FakeCode& quick = vm.giveQuickCode(method);
    vm.samples(quick, 4);
    FakeCode& hot = vm.compileNext();
    forget(&quick);
    vm.withdraw(hot);
    forget(&hot);
    CHECK(vm.policy.hasMatureProfile(method.id()));
  }
}

} // namespace jaot
