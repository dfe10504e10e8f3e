// What to compile, when, and at which tier, as a state machine: each event gives a Decision, which Jit.cpp carries
// out. It has no threads, locks or clock, and never looks inside a Method or a CompiledCode.
//
// A method that the interpreter runs often gets baseline code at once, which counts and gathers its profile. Overflows
// there, samples in LLVM's code and exits each add to the benefit of a request to LLVM (see TieringSettings.h). The
// request with the best ratio of benefit to cost is served first, and LLVM is loaded only when the total would repay
// that. Optimised saved code has no profile of this run, so a method that is sampled there is first *reprofiled*: its
// calls go to baseline code for a while.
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
    /// The tier of the code that its calls enter, if there is any.
    std::optional<Tier> tier;
    /// Whether that is baseline code, in front of optimised saved code.
    bool isReprofiling = false;
    /// Whether this process has made baseline code for it.
    bool hasBaseline = false;
    /// As its profile has counted them.
    uint32_t calls = 0;
    bool isLibrary = false;

    bool isOptimized() const { return tier > Tier::Baseline; }
  };

  struct CodeFacts {
    CompiledCode* id = nullptr;
    MethodFacts method;
    int32_t osrBci = kWholeMethod;
    Tier tier = Tier::Baseline;
    bool isSaved = false;
    /// Whether it is the method's code. For `onWithdrawn`, whether it was until then.
    bool isCurrent = false;
    bool isWithdrawn = false;
    /// Whether its running loops would exit if it were withdrawn.
    bool canBeLeft = false;
    /// Whether it is the newest baseline code that this process has made for the method.
    bool isNewestBaseline = false;
    bool hasLinkedLate = false;
  };

  /// What to do with the event's method and code, and with the compiler's thread.
  struct Decision {
    enum class Entry : uint8_t { Keep, Baseline, SavedCode, Interpreter };

    /// Where the method's calls go from now on.
    Entry entry = Entry::Keep;
    /// Whether its baseline code is made anew. Otherwise it is made only if it is wanted and there is none.
    bool remakesBaseline = false;
    /// The counts until baseline code overflows again.
    std::optional<uint32_t> budget;
    /// `onFrequentCallee` is to follow for each method that the profile shows it to call often.
    bool profilesCallees = false;
    /// The running loop moves to the baseline code, or to `osrCode`.
    bool entersBaseline = false;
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

  /// The interpreter's counter has overflowed, at a call or at a loop header where the operand stack is empty.
  Decision onCallOverflow(const MethodFacts& method);
  Decision onLoopOverflow(const MethodFacts& method, int32_t header);
  /// The same in baseline code, where a call has kWholeMethod.
  Decision onBudgetSpent(const CodeFacts& code, int32_t header);
  /// The method stays bytecode, and no later decision wants baseline code of it.
  void onBaselineFailed(const Method* method) { methods_[method].lacksBaseline = true; }
  Decision onFrequentCallee(const MethodFacts& callee);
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
  /// Whether there is one that no thread has taken.
  bool hasRequests() const;
  /// Whether any request is waiting or under way.
  bool hasWorkLeft() const;
  CompileRequest nextRequest() const;
  CompileRequest takeRequest();
  /// Whether more than so many threads should be compiling. They are *starved* if they have lately had to wait for a
  /// processor, and then one more thread gives them a larger share.
  bool wantsMoreThreads(unsigned threads, unsigned processors, bool areStarved) const;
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
    bool isTaken = false;
  };

  struct MethodState {
    uint32_t overflows = 0, recompiles = 0, withdrawals = 0, loopExits = 0;
    /// How often its baseline code has been made again for what was linked since, and the overflows since then.
    uint32_t relinks = 0, overflowsSinceRelink = 0;
    bool hasFailed = false, lacksBaseline = false, hasProfiledCallees = false;
    /// Whether hot code was too large.
    bool staysLight = false;
    /// What its baseline code has earned, for the whole method and for a loop, and no request has been given yet.
    uint64_t benefit = 0, loopBenefit = 0;
    /// What the samples had earned when it began to be reprofiled.
    uint64_t sampledBenefit = 0;
    /// The tier of its best code that was withdrawn.
    Tier leastTier = Tier::Light;
    CompiledCode* lastInstalled = nullptr;

    /// By loop header. Null for a loop that is to stay in baseline code.
    std::map<int32_t, CompiledCode*> osrCode;
    std::optional<int32_t> queuedLoop;
    uint32_t missedBackEdges = 0;
    /// Not zero from when a loop leaves outdated code until its new code is ready: what the samples there added up to.
    uint64_t leftLoopBenefit = 0;
  };

  struct CodeState {
    uint32_t exits = 0;
    /// Of the samples that no request has been given yet.
    uint64_t sampledBenefit = 0;
    /// Of the samples since new calls stopped entering this code.
    uint64_t outdatedBenefit = 0;
    bool wasEntered = false;
    /// Its exits have asked for new code.
    bool isBeingReplaced = false;
    /// Withdrawn at the policy's own request.
    bool isBeingLeft = false;
  };

  enum class CompilerState : uint8_t { Stopped, Starting, Running };

  void useBaseline(const MethodFacts& method, Decision& decision);
  bool shouldRemake(const CodeFacts& code);
  bool entersOsrCode(const MethodFacts& method, int32_t header, Decision& decision);
  void earnInBaseline(const MethodFacts& method, int32_t header, Decision& decision);
  void requestLoop(const MethodFacts& method, int32_t header, uint64_t benefit, Decision& decision);
  bool repays(uint64_t benefit, const MethodFacts& method, Tier tier) const;
  void requestAndWait(const MethodFacts& method, int32_t osrBci, Tier tier, Decision& decision);
  void requestAgain(const CodeFacts& code, Tier tier, uint64_t benefit, Decision& decision);
  /// The benefit has been added to the total already.
  void request(const MethodFacts& method, int32_t osrBci, Tier tier, uint64_t benefit, Decision& decision);
  void addBenefit(uint64_t benefit, Decision& decision);
  void considerLeaving(const CodeFacts& code, uint32_t benefit, Decision& decision);
  void retireOsrCode(const CodeFacts& code);
  void finishLoop(const CompileRequest& request, CompiledCode* code);
  uint64_t overflowBenefit(const MethodFacts& method) const;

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
