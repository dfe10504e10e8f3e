#include "runtime/execution/TieringPolicy.h"

#include "runtime/model/MethodTraits.h"

#include <algorithm>

namespace jaot {
namespace {

using Decision = TieringPolicy::Decision;

/// The microseconds that a compile takes. They are estimates, around the measured rates in docs/compiler.md, and allow
/// for the higher tiers inlining more.
uint64_t costOf(uint32_t length, Tier tier) {
  constexpr struct {
    uint64_t fixed, perByte;
  } kCosts[] = {{400, 12}, {1500, 60}, {10'000, 250}};
  auto [fixed, perByte] = kCosts[static_cast<size_t>(tier)];
  return fixed + perByte * length;
}

void reprofile(Decision& decision) {
  decision.counter = Decision::Counter::Reset;
  decision.entry = Decision::Entry::Reprofile;
  decision.startsProfile = true;
}

} // namespace

uint32_t TieringPolicy::callLimit() const {
  return !settings_.isEnabled ? UINT32_MAX : settings_.callsWait ? 0 : settings_.counterLimit;
}

uint32_t TieringPolicy::backEdgeLimit() const {
  return !settings_.isEnabled ? UINT32_MAX : settings_.loopsWait ? 0 : settings_.counterLimit;
}

uint64_t TieringPolicy::overflowBenefit() const {
  return std::max<uint64_t>(uint64_t{settings_.counterLimit} * settings_.countBenefitNanos / 1000, 1);
}

uint32_t TieringPolicy::sampleBenefit(Tier tier) const {
  return tier == Tier::Quick   ? settings_.quickSampleBenefit
         : tier == Tier::Light ? settings_.lightSampleBenefit
                               : settings_.savedSampleBenefit;
}

// Requests.

void TieringPolicy::addBenefit(uint64_t benefit, Decision& decision) {
  totalBenefit_ += benefit;
  uint64_t needed = hasSamples_ ? settings_.startBenefit : settings_.earlyStartBenefit;
  if (compiler_ != CompilerState::Stopped || totalBenefit_ < std::max(needed, benefitToRetry_)) return;
  compiler_ = CompilerState::Starting;
  decision.startsCompiler = true;
  // Where calls wait, the compiler's start is no sign of a long run.
  decision.startsSampling = !settings_.callsWait;
}

void TieringPolicy::request(const MethodFacts& method, int32_t osrBci, Tier tier, uint64_t benefit,
                            Decision& decision) {
  bool isWhole = osrBci == kWholeMethod;
  tier = std::max(tier, settings_.makesOnlyHotCode ? Tier::Hot : methods_[method.id].leastTier);
  bool holdsLocals = settings_.callsWait && isWhole && !method.hasCode && !method.isLibrary;
  Request& queued =
      queue_.try_emplace({method.id, osrBci}, Request{method.id, method.length, tier, holdsLocals}).first->second;
  // A method without code takes the cheapest tier asked for: if its calls overflow too, its loops are short.
  if (isWhole) queued.tier = method.hasCode ? std::max(queued.tier, tier) : std::min(queued.tier, tier);
  queued.benefit += benefit;
  decision.wakesCompiler = compiler_ != CompilerState::Stopped;
  addBenefit(benefit, decision);
}

void TieringPolicy::requestAndWait(const MethodFacts& method, int32_t osrBci, Tier tier, Decision& decision) {
  // This starts the compiler at once and comes before other requests. After a failure to start, retries must be rare.
  uint64_t benefit =
      benefitToRetry_ ? settings_.exitBenefit : std::max(settings_.startBenefit, settings_.earlyStartBenefit);
  request(method, osrBci, tier, benefit, decision);
  decision.waits = compiler_ != CompilerState::Stopped;
}

void TieringPolicy::requestAgain(const CodeFacts& code, Tier tier, uint64_t benefit, Decision& decision) {
  if (code.isCurrent && !methods_[code.method.id].hasFailed)
    request(code.method, kWholeMethod, tier, benefit, decision);
}

CompileRequest TieringPolicy::nextRequest() const {
  const auto& [place, chosen] = *std::ranges::max_element(queue_, {}, [](const auto& entry) {
    const Request& queued = entry.second;
    return static_cast<double>(queued.benefit) / static_cast<double>(costOf(queued.length, queued.tier));
  });
  bool hasTime = place.second == kWholeMethod && queue_.size() <= settings_.shortQueue && !settings_.callsWait;
  Tier tier = chosen.tier == Tier::Light && hasTime ? Tier::Hot : chosen.tier;
  const MethodState& state = methods_.at(chosen.method);
  return {.method = chosen.method,
          .osrBci = place.second,
          .tier = tier,
          .speculate = tier == Tier::Hot && hasMatureProfile(chosen.method) &&
                       state.recompiles < settings_.speculativeRecompiles,
          .mayAssume = state.withdrawals < settings_.maxWithdrawals,
          .holdsLocals = chosen.holdsLocals};
}

// The interpreter's counters.

/// True once the method has earned code.
bool TieringPolicy::countOverflow(const MethodFacts& method, Decision& decision) {
  decision.counter = Decision::Counter::Reset;
  decision.startsProfile = !method.hasProfile;
  uint32_t& overflows = methods_[method.id].overflows;
  if (overflows < settings_.overflowsToCompile) ++overflows;
  if (overflows < settings_.overflowsToCompile) return false;
  if (method.isReprofiling) decision.entry = Decision::Entry::ResumeCode;
  return true;
}

Decision TieringPolicy::onCallOverflow(const MethodFacts& method, FunctionRef<bool()> hasLoops) {
  Decision decision;
  if (method.isReprofiling)
    countOverflow(method, decision);
  else if (!settings_.isEnabled || method.hasCode || methods_[method.id].hasFailed)
    decision.counter = Decision::Counter::Reset;
  else if (settings_.callsWait)
    requestAndWait(method, kWholeMethod, hasLoops() ? Tier::Light : Tier::Quick, decision);
  else if (countOverflow(method, decision))
    request(method, kWholeMethod, Tier::Quick, overflowBenefit(), decision);
  return decision;
}

Decision TieringPolicy::onLoopOverflow(const MethodFacts& method, int32_t header) {
  if (!settings_.isEnabled) return {.counter = Decision::Counter::Reset};
  Decision decision;
  MethodState& state = methods_[method.id];
  auto found = state.osrCode.find(header);
  bool isKnown = found != state.osrCode.end();
  if (settings_.loopsWait) {
    if (isKnown) return {.osrCode = found->second};
    requestAndWait(method, header, Tier::Hot, decision);
    return decision;
  }
  if (!countOverflow(method, decision)) return decision;

  if (isKnown && found->second) {
    state.missedBackEdges = 0;
    state.leftLoopBenefit = 0;
    // Other frames of the method then move at their next back edge.
    decision.counter = Decision::Counter::SetToLimit;
    decision.osrCode = found->second;
    decision.isFirstOsrEntry = !std::exchange(codes_[found->second].wasEntered, true);
  } else if (!isKnown && !state.osrCode.empty() && ++state.missedBackEdges < settings_.backEdgesToReachOsr) {
    // The next back edge may belong to the loop that has code.
    decision.counter = Decision::Counter::SetToLimit;
  } else if (!isKnown) {
    requestLoop(method, header, decision);
  }
  return decision;
}

void TieringPolicy::requestLoop(const MethodFacts& method, int32_t header, Decision& decision) {
  MethodState& state = methods_[method.id];
  // Most busy loops are short and are entered again and again, so code for the whole method comes first.
  if (!method.hasCode && !state.hasFailed && !method.runsOnce && !state.leftLoopBenefit) {
    request(method, kWholeMethod, Tier::Light, overflowBenefit(), decision);
  } else if (state.queuedLoop) {
    request(method, *state.queuedLoop, Tier::Hot, overflowBenefit(), decision);
  } else if (state.leftLoopBenefit || ++state.loopOverflows >= settings_.overflowsToOsr) {
    state.loopOverflows = 0;
    state.queuedLoop = header;
    request(method, header, Tier::Hot, std::max(state.leftLoopBenefit, overflowBenefit() * settings_.overflowsToOsr),
            decision);
  }
}

bool TieringPolicy::mayProfileCallee(uint32_t length, uint32_t calls) const {
  return calls >= settings_.callsToProfileCallee && length <= kFrequentSize && !settings_.callsWait;
}

Decision TieringPolicy::onCallOfCompiled(const MethodFacts& callee, uint32_t calls) {
  Decision decision;
  // The caller's hot code may inline it, and will want a profile of it.
  if (compiler_ != CompilerState::Stopped && !callee.hasProfile && mayProfileCallee(callee.length, calls))
    reprofile(decision);
  return decision;
}

// Samples.

Decision TieringPolicy::onSample(const CodeFacts& code) {
  hasSamples_ = true;
  Decision decision;
  if (code.isWithdrawn || code.osrBci != kWholeMethod || (code.tier == Tier::Hot && !code.isSaved)) return decision;
  uint32_t benefit = sampleBenefit(code.tier);
  if (code.canBeLeft) considerLeaving(code, benefit, decision);
  if (decision.withdrawsCode || !code.isCurrent) return decision;

  uint32_t& samples = codes_[code.id].samples;
  uint64_t needed = costOf(code.method.length, Tier::Hot) / settings_.recompileCostDivisor / benefit + 1;
  // The last sample that is needed counts only once there is a profile to compile with.
  if (samples + 1 == needed) {
    if (!code.method.hasProfile && !settings_.callsWait) reprofile(decision);
    if (decision.startsProfile || code.method.isReprofiling) return decision;
  }
  if (++samples >= needed) requestAgain(code, Tier::Hot, samples == needed ? benefit * needed : benefit, decision);
  return decision;
}

/// Samples in code that no call enters any more come from a loop that is still running there.
void TieringPolicy::considerLeaving(const CodeFacts& code, uint32_t benefit, Decision& decision) {
  CodeState& state = codes_[code.id];
  if (code.isCurrent && !code.method.isReprofiling) {
    state.outdatedBenefit = 0;
    return;
  }
  if (state.isBeingLeft || methods_[code.method.id].hasFailed) return;
  state.outdatedBenefit += benefit;
  addBenefit(benefit, decision);
  // Without a compiler the loop would stay in the interpreter.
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
  if (!settings_.isEnabled) return decision;
  uint32_t exits = ++codes_[code.id].exits;
  if (code.osrBci != kWholeMethod) {
    if (exits == 1) retireOsrCode(code);
    return decision;
  }

  uint32_t& recompiles = methods_[code.method.id].recompiles;
  if (settings_.dropsCodeAtExit && code.isCurrent && recompiles < settings_.maxRecompiles) {
    ++recompiles;
    decision.entry = Decision::Entry::DropCode;
  } else if (exits % settings_.exitsToRecompile == 0) {
    if (exits == settings_.exitsToRecompile && recompiles <= settings_.maxRecompiles) ++recompiles;
    if (recompiles <= settings_.maxRecompiles)
      requestAgain(code, code.tier, uint64_t{settings_.exitBenefit} * settings_.exitsToRecompile, decision);
  }
  return decision;
}

/// The frame that goes on in the interpreter would otherwise enter the same code again, ever deeper on the stack.
void TieringPolicy::retireOsrCode(const CodeFacts& code) {
  MethodState& state = methods_[code.method.id];
  if (state.recompiles < settings_.maxRecompiles) {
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
    state.loopOverflows = settings_.overflowsToOsr;
    return decision;
  }
  if (!code.isCurrent) return decision;
  state.lastInstalled = nullptr;
  state.leastTier = std::max(state.leastTier, code.tier);
  if (auto found = codes_.find(code.id); found == codes_.end() || !found->second.isBeingLeft) ++state.withdrawals;
  // Saved code may never have run, so its method waits for an overflow.
  if (!code.isSaved && !state.hasFailed) request(code.method, kWholeMethod, code.tier, overflowBenefit(), decision);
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
    return {};
  }
  Decision decision{.isFatal = settings_.failureIsFatal && kind != Error::Kind::Declined};
  if (request.osrBci == kWholeMethod) {
    state.hasFailed = true;
  } else if (state.leftLoopBenefit && request.tier == Tier::Hot) {
    // This loop had compiled code, and must not end up worse off. Light code inlines less.
    queue_.at(place).tier = Tier::Light;
    return decision;
  } else {
    finishLoop(request, nullptr);
  }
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
  return state != methods_.end() && state->second.overflows == settings_.overflowsToCompile && !settings_.callsWait;
}

} // namespace jaot
