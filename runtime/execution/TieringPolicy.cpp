#include "runtime/execution/TieringPolicy.h"

#include "runtime/model/MethodTraits.h"

#include <algorithm>

namespace jaot {
namespace {

using Decision = TieringPolicy::Decision;

/// A loop that moves to other code leaves a frame on the stack, so its method gets new code for it only so often. It is
/// an estimate, of what takes a small part of a stack.
constexpr uint32_t kMostLoopMoves = 64;

/// The microseconds that a compile takes. They are estimates, around the measured rates in docs/compiler.md, and allow
/// for the higher tiers inlining more.
uint64_t costOf(uint32_t length, Tier tier) {
  return tier == Tier::Hot ? 10'000 + uint64_t{250} * length : 1500 + uint64_t{60} * length;
}

} // namespace

uint32_t TieringPolicy::callLimit() const {
  return !settings_.isEnabled ? UINT32_MAX : settings_.callsWait ? 0 : settings_.counterLimit;
}

uint32_t TieringPolicy::backEdgeLimit() const {
  return !settings_.isEnabled ? UINT32_MAX : settings_.loopsWait ? 0 : settings_.counterLimit;
}

/// A count stands for more work in a longer method, but of a long one only a part runs each time.
uint64_t TieringPolicy::overflowBenefit(const MethodFacts& method) const {
  constexpr uint64_t kUsualLength = 60, kLongestPath = 240;
  uint64_t usual = uint64_t{settings_.matureBudget} * settings_.thousandCountsBenefit / 1000;
  return std::max<uint64_t>(
      usual * (kUsualLength + std::min<uint64_t>(method.length, kLongestPath)) / (2 * kUsualLength), 1);
}

bool TieringPolicy::repays(uint64_t benefit, const MethodFacts& method, Tier tier) const {
  return benefit * settings_.recompileCostDivisor >= costOf(method.length, tier);
}

// Requests.

void TieringPolicy::addBenefit(uint64_t benefit, Decision& decision) {
  totalBenefit_ += benefit;
  uint64_t needed = hasSamples_ ? settings_.startBenefit : settings_.earlyStartBenefit;
  if (compiler_ != CompilerState::Stopped || totalBenefit_ < std::max(needed, benefitToRetry_)) return;
  compiler_ = CompilerState::Starting;
  decision.startsCompiler = true;
  // Where calls wait, the compiler's start is no sign of a long run.
  decision.startsSampling = !settings_.callsWait && settings_.usesSampler;
}

void TieringPolicy::request(const MethodFacts& method, int32_t osrBci, Tier tier, uint64_t benefit,
                            Decision& decision) {
  tier = std::max(tier, settings_.makesOnlyHotCode ? Tier::Hot : methods_[method.id].leastTier);
  bool holdsLocals = settings_.callsWait && osrBci == kWholeMethod && !method.tier && !method.isLibrary;
  Request& queued =
      queue_.try_emplace({method.id, osrBci}, Request{method.id, method.length, tier, holdsLocals}).first->second;
  queued.tier = std::max(queued.tier, tier);
  queued.benefit += benefit;
  decision.wakesCompiler = compiler_ != CompilerState::Stopped && queued.benefit == benefit;
}

void TieringPolicy::requestAndWait(const MethodFacts& method, int32_t osrBci, Tier tier, Decision& decision) {
  // This starts the compiler at once and comes before other requests. After a failure to start, retries must be rare.
  uint64_t benefit =
      benefitToRetry_ ? settings_.exitBenefit : std::max(settings_.startBenefit, settings_.earlyStartBenefit);
  request(method, osrBci, tier, benefit, decision);
  addBenefit(benefit, decision);
  decision.waits = compiler_ != CompilerState::Stopped;
}

void TieringPolicy::requestAgain(const CodeFacts& code, Tier tier, uint64_t benefit, Decision& decision) {
  const MethodState& state = methods_[code.method.id];
  if (!code.isCurrent || state.hasFailed || (state.staysLight && tier > code.tier)) return;
  request(code.method, kWholeMethod, tier, benefit, decision);
  addBenefit(benefit, decision);
}

bool TieringPolicy::hasRequests() const {
  return std::ranges::any_of(queue_, [](const auto& entry) { return !entry.second.isTaken; });
}

bool TieringPolicy::hasWorkLeft() const { return compiler_ != CompilerState::Stopped && !queue_.empty(); }

CompileRequest TieringPolicy::takeRequest() {
  CompileRequest next = nextRequest();
  queue_.at({next.method, next.osrBci}).isTaken = true;
  return next;
}

bool TieringPolicy::wantsMoreThreads(unsigned threads, unsigned processors, bool areStarved) const {
  if (threads >= std::min(settings_.maxCompilerThreads, areStarved ? processors : processors - 1)) return false;
  uint64_t backlog = 0;
  for (const auto& [place, queued] : queue_) backlog += queued.isTaken ? 0 : costOf(queued.length, queued.tier);
  return backlog >= uint64_t{settings_.backlogPerThread} * threads;
}

CompileRequest TieringPolicy::nextRequest() const {
  const auto& [place, chosen] = *std::ranges::max_element(queue_, {}, [](const auto& entry) {
    const Request& queued = entry.second;
    if (queued.isTaken) return -1.0;
    return static_cast<double>(queued.benefit) / static_cast<double>(costOf(queued.length, queued.tier));
  });
  const MethodState& state = methods_.at(chosen.method);
  bool hasTime = queue_.size() <= settings_.shortQueue && !settings_.callsWait;
  Tier tier = state.staysLight ? Tier::Light : hasTime ? Tier::Hot : chosen.tier;
  return {.method = chosen.method,
          .osrBci = place.second,
          .tier = tier,
          .speculate = tier == Tier::Hot && hasMatureProfile(chosen.method) &&
                       state.recompiles < settings_.speculativeRecompiles,
          .mayAssume = state.withdrawals < settings_.maxWithdrawals,
          .holdsLocals = chosen.holdsLocals};
}

// The interpreter's counters.

void TieringPolicy::useBaseline(const MethodFacts& method, Decision& decision) {
  if (methods_[method.id].lacksBaseline) return;
  decision.entry = Decision::Entry::Baseline;
  decision.budget = settings_.profilingBudget;
}

Decision TieringPolicy::onCallOverflow(const MethodFacts& method) {
  Decision decision;
  if (!settings_.isEnabled || method.tier) return decision;
  if (settings_.callsWait && !methods_[method.id].hasFailed)
    requestAndWait(method, kWholeMethod, Tier::Light, decision);
  if (!decision.waits && !settings_.loopsWait) useBaseline(method, decision);
  return decision;
}

Decision TieringPolicy::onLoopOverflow(const MethodFacts& method, int32_t header) {
  Decision decision;
  if (!settings_.isEnabled || entersOsrCode(method, header, decision)) return decision;
  const MethodState& state = methods_[method.id];
  if (settings_.loopsWait) {
    if (!state.osrCode.contains(header)) requestAndWait(method, header, Tier::Hot, decision);
    return decision;
  }
  if (!method.tier && !settings_.callsWait) useBaseline(method, decision);
  decision.entersBaseline = !state.lacksBaseline;
  return decision;
}

bool TieringPolicy::entersOsrCode(const MethodFacts& method, int32_t header, Decision& decision) {
  decision.osrCode = osrCodeAt(method.id, header);
  if (!decision.osrCode) return false;
  MethodState& state = methods_[method.id];
  state.missedBackEdges = 0;
  state.leftLoopBenefit = 0;
  decision.isFirstOsrEntry = !std::exchange(codes_[decision.osrCode].wasEntered, true);
  return true;
}

// Baseline code.

/// Saved baseline code has no profile. Other baseline code is never freed, so it is made again ever more seldom, and
/// a long method's only after more overflows, which its compile costs as much as.
bool TieringPolicy::shouldRemake(const CodeFacts& code) {
  MethodState& state = methods_[code.method.id];
  if (state.lacksBaseline) return false;
  if (code.isSaved) return !code.method.hasBaseline && (settings_.usesLlvm || code.hasLinkedLate);
  if (!code.isNewestBaseline || !code.hasLinkedLate || state.relinks == kMostLoopMoves) return false;
  constexpr uint32_t kBytesPerOverflow = 512;
  if (++state.overflowsSinceRelink < (1 + code.method.length / kBytesPerOverflow) * (1 + state.relinks)) return false;
  state.overflowsSinceRelink = 0;
  ++state.relinks;
  return true;
}

Decision TieringPolicy::onBudgetSpent(const CodeFacts& code, int32_t header) {
  Decision decision{.budget = settings_.matureBudget};
  if (!settings_.isEnabled) return decision;
  const MethodFacts& method = code.method;
  MethodState& state = methods_[method.id];
  decision.remakesBaseline = shouldRemake(code);
  bool isOutdated = decision.remakesBaseline || (method.hasBaseline && !code.isNewestBaseline);
  if (isOutdated && code.isCurrent) useBaseline(method, decision);
  if (settings_.usesLlvm && !code.isSaved) {
    if (state.overflows < settings_.overflowsToMature) ++state.overflows;
    if (state.overflows < settings_.overflowsToMature)
      decision.budget = settings_.profilingBudget;
    else
      earnInBaseline(method, header, decision);
    // By now the profile shows what is called often.
    bool willBeCompiled = method.isReprofiling || compiler_ != CompilerState::Stopped;
    if (willBeCompiled && !settings_.callsWait)
      decision.profilesCallees = !std::exchange(state.hasProfiledCallees, true);
  }
  if (header != kWholeMethod && !entersOsrCode(method, header, decision))
    decision.entersBaseline = isOutdated && !state.lacksBaseline;
  return decision;
}

void TieringPolicy::earnInBaseline(const MethodFacts& method, int32_t header, Decision& decision) {
  MethodState& state = methods_[method.id];
  if (method.isReprofiling) {
    decision.entry = Decision::Entry::SavedCode;
    if (uint64_t sampled = std::exchange(state.sampledBenefit, 0))
      request(method, kWholeMethod, Tier::Hot, sampled, decision);
    return;
  }
  bool isOtherLoop = header != kWholeMethod && !state.osrCode.empty() && !state.osrCode.contains(header);
  if (isOtherLoop && ++state.missedBackEdges < settings_.backEdgesToReachOsr) {
    // The next back edge may belong to the loop that has code.
    decision.budget = 0;
    return;
  }
  uint64_t benefit = overflowBenefit(method);
  addBenefit(benefit, decision);
  // Most busy loops are short and are entered again and again, so code for the whole method comes first.
  bool isOneLongCall = header != kWholeMethod && (method.calls <= 1 || state.leftLoopBenefit);
  bool wantsWhole = !method.isOptimized() && !state.hasFailed && !isOneLongCall;
  if (!wantsWhole) return header == kWholeMethod ? void() : requestLoop(method, header, benefit, decision);
  state.benefit += benefit;
  // A request waits for the callees' profiles, and so also for a method that is still busy when the compiler starts.
  if (!state.hasProfiledCallees && !settings_.callsWait) return;
  if (queue_.contains({method.id, kWholeMethod}) || repays(state.benefit, method, Tier::Light))
    request(method, kWholeMethod, Tier::Light, std::exchange(state.benefit, 0), decision);
}

void TieringPolicy::requestLoop(const MethodFacts& method, int32_t header, uint64_t benefit, Decision& decision) {
  MethodState& state = methods_[method.id];
  if (state.osrCode.contains(header)) return;
  state.loopBenefit += benefit;
  if (!state.hasProfiledCallees && !settings_.callsWait) return;
  if (!state.queuedLoop && (state.leftLoopBenefit || repays(state.loopBenefit, method, Tier::Hot))) {
    state.queuedLoop = header;
    state.loopBenefit += state.leftLoopBenefit;
  }
  if (state.queuedLoop) request(method, *state.queuedLoop, Tier::Hot, std::exchange(state.loopBenefit, 0), decision);
}

/// The caller's hot code may inline it, and will want a profile of it.
Decision TieringPolicy::onFrequentCallee(const MethodFacts& callee) {
  Decision decision;
  if (callee.tier && !callee.hasBaseline && callee.length <= kFrequentSize) useBaseline(callee, decision);
  return decision;
}

// Samples.

Decision TieringPolicy::onSample(const CodeFacts& code) {
  hasSamples_ = true;
  Decision decision;
  if (code.isWithdrawn || code.osrBci != kWholeMethod || (code.tier == Tier::Hot && !code.isSaved)) return decision;
  if (code.tier == Tier::Baseline) {
    // The next overflow acts on it.
    if (!code.isCurrent || code.method.isReprofiling) return decision;
    methods_[code.method.id].benefit += settings_.baselineSampleBenefit;
    addBenefit(settings_.baselineSampleBenefit, decision);
    return decision;
  }
  uint32_t benefit = code.tier == Tier::Light ? settings_.lightSampleBenefit : settings_.savedSampleBenefit;
  if (code.canBeLeft) considerLeaving(code, benefit, decision);
  if (decision.withdrawsCode || !code.isCurrent) return decision;

  uint64_t& earned = codes_[code.id].sampledBenefit;
  earned += benefit;
  addBenefit(benefit, decision);
  if (!repays(earned, code.method, Tier::Hot) && !queue_.contains({code.method.id, kWholeMethod})) return decision;
  MethodState& state = methods_[code.method.id];
  if (state.hasFailed || state.staysLight) return decision;
  if (code.isSaved && !hasMatureProfile(code.method.id) && !settings_.callsWait && !state.lacksBaseline) {
    state.sampledBenefit = std::exchange(earned, 0);
    useBaseline(code.method, decision);
  } else {
    request(code.method, kWholeMethod, Tier::Hot, std::exchange(earned, 0), decision);
  }
  return decision;
}

/// Samples in code that no call enters any more come from a loop that is still running there.
void TieringPolicy::considerLeaving(const CodeFacts& code, uint32_t benefit, Decision& decision) {
  CodeState& state = codes_[code.id];
  if (code.isCurrent) {
    state.outdatedBenefit = 0;
    return;
  }
  if (state.isBeingLeft || methods_[code.method.id].hasFailed) return;
  state.outdatedBenefit += benefit;
  addBenefit(benefit, decision);
  // Without a compiler the loop would stay in baseline code.
  if (compiler_ == CompilerState::Running &&
      state.outdatedBenefit * 100 >= costOf(code.method.length, Tier::Hot) * settings_.leaveCostPercent)
    state.isBeingLeft = decision.withdrawsCode = true;
}

// Exits and withdrawal.

Decision TieringPolicy::onExit(const CodeFacts& code, const Method* method, int32_t bci) {
  Decision decision;
  if (code.isWithdrawn) {
    // No speculation has failed. The loop is taken from the method's next overflow at a back edge and not from `bci`,
    // which may follow a call, or head an outer loop that the interpreter will not reach for long.
    if (auto found = codes_.find(code.id); found != codes_.end() && found->second.isBeingLeft)
      methods_[method].leftLoopBenefit = found->second.outdatedBenefit;
    return decision;
  }
  exits_.emplace(method, bci);
  if (!settings_.isEnabled || !settings_.usesLlvm) return decision;
  uint32_t exits = ++codes_[code.id].exits;
  if (code.osrBci != kWholeMethod) {
    if (exits == 1) retireOsrCode(code);
    return decision;
  }

  uint32_t& recompiles = methods_[code.method.id].recompiles;
  if (settings_.dropsCodeAtExit && code.isCurrent && recompiles < settings_.maxRecompiles) {
    ++recompiles;
    decision.entry = Decision::Entry::Interpreter;
  } else if (exits % settings_.exitsToRecompile == 0) {
    uint64_t benefit = uint64_t{settings_.exitBenefit} * settings_.exitsToRecompile;
    // Past the limit each compile must be earned, and by more than the last.
    uint32_t excess = recompiles < settings_.maxRecompiles ? 0 : recompiles - settings_.maxRecompiles + 1;
    bool& isReplaced = codes_[code.id].isBeingReplaced;
    if (!isReplaced && uint64_t{settings_.exitBenefit} * exits >= costOf(code.method.length, code.tier) * excess) {
      isReplaced = true;
      recompiles += code.isCurrent;
    }
    if (isReplaced) requestAgain(code, code.tier, benefit, decision);
  }
  return decision;
}

/// The frame that goes on in the interpreter would otherwise enter the same code again, ever deeper on the stack.
void TieringPolicy::retireOsrCode(const CodeFacts& code) {
  MethodState& state = methods_[code.method.id];
  if (++state.loopExits <= (settings_.dropsCodeAtExit ? settings_.maxRecompiles : kMostLoopMoves)) {
    ++state.recompiles;
    state.osrCode.erase(code.osrBci);
  } else {
    state.osrCode[code.osrBci] = nullptr;
  }
}

Decision TieringPolicy::onWithdrawn(const CodeFacts& code) {
  Decision decision;
  if (!settings_.isEnabled) return decision;
  MethodState& state = methods_[code.method.id];
  if (code.osrBci != kWholeMethod) {
    if (!std::erase_if(state.osrCode, [&](const auto& entry) { return entry.second == code.id; })) return decision;
    ++state.withdrawals;
    // The loop has already shown that it is long.
    state.loopBenefit = costOf(code.method.length, Tier::Hot);
    return decision;
  }
  if (!code.isCurrent || code.tier == Tier::Baseline) return decision;
  state.lastInstalled = nullptr;
  state.leastTier = std::max(state.leastTier, code.tier);
  if (auto found = codes_.find(code.id); found == codes_.end() || !found->second.isBeingLeft) ++state.withdrawals;
  // Saved code may never have run, so its method waits for an overflow.
  if (!code.isSaved && !state.hasFailed)
    request(code.method, kWholeMethod, code.tier, overflowBenefit(code.method), decision);
  return decision;
}

void TieringPolicy::forget(FunctionRef<bool(const void*)> isDead) {
  auto hasDeadKey = [&](const auto& entry) { return isDead(entry.first); };
  std::erase_if(methods_, hasDeadKey);
  std::erase_if(codes_, hasDeadKey);
  std::erase_if(exits_, hasDeadKey);
  std::erase_if(queue_, [&](const auto& entry) { return isDead(entry.second.method); });
  for (auto& [method, state] : methods_) {
    std::erase_if(state.osrCode, [&](const auto& entry) { return entry.second && isDead(entry.second); });
    // The code named classes that are gone, so the method's profile is out of date too.
    if (state.lastInstalled && isDead(state.lastInstalled)) {
      state.lastInstalled = nullptr;
      state.overflows = 0;
    }
  }
}

// The compiler.

void TieringPolicy::onCompilerStarted() { compiler_ = CompilerState::Running; }

/// The requests come again, as their methods go on overflowing.
void TieringPolicy::onCompilerFailedToStart() {
  compiler_ = CompilerState::Stopped;
  // Growing by a quarter keeps the attempts logarithmic in the length of the run.
  benefitToRetry_ = totalBenefit_ + std::max<uint64_t>({totalBenefit_ / 4, settings_.startBenefit, 1});
  queue_.clear();
  for (auto& [method, state] : methods_) state.queuedLoop.reset();
}

void TieringPolicy::finishLoop(const CompileRequest& request, CompiledCode* code) {
  MethodState& state = methods_[request.method];
  state.osrCode[request.osrBci] = code;
  state.queuedLoop.reset();
  state.missedBackEdges = 0;
  state.leftLoopBenefit = 0;
}

void TieringPolicy::onCompiled(const CompileRequest& request, CompiledCode* code) {
  queue_.erase({request.method, request.osrBci});
  if (request.osrBci == kWholeMethod)
    methods_[request.method].lastInstalled = code;
  else
    finishLoop(request, code);
}

Decision TieringPolicy::onFailed(const CompileRequest& request, Error::Kind kind) {
  MethodState& state = methods_[request.method];
  Place place{request.method, request.osrBci};
  // Counting it ends the retries, since code that assumes nothing cannot be stale.
  if (kind == Error::Kind::Stale) {
    ++state.withdrawals;
    queue_.at(place).isTaken = false;
    return {};
  }
  Decision decision{.isFatal = settings_.failureIsFatal && kind != Error::Kind::Declined};
  if (request.tier == Tier::Hot && kind == Error::Kind::Declined) {
    // Light code inlines less, and may not be too large.
    state.staysLight = true;
    queue_.at(place).isTaken = false;
    return decision;
  }
  if (request.osrBci == kWholeMethod)
    state.hasFailed = true;
  else
    finishLoop(request, nullptr);
  queue_.erase(place);
  return decision;
}

// Questions.

bool TieringPolicy::isPending(const Method* method, int32_t osrBci) const {
  return compiler_ != CompilerState::Stopped && queue_.contains({method, osrBci});
}

CompiledCode* TieringPolicy::osrCodeAt(const Method* method, int32_t header) const {
  auto state = methods_.find(method);
  if (state == methods_.end()) return nullptr;
  auto found = state->second.osrCode.find(header);
  return found == state->second.osrCode.end() ? nullptr : found->second;
}

bool TieringPolicy::hasMatureProfile(const Method* method) const {
  auto state = methods_.find(method);
  return state != methods_.end() && state->second.overflows == settings_.overflowsToMature && !settings_.callsWait;
}

} // namespace jaot
