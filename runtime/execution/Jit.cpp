// The JIT's policy. Three things ask for a compile: the interpreter's counters, the sampler, and exits from compiled
// code. Each request carries an estimate of the time lost for want of it, and one background thread serves first the
// one that has lost most for what it will cost. That thread, and with it the compiler's library, starts only when
// enough has been lost to pay for it. A method's first code is cheap to make, and samples earn it better code.
// Saved code has no profile, so a method that samples find there goes back to the interpreter for a while first.
#include "runtime/execution/Jit.h"

#include "runtime/base/Options.h"
#include "runtime/code/Compiler.h"
#include "runtime/code/Entrypoints.h"
#include "runtime/execution/Sampler.h"
#include "runtime/linking/Loading.h"
#include "runtime/model/MethodTraits.h"
#include "runtime/model/Profile.h"
#include "runtime/threads/Thread.h"

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <map>
#include <set>
#include <unistd.h>

namespace jaot::jit {
namespace {

constexpr uint32_t kHeatOfReport = 1000;
/// The first report starts a method's profile, and this many ask for code.
constexpr uint8_t kReportsToCompile = 6;
constexpr int32_t kWholeMethod = -1;

// Losses are in microseconds.
constexpr uint32_t kLossPerReport = 50, kLossPerExit = 2, kLossToStartCompiler = 100'000;

/// When the compiler is worth starting.
struct Patience {
  /// A run that has used less processor time than this would not win back what better code costs.
  uint32_t unsampled;
  /// A run that is too young to be sampled may well end soon, so it must have lost more.
  uint32_t earlyLoss;
};

/// An executable has less to gain, and must first unpack the compiler.
Patience patience() { return host.unpackModules ? Patience{1'200'000, 500'000} : Patience{600'000, 250'000}; }

/// The better the code already is, the less a sample of it counts.
constexpr uint32_t kLossPerQuickSample = sampler::kSampleMicroseconds / 3,
                   kLossPerLightSample = sampler::kSampleMicroseconds / 8,
                   kLossPerSavedHotSample = sampler::kSampleMicroseconds / 12;
/// Hot code tends to stay hot, so it is compiled again once it has lost this fraction of the cost.
constexpr uint32_t kCostPerLoss = 8;

/// A callee is profiled for its caller's sake if it is short enough to inline, and has been called there so often.
constexpr uint32_t kCallsToProfileCallee = 24;

constexpr uint32_t kExitsToRecompile = 200;
constexpr uint8_t kSpeculativeCompiles = 4, kMostCompiles = 8;
/// With no more requests than this, a loop gets the best code at once.
constexpr size_t kShortQueue = 3;
/// A loop that goes on for so many reports after its method was compiled will not end soon.
constexpr uint32_t kReportsBeforeOsr = 20;
/// How many back edges may pass in search of a loop that has code, before another loop gets its own.
constexpr uint32_t kBackEdgesToReachOsr = 20'000;

enum JitState : uint8_t { kMayCompile, kStaysBytecode };

/// A method, and either a bytecode offset or kWholeMethod.
using Place = std::pair<const Method*, int32_t>;

enum class Effort : uint8_t { Quick, Light, Hot };

struct Request {
  uint64_t loss = 0;
  Effort effort = Effort::Quick;
};

struct Loops {
  /// The code for each loop header; null if it failed to compile.
  std::map<int32_t, CompiledCode*> code;
  uint32_t reports = 0, missedBackEdges = 0;
  bool isQueued = false;
};

struct State {
  std::mutex lock;
  std::condition_variable hasWork, hasFinished;
  /// A request stays here while it is being compiled.
  std::map<Place, Request> queue;
  std::map<const Method*, Loops> loops;
  std::set<Place> exits;
  uint64_t totalLoss = 0;
  /// After a failure to start, as for want of a thread or a descriptor: the loss at which to try again.
  uint64_t lossToRetry = 0;
  std::atomic<bool> hasStarted = false, isSampled = false;
};

/// Never destroyed, for the compiler's thread may still run while the process exits.
State& state() {
  static State& instance = *new State;
  return instance;
}

bool compilesFirst() { return vmOptions.mode == ExecutionMode::CompileFirst || vmOptions.forcesHotCode; }

bool recordsProfile() { return !vmOptions.profilePath.empty(); }

void announce(const std::string& line) { dprintf(STDOUT_FILENO, "%s\n", line.c_str()); }

/// Roughly the microseconds that LLVM will take.
uint32_t costOf(const Method* method, Effort effort) {
  constexpr struct {
    uint32_t fixed, perByte;
  } kCosts[] = {{400, 12}, {1500, 60}, {10'000, 250}};
  auto [fixed, perByte] = kCosts[static_cast<size_t>(effort)];
  return fixed + perByte * method->code.length;
}

Effort effortOf(const CompiledCode* code) {
  return code->tier == Tier::Quick ? Effort::Quick : code->isHot ? Effort::Hot : Effort::Light;
}

/// Needs the lock.
CompileRequest chooseRequest() {
  auto& queue = state().queue;
  auto [place, chosen] = *std::ranges::max_element(queue, {}, [](auto& entry) {
    return static_cast<double>(entry.second.loss) / costOf(entry.first.first, entry.second.effort);
  });
  auto* method = const_cast<Method*>(place.first);
  if (chosen.effort == Effort::Light && queue.size() <= kShortQueue && !compilesFirst()) chosen.effort = Effort::Hot;
  CompileRequest request{.method = method,
                         .osrBci = place.second,
                         .tier = chosen.effort == Effort::Quick ? Tier::Quick : Tier::Optimized,
                         .isHot = chosen.effort == Effort::Hot};
  request.speculate = jit::wasInterpreted(method) && request.isHot && method->recompilations < kSpeculativeCompiles;
  request.holdsLocals =
      compilesFirst() && !method->compiled && place.second == kWholeMethod && !method->holder->loader->isBoot();
  return request;
}

void finish(const CompileRequest& request, CompiledCode* code) {
  std::lock_guard guard(state().lock);
  state().queue.erase({request.method, request.osrBci});
  if (request.osrBci != kWholeMethod) {
    Loops& loops = state().loops[request.method];
    loops.code[request.osrBci] = code;
    loops.isQueued = false;
    loops.missedBackEdges = 0;
  } else if (code) {
    codeSpace::install(code);
  } else {
    request.method->jitState = kStaysBytecode;
  }
  state().hasFinished.notify_all();
}

/// Needs the lock. The requests come again, as their methods go on losing time.
void failToStart() {
  State& jit = state();
  jit.hasStarted = false;
  jit.lossToRetry = jit.totalLoss + std::max<uint64_t>(jit.totalLoss / 4, kLossToStartCompiler);
  jit.queue.clear();
  for (auto& [method, loops] : jit.loops) loops.isQueued = false;
  jit.hasFinished.notify_all();
}

void runCompiler() {
  Thread& thread = Thread::current();
  Compiler* compiler = nullptr;
  thread.blocking([&] { compiler = host.loadCompiler(); });
  if (!compiler) {
    std::lock_guard guard(state().lock);
    return failToStart();
  }
  while (true) {
    thread.blocking([&] {
      std::unique_lock guard(state().lock);
      state().hasWork.wait(guard, [] { return !state().queue.empty(); });
    });
    std::unique_lock guard(state().lock);
    // Unloading drops requests.
    if (state().queue.empty()) continue;
    CompileRequest request = chooseRequest();
    guard.unlock();
    OwnerHold hold(request.method->holder->owner);
    Checked<CompiledCode*> code = compiler->compile(request);
    announceCompilation(request, code);
    if (vmOptions.forcesHotCode && !code.ok() && code.error().message != kTooLargeToCompile &&
        code.error().message != kCompiledAsIntrinsic)
      fatal(concat("cannot compile ", request.method->qualifiedName(), ": ", code.error().message));
    finish(request, code.ok() ? *code : nullptr);
  }
}

/// Needs the lock.
void ask(Place place, Effort effort, uint32_t loss) {
  State& jit = state();
  Request& request = jit.queue.try_emplace(place, Request{0, effort}).first->second;
  request.loss += loss;
  // Only a loop that seems to run for long needs more than quick code at first: it could not leave that.
  request.effort = place.first->compiled ? std::max(request.effort, effort) : std::min(request.effort, effort);
  jit.totalLoss += loss;
  if (jit.hasStarted) return jit.hasWork.notify_one();
  if (jit.totalLoss < std::max<uint64_t>(jit.isSampled ? kLossToStartCompiler : patience().earlyLoss, jit.lossToRetry))
    return;
  jit.hasStarted = true;
  if (!compilesFirst()) sampler::sampleFromNow();
  if (!threads::startInternal("jaot compiler", runCompiler)) failToStart();
}

void compileAndWait(Place place) {
  OwnerHold hold(place.first->holder->owner);
  Thread::current().blocking([&] {
    std::unique_lock guard(state().lock);
    const Method* method = place.first;
    if (place.second == kWholeMethod ? !!method->compiled : state().loops[method].code.contains(place.second)) return;
    Effort effort = vmOptions.forcesHotCode ? Effort::Hot : traitsOf(method).hasLoops ? Effort::Light : Effort::Quick;
    ask(place, effort, state().lossToRetry ? kLossPerExit : patience().earlyLoss);
    state().hasFinished.wait(guard, [&] { return !state().hasStarted || !state().queue.contains(place); });
  });
}

void askToRecompile(CompiledCode* code, Effort effort, uint32_t loss) {
  std::lock_guard guard(state().lock);
  if (code->method->compiled == code && code->method->jitState == kMayCompile)
    ask({code->method, kWholeMethod}, effort, loss);
}

bool isBeingProfiled(const Method* method) { return method->compiled && method->entry == interpreterEntry(); }

void profileCompiled(Method* method) {
  std::lock_guard guard(state().lock);
  if (method->profile) return;
  Profile::start(method);
  method->heat = 0;
  method->entry = interpreterEntry();
}

void countSample(CompiledCode* code) {
  state().isSampled = true;
  Effort effort = effortOf(code);
  if (effort == Effort::Hot && !code->isAheadOfTime) return;
  constexpr uint32_t kLosses[] = {kLossPerQuickSample, kLossPerLightSample, kLossPerSavedHotSample};
  uint32_t loss = kLosses[static_cast<size_t>(effort)];
  uint32_t samplesNeeded = costOf(code->method, Effort::Hot) / kCostPerLoss / loss + 1;
  if (code->samples + 1 == samplesNeeded) {
    if (!code->method->profile && !compilesFirst()) profileCompiled(code->method);
    if (isBeingProfiled(code->method)) return;
  }
  if (++code->samples >= samplesNeeded)
    askToRecompile(code, Effort::Hot, code->samples == samplesNeeded ? loss * samplesNeeded : loss);
}

/// Counts a report, and tells whether the method has earned code.
bool countReport(Method* method) {
  method->heat = 0;
  Profile::start(method);
  if (method->reports < kReportsToCompile) ++method->reports;
  if (method->reports < kReportsToCompile || recordsProfile()) return false;
  if (isBeingProfiled(method)) {
    std::lock_guard guard(state().lock);
    codeSpace::install(method->compiled);
  }
  return true;
}

void interpretEverything() {
  forEachClass([](Class* klass) {
    for (Method& method : klass->methods) {
      method.entry = interpreterEntry();
      method.compiled = nullptr;
      method.profile = nullptr;
    }
  });
  heatThreshold = 0;
}

CompiledCode* compileLoopAtOnce(Place loop) {
  compileAndWait(loop);
  std::lock_guard guard(state().lock);
  auto& code = state().loops[loop.first].code;
  return code.contains(loop.second) ? code[loop.second] : nullptr;
}

bool runsOnce(const Method* method) { return method->name == "<clinit>" || method->name == "main"; }

} // namespace

void initialize() {
  if (recordsProfile()) return interpretEverything();
  if (makingSnapshot || vmOptions.mode == ExecutionMode::InterpretOnly || !host.loadCompiler) return;
  if (vmOptions.forcesHotCode) return interpretEverything();
  heatThreshold = compilesFirst() ? 0 : kHeatOfReport;
  sampler::start(patience().unsampled, countSample);
}

void methodIsHot(Method* method) {
  if (isBeingProfiled(method)) {
    countReport(method);
  } else if (method->kind != MethodKind::Bytecode || method->jitState == kStaysBytecode || method->compiled) {
    method->heat = 0;
  } else if (compilesFirst()) {
    compileAndWait({method, kWholeMethod});
  } else if (countReport(method)) {
    std::lock_guard guard(state().lock);
    if (!method->compiled) ask({method, kWholeMethod}, Effort::Quick, kLossPerReport);
  }
}

void noteCallOfCompiled(Method* callee, uint32_t count) {
  if (count >= kCallsToProfileCallee && callee->code.length <= kFrequentSize && heatThreshold == kHeatOfReport &&
      state().hasStarted)
    profileCompiled(callee);
}

CompiledCode* loopIsHot(Method* method, unsigned bci) {
  if (vmOptions.forcesHotCode && !recordsProfile()) return compileLoopAtOnce({method, bci});
  if (method->heat < kHeatOfReport || !countReport(method)) return nullptr; // -Xcomp reports every back edge
  std::lock_guard guard(state().lock);
  Loops& loops = state().loops[method];
  auto header = static_cast<int32_t>(bci);
  auto found = loops.code.find(header);
  if (found != loops.code.end() && found->second) {
    loops.missedBackEdges = 0;
    method->heat = kHeatOfReport;
    if (vmOptions.printCompilation && found->second->samples++ == 0)
      announce(concat("entered compiled code of ", method->qualifiedName(), " at loop ", bci));
    return found->second;
  }
  // Staying hot makes the next back edge report too, and that may belong to the loop that has code.
  if (found == loops.code.end() && !loops.code.empty() && ++loops.missedBackEdges < kBackEdgesToReachOsr) {
    method->heat = kHeatOfReport;
    return nullptr;
  }
  if (found != loops.code.end()) return nullptr;

  // Most hot loops are short and are entered again and again, so code for the whole method comes first.
  if (!method->compiled && method->jitState == kMayCompile && !runsOnce(method)) {
    ask({method, kWholeMethod}, Effort::Light, kLossPerReport);
  } else if (loops.isQueued) {
    auto queued = state().queue.lower_bound({method, 0});
    if (queued != state().queue.end() && queued->first.first == method) ask(queued->first, Effort::Hot, kLossPerReport);
  } else if (++loops.reports >= kReportsBeforeOsr) {
    loops.reports = 0;
    loops.isQueued = true;
    ask({method, header}, Effort::Hot, kLossPerReport * kReportsBeforeOsr);
  }
  return nullptr;
}

void countExit(CompiledCode* code, Method* method, unsigned bci) {
  Method* root = code->method;
  {
    std::lock_guard guard(state().lock);
    state().exits.emplace(method, bci);
    // The frame that goes on in the interpreter would enter the same code again, ever deeper on the stack.
    if (code->osrBci != kWholeMethod && code->exits++ == 0) {
      auto& loops = state().loops[root].code;
      if (root->recompilations < kMostCompiles) {
        ++root->recompilations;
        loops.erase(code->osrBci);
      } else {
        loops[code->osrBci] = nullptr;
      }
    }
    // The next call gets code that knows what the interpreter is about to resolve.
    if (vmOptions.forcesHotCode && root->compiled == code && root->recompilations < kMostCompiles) {
      ++root->recompilations;
      root->compiled = nullptr;
      root->entry = interpreterEntry();
    }
  }
  if (code->osrBci != kWholeMethod || heatThreshold == UINT32_MAX || ++code->exits % kExitsToRecompile != 0) return;
  if (code->exits == kExitsToRecompile && root->recompilations <= kMostCompiles) ++root->recompilations;
  if (root->recompilations <= kMostCompiles) askToRecompile(code, effortOf(code), kLossPerExit * kExitsToRecompile);
}

bool wasInterpreted(const Method* method) { return method->reports == kReportsToCompile && !compilesFirst(); }

bool hasExitedAt(const Method* method, unsigned bci) {
  std::lock_guard guard(state().lock);
  return state().exits.contains({method, bci});
}

void forget(FunctionRef<bool(const void*)> isDead) {
  std::lock_guard guard(state().lock);
  std::erase_if(state().loops, [&](const auto& entry) { return isDead(entry.first); });
  for (auto& [method, loops] : state().loops)
    std::erase_if(loops.code, [&](const auto& entry) { return isDead(entry.second); });
  std::erase_if(state().queue, [&](const auto& entry) { return isDead(entry.first.first); });
  std::erase_if(state().exits, [&](Place place) { return isDead(place.first); });
  codeSpace::release(isDead);
}

} // namespace jaot::jit

void jaot::announceCompilation(const CompileRequest& request, Checked<CompiledCode*>& code) {
  if (!vmOptions.printCompilation) return;
  std::string name = request.method->qualifiedName();
  if (request.osrBci != jit::kWholeMethod) name += concat(" at loop ", request.osrBci);
  if (!code.ok()) return jit::announce(concat("not compiled ", name, ": ", code.error().message));
  const char* tier = (*code)->tier == Tier::Quick ? "quick" : "optimized";
  jit::announce(concat("compiled ", name, " (", tier, ", ", (*code)->size, " bytes)"));
}
