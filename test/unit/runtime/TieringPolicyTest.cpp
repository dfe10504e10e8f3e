#include "runtime/execution/TieringPolicy.h"

#include "runtime/model/MethodTraits.h"

#include <doctest/doctest.h>

#include <deque>

namespace jaot {
namespace {

using Decision = TieringPolicy::Decision;
using Entry = Decision::Entry;

struct FakeCode;

struct FakeMethod {
  uint32_t length = 100, calls = 1000;
  bool isLibrary = false;
  FakeCode *code = nullptr, *saved = nullptr, *baseline = nullptr;

  Method* id() { return reinterpret_cast<Method*>(this); }
  TieringPolicy::MethodFacts facts();
};

struct FakeCode {
  FakeMethod* method;
  Tier tier;
  int32_t osrBci = kWholeMethod;
  bool isSaved = false, isWithdrawn = false, canBeLeft = false, hasLinkedLate = false;

  CompiledCode* id() { return reinterpret_cast<CompiledCode*>(this); }
  TieringPolicy::CodeFacts facts() {
    return {id(),      method->facts(),          osrBci,       tier, isSaved, method->code == this, isWithdrawn,
            canBeLeft, method->baseline == this, hasLinkedLate};
  }
};

TieringPolicy::MethodFacts FakeMethod::facts() {
  bool isReprofiling = code && code == baseline && saved && saved->tier != Tier::Baseline;
  return {id(), length, code ? std::optional(code->tier) : std::nullopt, isReprofiling, !!baseline, calls, isLibrary};
}

TieringSettings usualSettings() { return {.isEnabled = true}; }

/// The compiler starts at the first benefit.
TieringSettings eagerSettings() { return {.startBenefit = 0, .earlyStartBenefit = 0, .isEnabled = true}; }

// For a method of 100 bytes an overflow earns 40, from the sixth on. Light code costs 7,500 and hot code 35,000, of
// which an eighth must be reached.
constexpr unsigned kOverflowsForLight = 5 + 24, kOverflowsForOsr = 5 + 110;

/// Stands in for Jit.cpp: it feeds events to a policy, and applies the decisions to fake methods.
class FakeVm {
public:
  explicit FakeVm(const TieringSettings& settings = eagerSettings()) { policy.configure(settings); }

  Decision interpretCall(FakeMethod& method) {
    return repeat(method, 1, [&] { return policy.onCallOverflow(method.facts()); });
  }
  Decision interpretLoop(FakeMethod& method, int32_t header) {
    return repeat(method, 1, [&] { return policy.onLoopOverflow(method.facts(), header); });
  }
  Decision isCalledOften(FakeMethod& method) {
    return repeat(method, 1, [&] { return policy.onFrequentCallee(method.facts()); });
  }

  // These repeat an event, and give the last decision.
  Decision overflows(FakeCode& code, unsigned count = 1, int32_t header = kWholeMethod) {
    return repeat(*code.method, count, [&] { return policy.onBudgetSpent(code.facts(), header); });
  }
  Decision calls(FakeMethod& method, unsigned count = 1) { return loops(method, kWholeMethod, count); }
  Decision loops(FakeMethod& method, int32_t header, unsigned count = 1) {
    if (!method.code || !method.baseline)
      header == kWholeMethod ? interpretCall(method) : interpretLoop(method, header);
    REQUIRE(method.baseline);
    return overflows(*method.baseline, count, header);
  }
  Decision samples(FakeCode& code, unsigned count = 1) {
    return repeat(*code.method, count, [&] { return policy.onSample(code.facts()); });
  }
  Decision exits(FakeCode& code, unsigned count = 1, int32_t bci = 7) {
    return repeat(*code.method, count, [&] { return policy.onExit(code.facts(), code.method->id(), bci); });
  }

  Decision withdraw(FakeCode& code) {
    FakeMethod& method = *code.method;
    bool wasCurrent = method.code == &code;
    if (method.saved == &code) method.saved = nullptr;
    if (wasCurrent) method.code = method.saved;
    code.isWithdrawn = true;
    TieringPolicy::CodeFacts facts = code.facts();
    facts.isCurrent = wasCurrent;
    return repeat(method, 1, [&] { return policy.onWithdrawn(facts); });
  }

  CompileRequest next() {
    REQUIRE(policy.hasRequests());
    return policy.nextRequest();
  }

  FakeCode& compileNext() {
    next();
    CompileRequest request = policy.takeRequest();
    auto* method = reinterpret_cast<FakeMethod*>(request.method);
    FakeCode& code = codes_.emplace_back(FakeCode{method, request.tier, request.osrBci});
    if (request.osrBci == kWholeMethod) method->code = &code;
    policy.onCompiled(request, code.id());
    return code;
  }

  FakeCode& giveSavedCode(FakeMethod& method, Tier tier) {
    method.code = method.saved = &codes_.emplace_back(FakeCode{.method = &method, .tier = tier, .isSaved = true});
    return *method.code;
  }
  void queue(FakeMethod& method) {
    for (unsigned i = 0; i < 10'000 && !policy.isPending(method.id(), kWholeMethod); ++i) calls(method);
    REQUIRE(policy.isPending(method.id(), kWholeMethod));
  }
  FakeCode& giveHotCode(FakeMethod& method) {
    queue(method);
    return compileNext();
  }
  /// The method must have been called once.
  FakeCode& giveOsrCode(FakeMethod& method, int32_t header) {
    loops(method, header, kOverflowsForOsr);
    return compileNext();
  }

  TieringPolicy policy;
  unsigned compilerStarts = 0, baselineCompiles = 0;
  bool compilerLoadsAtOnce = true;

private:
  Decision repeat(FakeMethod& method, unsigned count, FunctionRef<Decision()> event) {
    Decision decision;
    for (unsigned i = 0; i < count; ++i) {
      decision = event();
      bool wantsBaseline = decision.entry == Entry::Baseline || decision.entersBaseline;
      if (decision.remakesBaseline || (wantsBaseline && !method.baseline)) {
        method.baseline = &codes_.emplace_back(FakeCode{&method, Tier::Baseline});
        ++baselineCompiles;
      }
      if (decision.entry == Entry::Baseline) method.code = method.baseline;
      if (decision.entry == Entry::SavedCode) method.code = method.saved;
      if (decision.entry == Entry::Interpreter) method.code = nullptr;
      compilerStarts += decision.startsCompiler;
      if (decision.startsCompiler && compilerLoadsAtOnce) policy.onCompilerStarted();
    }
    return decision;
  }

  std::deque<FakeCode> codes_;
};

/// With no queue so short that light code would be made hot.
TieringSettings busySettings() {
  TieringSettings settings = eagerSettings();
  settings.shortQueue = 0;
  return settings;
}

} // namespace

TEST_CASE("tiering: the interpreter's overflow gives baseline code, without LLVM") {
  FakeVm vm;
  FakeMethod method, looping;
  CHECK(vm.policy.callLimit() == 400);
  CHECK(vm.policy.backEdgeLimit() == 400);
  CHECK(vm.interpretCall(method) == Decision{.entry = Entry::Baseline, .budget = 1000});
  CHECK(vm.interpretLoop(looping, 3) == Decision{.entry = Entry::Baseline, .budget = 1000, .entersBaseline = true});
  CHECK(vm.compilerStarts == 0);

  SUBCASE("which a loop enters without displacing better code") {
    vm.giveHotCode(method);
    CHECK(vm.interpretLoop(method, 3) == Decision{.entersBaseline = true});
  }
  SUBCASE("unless that has failed") {
    FakeMethod refused;
    vm.policy.onBaselineFailed(refused.id());
    CHECK(vm.interpretCall(refused) == Decision{});
    CHECK(vm.interpretLoop(refused, 3) == Decision{});
  }
}

TEST_CASE("tiering: baseline code matures its profile, has its callees profiled, and then earns a request") {
  FakeVm vm(busySettings());
  FakeMethod method;
  CHECK(vm.calls(method, 5) == Decision{.budget = 1000});
  CHECK(!vm.policy.hasMatureProfile(method.id()));
  Decision decision = vm.calls(method);
  CHECK(decision.budget == 10'000);
  CHECK(decision.profilesCallees);
  CHECK(vm.policy.hasMatureProfile(method.id()));
  CHECK(vm.calls(method, kOverflowsForLight - 7) == Decision{.budget = 10'000});
  CHECK(!vm.policy.hasRequests());

  CHECK(vm.calls(method) == Decision{.budget = 10'000, .wakesCompiler = true});
  CompileRequest request = vm.next();
  CHECK(request.method == method.id());
  CHECK(request.osrBci == kWholeMethod);
  CHECK(request.tier == Tier::Light);
  CHECK(!request.speculate);
  CHECK(!request.holdsLocals);
  CHECK(request.mayAssume);

  vm.compileNext();
  vm.calls(method, 1000);
  CHECK(!vm.policy.hasRequests());
}

TEST_CASE("tiering: a sample in baseline code earns as much as many overflows") {
  FakeVm vm;
  FakeMethod method;
  vm.calls(method, 6);
  vm.samples(*method.baseline);
  CHECK(!vm.policy.hasRequests());
  vm.calls(method);
  CHECK(vm.next().method == method.id());
}

TEST_CASE("tiering: a request gets hot code while the queue is short") {
  FakeVm vm;
  FakeMethod methods[4];
  for (FakeMethod& method : methods) vm.queue(method);
  CHECK(vm.compileNext().tier == Tier::Light);
  CHECK(vm.next().tier == Tier::Hot);
  CHECK(vm.next().speculate);
}

TEST_CASE("tiering: a disabled policy asks for nothing") {
  FakeVm vm(TieringSettings{.startBenefit = 0, .earlyStartBenefit = 0});
  FakeMethod method, saved, counting;
  CHECK(vm.policy.callLimit() == UINT32_MAX);
  CHECK(vm.policy.backEdgeLimit() == UINT32_MAX);
  vm.interpretCall(method);
  vm.interpretLoop(method, 3);
  CHECK(vm.overflows(vm.giveSavedCode(counting, Tier::Baseline), 1000, 3) == Decision{.budget = 10'000});
  FakeCode& code = vm.giveSavedCode(saved, Tier::Hot);
  vm.exits(code, 1000);
  vm.withdraw(code);
  CHECK(!vm.policy.hasRequests());
  CHECK(vm.compilerStarts + vm.baselineCompiles == 0);
}

TEST_CASE("tiering: without LLVM baseline code is the last tier") {
  TieringSettings settings = eagerSettings();
  settings.usesLlvm = false;
  FakeVm vm(settings);
  FakeMethod method, saved, optimized;
  vm.loops(method, 3, 1000);
  FakeCode& code = vm.giveSavedCode(saved, Tier::Baseline);
  vm.overflows(code, 1000);
  vm.exits(vm.giveSavedCode(optimized, Tier::Light), 1000);
  CHECK(vm.baselineCompiles == 1);
  code.hasLinkedLate = true;
  CHECK(vm.overflows(code).entry == Entry::Baseline);
  CHECK(!vm.policy.hasRequests());
  CHECK(vm.compilerStarts == 0);
}

TEST_CASE("tiering: saved baseline code gives way to code that profiles") {
  FakeVm vm;
  FakeMethod method;
  FakeCode& saved = vm.giveSavedCode(method, Tier::Baseline);
  CHECK(vm.overflows(saved) == Decision{.entry = Entry::Baseline, .remakesBaseline = true, .budget = 1000});
  CHECK(vm.overflows(saved, 1, 3).entersBaseline);
  CHECK(vm.baselineCompiles == 1);
  vm.calls(method, kOverflowsForLight);
  CHECK(method.code == method.baseline);
  CHECK(vm.next().method == method.id());
}

TEST_CASE("tiering: baseline code is made again for what has been linked, ever more seldom") {
  FakeVm vm;
  FakeMethod method;
  vm.calls(method, 3);
  for (unsigned wait : {1, 2, 3, 4}) {
    FakeCode& old = *method.baseline;
    old.hasLinkedLate = true;
    CHECK(!vm.overflows(old, wait - 1).remakesBaseline);
    CHECK(vm.overflows(old).remakesBaseline);
    CHECK(method.code == method.baseline);
    Decision decision = vm.overflows(old, 1, 3);
    CHECK((decision.entersBaseline && !decision.remakesBaseline));
  }
}

TEST_CASE("tiering: thresholds come from the settings") {
  TieringSettings settings = eagerSettings();
  settings.counterLimit = 40;
  settings.overflowsToMature = 2;
  settings.thousandCountsBenefit = 1000;
  FakeVm vm(settings);
  FakeMethod method;
  CHECK(vm.policy.callLimit() == 40);
  vm.calls(method, 2);
  CHECK(!vm.policy.hasRequests());
  vm.calls(method);
  CHECK(vm.policy.hasRequests());
}

TEST_CASE("tiering: the compiler starts when the total benefit repays it") {
  TieringSettings settings = usualSettings();
  unsigned benefit = settings.earlyStartBenefit;
  bool isSampled = false;
  SUBCASE("before any sample") {}
  SUBCASE("after a sample") {
    benefit = settings.startBenefit;
    isSampled = true;
  }
  SUBCASE("in an executable") {
    settings.delayForExecutable();
    CHECK(settings.samplingDelay == 2 * usualSettings().samplingDelay);
    benefit *= 2;
  }
  FakeVm vm(settings);
  FakeMethod method;
  vm.calls(method, 5);
  FakeMethod other;
  FakeCode& replaced = vm.giveSavedCode(other, Tier::Light);
  other.code = nullptr;
  if (isSampled) vm.samples(replaced);
  vm.calls(method, benefit / 40 - 1);
  CHECK(vm.compilerStarts == 0);
  CHECK(!vm.policy.hasRequests());
  Decision decision = vm.calls(method);
  CHECK(decision.startsCompiler);
  CHECK(decision.startsSampling);
  CHECK(vm.calls(method).wakesCompiler);
  CHECK(vm.compilerStarts == 1);
}

TEST_CASE("tiering: a compiler that failed to start is tried again later") {
  FakeVm vm(usualSettings());
  vm.compilerLoadsAtOnce = false;
  FakeMethod method{.calls = 1};
  while (!vm.loops(method, 3).startsCompiler) {
  }
  vm.loops(method, 3);
  CHECK(vm.policy.isPending(method.id(), 3));
  vm.policy.onCompilerFailedToStart();
  CHECK(!vm.policy.hasRequests());
  CHECK(!vm.policy.isPending(method.id(), 3));

  vm.loops(method, 3, usualSettings().startBenefit / 40 - 1);
  CHECK(vm.compilerStarts == 1);
  CHECK(vm.loops(method, 3).startsCompiler);
  CHECK(vm.next().osrBci == 3);
}

TEST_CASE("tiering: the best ratio of benefit to cost is served first, and each request once") {
  FakeVm vm;
  FakeMethod small{.length = 10}, large{.length = 1000};
  vm.queue(small);
  vm.queue(large);
  vm.calls(small, 20);
  CHECK(vm.next().method == small.id());
  vm.calls(large, 400);
  CHECK(vm.policy.takeRequest().method == large.id());
  CHECK(vm.policy.takeRequest().method == small.id());
  CHECK(!vm.policy.hasRequests());
  CHECK(vm.policy.isPending(large.id(), kWholeMethod));
}

TEST_CASE("tiering: a backlog gets more threads, where processors are free or the threads are starved") {
  FakeVm vm;
  FakeMethod methods[12];
  for (FakeMethod& method : methods) method.length = 1000;
  for (FakeMethod& method : std::span(methods).first(3)) vm.queue(method);
  CHECK(!vm.policy.wantsMoreThreads(1, 8, true));
  vm.queue(methods[3]);
  CHECK(vm.policy.wantsMoreThreads(1, 3, false));
  CHECK(!vm.policy.wantsMoreThreads(1, 2, false));
  CHECK(vm.policy.wantsMoreThreads(1, 2, true));
  CHECK(!vm.policy.wantsMoreThreads(1, 1, true));
  CHECK(!vm.policy.wantsMoreThreads(2, 8, false));
  for (FakeMethod& method : methods) vm.queue(method);
  CHECK(vm.policy.wantsMoreThreads(3, 8, false));
  CHECK(!vm.policy.wantsMoreThreads(4, 8, true));
}

TEST_CASE("tiering: a method that fails to compile") {
  FakeVm vm;
  FakeMethod method;
  vm.queue(method);
  SUBCASE("is not asked for again, but its loops are") {
    CHECK(!vm.policy.onFailed(vm.next(), Error::Kind::Other).isFatal);
    vm.calls(method, 1000);
    CHECK(!vm.policy.hasRequests());
    vm.loops(method, 3, kOverflowsForOsr);
    CHECK(vm.next().osrBci == 3);
  }
  SUBCASE("gets light code if hot code is too large") {
    vm.policy.onFailed(vm.policy.takeRequest(), Error::Kind::Declined);
    FakeCode& light = vm.compileNext();
    CHECK(light.tier == Tier::Light);
    vm.samples(light, 1000);
    CHECK(!vm.policy.hasRequests());
  }
}

TEST_CASE("tiering: a busy loop asks for its whole method first, and then for on-stack replacement") {
  FakeVm vm;
  FakeMethod method;
  vm.loops(method, 3, 1000);
  CHECK(vm.compileNext().osrBci == kWholeMethod);
  vm.loops(method, 3, kOverflowsForOsr - 6);
  CHECK(!vm.policy.hasRequests());
  vm.loops(method, 3);
  CHECK(vm.next().osrBci == 3);
  CHECK(vm.next().tier == Tier::Hot);
}

TEST_CASE("tiering: on-stack replacement in a method's only call") {
  FakeVm vm;
  FakeMethod method{.calls = 1};
  vm.loops(method, 3, kOverflowsForOsr);
  CHECK(vm.next().osrBci == 3);

  SUBCASE("has one request for a method at a time") {
    vm.loops(method, 9, 1000);
    CHECK(vm.compileNext().osrBci == 3);
    CHECK(!vm.policy.hasRequests());
  }
  SUBCASE("enters the code, from the interpreter too") {
    FakeCode& code = vm.compileNext();
    CHECK(vm.loops(method, 3) == Decision{.budget = 10'000, .osrCode = code.id(), .isFirstOsrEntry = true});
    CHECK(vm.interpretLoop(method, 3) == Decision{.osrCode = code.id()});
  }
  SUBCASE("is followed by code for the whole method if that is called again") {
    vm.compileNext();
    method.calls = 2;
    vm.loops(method, 3, kOverflowsForLight);
    CHECK(vm.next().osrBci == kWholeMethod);
  }
  SUBCASE("looks for the compiled loop before it compiles another") {
    vm.compileNext();
    CHECK(vm.loops(method, 9, 19'999) == Decision{.budget = 0});
    CHECK(vm.loops(method, 9, kOverflowsForOsr - 6).budget == 10'000);
    CHECK(!vm.policy.hasRequests());
    vm.loops(method, 9);
    CHECK(vm.next().osrBci == 9);
  }
  SUBCASE("leaves a loop in baseline code if even light code fails") {
    vm.policy.onFailed(vm.next(), Error::Kind::Declined);
    CHECK(vm.next().tier == Tier::Light);
    vm.policy.onFailed(vm.next(), Error::Kind::Declined);
    CHECK(vm.loops(method, 3, 1000) == Decision{.budget = 10'000});
    CHECK(!vm.policy.hasRequests());
  }
  SUBCASE("never enters code again that has exited, and gives up in the end") {
    for (unsigned recompiles = 0; recompiles < 64; ++recompiles) {
      CHECK(vm.next().speculate == (recompiles < 4));
      vm.exits(vm.compileNext(), 3);
      CHECK(!vm.loops(method, 3, kOverflowsForOsr).osrCode);
    }
    vm.exits(vm.compileNext());
    CHECK(!vm.loops(method, 3, 1000).osrCode);
    CHECK(!vm.policy.hasRequests());
  }
}

TEST_CASE("tiering: samples earn the JIT's light code hot code, and nothing in other code of the JIT's") {
  FakeVm vm(busySettings());
  FakeMethod method;
  vm.queue(method);
  FakeCode& light = vm.compileNext();
  vm.samples(light, 8);
  CHECK(!vm.policy.hasRequests());
  CHECK(vm.samples(light).entry == Entry::Keep);
  CHECK(vm.next().speculate);
  FakeCode& hot = vm.compileNext();
  CHECK(hot.tier == Tier::Hot);
  for (FakeCode* code : {method.baseline, &light, &hot}) CHECK(vm.samples(*code, 1000) == Decision{});
  CHECK(!vm.policy.hasRequests());
}

TEST_CASE("tiering: sampled saved code is reprofiled first, later where the code is better") {
  for (auto [tier, needed] : {std::pair{Tier::Light, 9U}, {Tier::Hot, 14U}}) {
    FakeVm vm(busySettings());
    FakeMethod method;
    FakeCode& code = vm.giveSavedCode(method, tier);
    CHECK(vm.samples(code, needed - 1).entry == Entry::Keep);
    CHECK(vm.samples(code) == Decision{.entry = Entry::Baseline, .budget = 1000});
    vm.samples(code, 100);
    CHECK(vm.calls(method).profilesCallees);
    CHECK(vm.calls(method, 4).entry == Entry::Keep);
    CHECK(!vm.policy.hasRequests());
    CHECK(vm.calls(method).entry == Entry::SavedCode);
    CHECK(vm.next().tier == Tier::Hot);
    CHECK(vm.next().speculate);
  }
}

TEST_CASE("tiering: a short and frequent callee is reprofiled once, and asks for nothing") {
  FakeVm vm;
  FakeMethod callee, interpreted, longCallee{.length = kFrequentSize + 1};
  FakeCode& saved = vm.giveSavedCode(callee, Tier::Hot);
  vm.giveSavedCode(longCallee, Tier::Hot);
  CHECK(vm.isCalledOften(longCallee) == Decision{});
  CHECK(vm.isCalledOften(interpreted) == Decision{});
  CHECK(vm.isCalledOften(callee).entry == Entry::Baseline);
  vm.calls(callee, 6);
  CHECK(callee.code == &saved);
  CHECK(vm.isCalledOften(callee) == Decision{});
  CHECK(!vm.policy.hasRequests());
}

TEST_CASE("tiering: exits are remembered by the method that they happen in") {
  FakeVm vm;
  FakeMethod method, inlined;
  vm.policy.onExit(vm.giveHotCode(method).facts(), inlined.id(), 12);
  CHECK(vm.policy.hasExitedAt(inlined.id(), 12));
  CHECK(!vm.policy.hasExitedAt(inlined.id(), 13));
  CHECK(!vm.policy.hasExitedAt(method.id(), 12));
}

TEST_CASE("tiering: 200 exits ask for the same tier, and in the end ever more must") {
  FakeVm vm;
  FakeMethod method;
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
  // A compile costs 35,000, and an exit 2.
  for (unsigned needed : {17'600, 35'000, 52'600}) {
    vm.exits(*method.code, needed - 1);
    CHECK(!vm.policy.hasRequests());
    vm.exits(*method.code);
    vm.compileNext();
  }
}

TEST_CASE("tiering: -Xcomp") {
  TieringSettings settings = usualSettings();
  settings.compileFirst();
  FakeVm vm(settings);
  CHECK(vm.policy.callLimit() == 0);
  CHECK(vm.policy.backEdgeLimit() == 400);
  FakeMethod method, library{.isLibrary = true};
  CHECK(vm.interpretCall(method) == Decision{.startsCompiler = true, .waits = true});
  CHECK(vm.policy.isPending(method.id(), kWholeMethod));

  SUBCASE("makes a first call wait for light code") {
    CHECK(vm.next().holdsLocals);
    CHECK(vm.compileNext().tier == Tier::Light);
    CHECK(!vm.policy.isPending(method.id(), kWholeMethod));
    CHECK(vm.interpretCall(library) == Decision{.wakesCompiler = true, .waits = true});
    CHECK(!vm.next().holdsLocals);
  }
  SUBCASE("recompiles sampled code with no profile") {
    CHECK(vm.samples(vm.compileNext(), 9).entry == Entry::Keep);
    CHECK(vm.next().tier == Tier::Hot);
    CHECK(!vm.next().speculate);
    CHECK(!vm.next().holdsLocals);
  }
  SUBCASE("gives baseline code to a method that LLVM declines") {
    vm.policy.onFailed(vm.next(), Error::Kind::Declined);
    CHECK(vm.interpretCall(method).entry == Entry::Baseline);
  }
  SUBCASE("does not wait for a compiler that cannot start") {
    vm.policy.onCompilerFailedToStart();
    CHECK(!vm.policy.isPending(method.id(), kWholeMethod));
    CHECK(vm.interpretCall(method).entry == Entry::Baseline);
    CHECK(vm.compilerStarts == 1);
  }
}

TEST_CASE("tiering: -XX:+ForceHotCode") {
  TieringSettings settings = usualSettings();
  settings.forceHotCode();
  FakeVm vm(settings);
  CHECK(vm.policy.backEdgeLimit() == 0);
  FakeMethod method;
  CHECK(vm.interpretCall(method).waits);
  CHECK(vm.next().tier == Tier::Hot);

  SUBCASE("makes a loop wait for its code") {
    vm.compileNext();
    CHECK(vm.interpretLoop(method, 3).waits);
    FakeCode& code = vm.compileNext();
    CHECK(vm.policy.osrCodeAt(method.id(), 3) == code.id());
    CHECK(vm.interpretLoop(method, 3).osrCode == code.id());
  }
  SUBCASE("drops code at its first exit, a limited number of times") {
    for (unsigned i = 0; i < 8; ++i) {
      CHECK(vm.exits(vm.compileNext()).entry == Entry::Interpreter);
      CHECK(vm.interpretCall(method).waits);
    }
    CHECK(vm.exits(vm.compileNext()).entry == Entry::Keep);
  }
  SUBCASE("makes a failure fatal") { CHECK(vm.policy.onFailed(vm.next(), Error::Kind::Other).isFatal); }
  SUBCASE("lets the compiler decline a method, or find its code stale") {
    CHECK(!vm.policy.onFailed(vm.next(), Error::Kind::Stale).isFatal);
    while (vm.policy.hasRequests()) CHECK(!vm.policy.onFailed(vm.next(), Error::Kind::Declined).isFatal);
    CHECK(vm.interpretCall(method) == Decision{});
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
  FakeVm vm(busySettings());
  FakeMethod method;

  SUBCASE("while the method's old baseline code serves") {
    vm.queue(method);
    vm.samples(vm.compileNext(), 9);
    CHECK(vm.withdraw(vm.compileNext()).wakesCompiler);
    vm.calls(method, 100);
    CHECK(vm.baselineCompiles == 1);
    CHECK(vm.next().tier == Tier::Hot);
  }
  SUBCASE("if it was light") {
    vm.queue(method);
    vm.withdraw(vm.compileNext());
    CHECK(vm.next().tier == Tier::Light);
  }
  SUBCASE("but saved code only once the method has run") {
    vm.withdraw(vm.giveSavedCode(method, Tier::Hot));
    CHECK(!vm.policy.hasRequests());
    vm.queue(method);
    CHECK(vm.next().tier == Tier::Hot);
  }
  SUBCASE("but not code that had been replaced") {
    vm.queue(method);
    FakeCode& light = vm.compileNext();
    vm.samples(light, 9);
    vm.compileNext();
    CHECK(vm.withdraw(light) == Decision{});
    CHECK(!vm.policy.hasRequests());
  }
  SUBCASE("nor baseline code") {
    vm.calls(method);
    CHECK(vm.withdraw(*method.baseline) == Decision{});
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
  vm.queue(other);
  CHECK(vm.next().mayAssume);
}

TEST_CASE("tiering: withdrawn OSR code is forgotten, and its loop asks again at once") {
  FakeVm vm;
  FakeMethod method{.calls = 1};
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
  SUBCASE("of a method") { vm.queue(method); }
  SUBCASE("of a loop") {
    method.calls = 1;
    vm.loops(method, bci = 3, kOverflowsForOsr);
  }
  for (unsigned attempts = 0; attempts < 3; ++attempts) {
    CHECK(vm.next().mayAssume);
    vm.policy.onFailed(vm.policy.takeRequest(), Error::Kind::Stale);
    CHECK(vm.policy.isPending(method.id(), bci));
  }
  CHECK(!vm.next().mayAssume);
  CHECK(vm.compileNext().osrBci == bci);
  CHECK(!vm.policy.hasRequests());
}

TEST_CASE("tiering: a loop leaves replaced code for OSR code") {
  FakeVm vm(busySettings());
  FakeMethod method;
  vm.queue(method);
  FakeCode& light = vm.compileNext();
  light.canBeLeft = true;
  CHECK(!vm.samples(light, 1000).withdrawsCode);
  vm.compileNext();
  // 35 samples of 500 reach half of what a hot compile costs.
  CHECK(!vm.samples(light, 34).withdrawsCode);
  CHECK(vm.samples(light).withdrawsCode);
  CHECK(!vm.samples(light).withdrawsCode);
  vm.withdraw(light);
  CHECK(!vm.policy.hasRequests());

  SUBCASE("in the method itself") {
    vm.exits(light, 1, 3);
    CHECK(!vm.policy.hasExitedAt(method.id(), 3));
    vm.loops(method, 3);
    CHECK(vm.next().tier == Tier::Hot);
    FakeCode& osr = vm.compileNext();
    CHECK(vm.loops(method, 3).osrCode == osr.id());
  }
  SUBCASE("in a method that was inlined, ahead of other requests") {
    FakeMethod inlined{.calls = 1}, other;
    vm.queue(other);
    vm.policy.onExit(light.facts(), inlined.id(), 5);
    vm.loops(inlined, 5, 6);
    CHECK(vm.next().method == inlined.id());
    CHECK(vm.next().osrBci == 5);
  }
}

TEST_CASE("tiering: a loop leaves saved code whose method is never called again") {
  TieringSettings settings = usualSettings();
  settings.maxWithdrawals = 1;
  FakeVm vm(settings);
  vm.compilerLoadsAtOnce = false;
  FakeMethod method{.calls = 0};
  FakeCode& saved = vm.giveSavedCode(method, Tier::Light);
  saved.canBeLeft = true;
  CHECK(vm.samples(saved, 9).entry == Entry::Baseline);

  SUBCASE("but only when the compiler is running") {
    CHECK(!vm.samples(saved, settings.startBenefit / 500 - 10).withdrawsCode);
    CHECK(vm.compilerStarts == 0);
    CHECK(vm.samples(saved).startsCompiler);
    CHECK(!vm.samples(saved, 50).withdrawsCode);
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
    CHECK(!vm.samples(saved, 30).withdrawsCode);
    CHECK(vm.calls(method, 6).entry == Entry::SavedCode);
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
    vm.exits(vm.giveHotCode(method), 200, 7);
    vm.queue(other);
    forget(&method);
    CHECK(!vm.policy.hasExitedAt(method.id(), 7));
    CHECK(!vm.policy.hasMatureProfile(method.id()));
    CHECK(vm.compileNext().method == &other);
    CHECK(!vm.policy.hasRequests());
  }
  SUBCASE("OSR code keeps loops from entering it") {
    method.calls = 1;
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
    forget(&vm.giveHotCode(method));
    CHECK(!vm.policy.hasMatureProfile(method.id()));
  }
  SUBCASE("replaced or withdrawn code does not") {
    FakeCode& first = vm.giveHotCode(method);
    vm.exits(first, 200);
    FakeCode& second = vm.compileNext();
    forget(&first);
    vm.withdraw(second);
    forget(&second);
    CHECK(vm.policy.hasMatureProfile(method.id()));
  }
}

} // namespace jaot
