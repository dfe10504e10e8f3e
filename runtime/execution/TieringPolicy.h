// What to compile, when, and at which tier, as a state machine: each event gives a Decision, which Jit.cpp carries
// out. It has no threads, locks or clock, and never looks inside a Method or a CompiledCode.
//
// Counter overflows, samples and exits each add to the benefit of a request (see TieringSettings.h). The request with
// the best ratio of benefit to cost is served first, and the compiler starts only when the total would repay loading
// it. A method's first code is cheap to make, and samples earn it hot code. Saved code has no profile, so a method that
// is sampled there is first *reprofiled*: it keeps its code, but its calls are interpreted for a while.
#pragma once

#include "frontend/support/Support.h"
#include "runtime/base/TieringSettings.h"
#include "runtime/code/CompileRequest.h"

#include <map>
#include <set>
#include <unordered_map>

namespace jaot {

struct CompiledCode;

class TieringPolicy {
public:
  /// A method as it is at the time of an event.
  struct MethodFacts {
    Method* id = nullptr;
    /// Bytes of bytecode.
    uint32_t length = 0;
    bool hasCode = false, hasProfile = false, isReprofiling = false;
    /// An initialiser or `main`, for which only code that a running loop can enter is of use.
    bool runsOnce = false;
    bool isLibrary = false;
  };

  struct CodeFacts {
    CompiledCode* id = nullptr;
    MethodFacts method;
    int32_t osrBci = kWholeMethod;
    Tier tier = Tier::Quick;
    bool isSaved = false;
    /// Whether it is the method's code. For `onWithdrawn`, whether it was until then.
    bool isCurrent = false;
    bool isWithdrawn = false;
    /// Whether its running loops would exit if it were withdrawn.
    bool canBeLeft = false;
  };

  /// What to do with the event's method and code, and with the compiler's thread.
  struct Decision {
    /// At the limit, the counter overflows again at the next call or back edge.
    enum class Counter : uint8_t { Keep, Reset, SetToLimit };
    enum class Entry : uint8_t { Keep, Reprofile, ResumeCode, DropCode };

    Counter counter = Counter::Keep;
    Entry entry = Entry::Keep;
    bool startsProfile = false;
    /// The code that the interpreted loop moves to.
    CompiledCode* osrCode = nullptr;
    bool isFirstOsrEntry = false;
    bool withdrawsCode = false;
    /// `onCompilerStarted` or `onCompilerFailedToStart` must follow `startsCompiler`.
    bool startsCompiler = false, startsSampling = false, wakesCompiler = false;
    /// The thread waits while its request `isPending`.
    bool waits = false;
    bool isFatal = false;

    bool operator==(const Decision&) const = default;
  };

  void configure(const TieringSettings& settings) { settings_ = settings; }
  const TieringSettings& settings() const { return settings_; }
  /// The counts at which a call and a back edge are to cause an event.
  uint32_t callLimit() const;
  uint32_t backEdgeLimit() const;

  // Events of running code.

  Decision onCallOverflow(const MethodFacts& method, FunctionRef<bool()> hasLoops);
  /// The operand stack is empty at this loop header.
  Decision onLoopOverflow(const MethodFacts& method, int32_t header);
  /// A profiled method has called compiled code from one site so many times.
  Decision onCallOfCompiled(const MethodFacts& callee, uint32_t calls);
  /// False if that event would decide nothing. It reads only the settings.
  bool mayProfileCallee(uint32_t length, uint32_t calls) const;
  Decision onSample(const CodeFacts& code);
  /// The code leaves for the interpreter at a position in `method`, which may be inlined in it.
  Decision onExit(const CodeFacts& code, const Method* method, int32_t bci);
  /// `code.method` describes the method after it has fallen back to other code or to the interpreter.
  Decision onWithdrawn(const CodeFacts& code);
  /// Drops every pointer to a method or code that is about to be freed.
  void forget(FunctionRef<bool(const void*)> isDead);

  // Events of the compiler. A request stays queued until `onCompiled` or `onFailed`.

  void onCompilerStarted();
  void onCompilerFailedToStart();
  bool hasRequests() const { return !queue_.empty(); }
  CompileRequest nextRequest() const;
  /// Code for a whole method has been installed.
  void onCompiled(const CompileRequest& request, CompiledCode* code);
  Decision onFailed(const CompileRequest& request, Error::Kind kind);

  // Questions.

  bool isPending(const Method* method, int32_t osrBci) const;
  CompiledCode* osrCodeAt(const Method* method, int32_t header) const;
  /// Whether the profile is long enough for what it has not seen to be unlikely.
  bool hasMatureProfile(const Method* method) const;
  bool hasExitedAt(const Method* method, int32_t bci) const { return exits_.contains({method, bci}); }

private:
  /// A method, and a bytecode offset or kWholeMethod.
  using Place = std::pair<const Method*, int32_t>;

  struct Request {
    Method* method;
    uint32_t length;
    Tier tier;
    bool holdsLocals;
    uint64_t benefit = 0;
  };

  struct MethodState {
    uint32_t overflows = 0, recompiles = 0, withdrawals = 0;
    bool hasFailed = false;
    /// The tier of its best code that was withdrawn.
    Tier leastTier = Tier::Quick;
    CompiledCode* lastInstalled = nullptr;

    /// By loop header. Null for a loop that is to stay interpreted.
    std::map<int32_t, CompiledCode*> osrCode;
    std::optional<int32_t> queuedLoop;
    uint32_t loopOverflows = 0, missedBackEdges = 0;
    /// Not zero from when a loop leaves outdated code until its new code is ready: what the samples there added up to.
    uint64_t leftLoopBenefit = 0;
  };

  struct CodeState {
    uint32_t exits = 0, samples = 0;
    /// Of the samples since new calls stopped entering this code.
    uint64_t outdatedBenefit = 0;
    bool wasEntered = false;
    /// Withdrawn at the policy's own request.
    bool isBeingLeft = false;
  };

  enum class CompilerState : uint8_t { Stopped, Starting, Running };

  bool countOverflow(const MethodFacts& method, Decision& decision);
  void requestLoop(const MethodFacts& method, int32_t header, Decision& decision);
  void requestAndWait(const MethodFacts& method, int32_t osrBci, Tier tier, Decision& decision);
  void requestAgain(const CodeFacts& code, Tier tier, uint64_t benefit, Decision& decision);
  void request(const MethodFacts& method, int32_t osrBci, Tier tier, uint64_t benefit, Decision& decision);
  void addBenefit(uint64_t benefit, Decision& decision);
  void considerLeaving(const CodeFacts& code, uint32_t benefit, Decision& decision);
  void retireOsrCode(const CodeFacts& code);
  void finishLoop(const CompileRequest& request, CompiledCode* code);
  uint64_t overflowBenefit() const;
  uint32_t sampleBenefit(Tier tier) const;

  TieringSettings settings_;
  std::unordered_map<const Method*, MethodState> methods_;
  std::unordered_map<const CompiledCode*, CodeState> codes_;
  std::map<Place, Request> queue_;
  std::set<Place> exits_;
  CompilerState compiler_ = CompilerState::Stopped;
  bool hasSamples_ = false;
  uint64_t totalBenefit_ = 0;
  /// After a failure to start, as for want of a thread or a file descriptor: the total at which to try again.
  uint64_t benefitToRetry_ = 0;
};

} // namespace jaot
