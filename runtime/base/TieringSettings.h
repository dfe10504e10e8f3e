// The settings of the tiering policy (runtime/execution/TieringPolicy.h). -XX:Tiering sets the numbers, by these names.
//
// Times are in microseconds. A request's *benefit* is the time that its code would have saved so far. Unless it gives a
// measurement, each number is an estimate from the reasoning beside it, and the benchmark has run them together.
#pragma once

#include <cstdint>

namespace jaot {

/// What a call adds to a method's counter, where a back edge adds 1. An estimate of their relative cost.
constexpr uint32_t kCallWeight = 4;

struct TieringSettings {
  /// An interpreted method gets baseline code at this count, which is 100 calls. Interpreting those takes about as long
  /// as the compile.
  uint32_t counterLimit = 400;
  /// The counts between two overflows of baseline code: seldom enough that the policy's lock costs little.
  uint32_t profilingBudget = 1000;
  /// A profile is mature after so many overflows, and then has over a thousand calls.
  uint32_t overflowsToMature = 6;
  /// The budget after that, when an overflow only adds benefit. Saved baseline code starts with it too.
  uint32_t matureBudget = 10'000;
  /// How many back edges may pass in search of a loop that has code, before another loop of the method gets its own.
  uint32_t backEdgesToReachOsr = 20'000;
  /// A callee in saved code is profiled for its caller's sake after so many calls from one site: a fiftieth of a
  /// profile.
  uint32_t callsToProfileCallee = 24;

  /// The benefit of a thousand counts in baseline code, for a method of 60 bytes. A count is some twenty instructions
  /// there, of which optimised code saves two thirds.
  uint32_t thousandCountsBenefit = 3;
  /// The benefit of avoiding one exit, which takes a lock, builds a frame and interprets the rest of a method.
  uint32_t exitBenefit = 2;
  /// The benefit of better code for each 4 ms sample: a third of it in baseline code, whose counts miss the time that a
  /// long method waits for memory; an eighth in light code; and a twelfth in saved hot code, which lacks only a profile
  /// and this processor's instructions.
  uint32_t baselineSampleBenefit = 1333, lightSampleBenefit = 500, savedSampleBenefit = 333;
  /// Busy code tends to stay busy, so it asks for better code when the benefit is the compile's cost divided by this.
  uint32_t recompileCostDivisor = 8;
  /// With no more requests than this, a hot compile delays little else, so a request for light code gets hot code.
  uint32_t shortQueue = 3;
  /// The cost of the queued requests for each compiler thread that is at work: a delay that a user would notice.
  uint32_t backlogPerThread = 200'000;
  /// Each thread takes some 20 MB, so a large machine does not get one for each core.
  uint32_t maxCompilerThreads = 4;

  /// The total benefit at which the compiler starts. Loading LLVM takes 5 to 14 ms and 29 MB; the margin is for that
  /// memory and for the first compiles.
  uint32_t startBenefit = 40'000;
  /// The same before the first sample. Such a run may well end soon.
  uint32_t earlyStartBenefit = 50'000;
  /// The processor time before sampling starts. A shorter run would not win back what better code costs. Two
  /// programs of the benchmark's section `peak` ran a tenth faster with about this than with three times as much.
  uint32_t samplingDelay = 200'000;
  /// Multiplies the last two in an executable, which has less to gain and must unpack LLVM first. It was brought in to
  /// lower the peak memory of the benchmark's short runs.
  uint32_t executableDelayFactor = 2;

  /// Code is compiled again after so many exits, whose benefit is then about the cost of the smallest compile.
  uint32_t exitsToRecompile = 200;
  /// After the first number of recompilations a method's code no longer speculates, and after the second, its exits
  /// must first have cost as much as a compile. They only bound the compile time that one method can take.
  uint32_t speculativeRecompiles = 4, maxRecompiles = 8;
  /// After so many broken assumptions a method's code assumes nothing. This too is only a bound.
  uint32_t maxWithdrawals = 3;
  /// A running loop leaves outdated code when the benefit is this percentage of a hot compile's cost. The loop runs in
  /// baseline code during that compile, at perhaps a third of its speed.
  uint32_t leaveCostPercent = 50;

  // The rest are modes, which other options choose.

  /// Without this nothing is profiled or compiled.
  bool isEnabled = false;
  /// Without this baseline code is the best there is.
  bool usesLlvm = true;
  /// A method's first call, and an interpreted loop's first back edge, wait for code.
  bool callsWait = false, loopsWait = false;
  /// LLVM works only while the program waits for it, in `jit::catchUp`.
  bool compilesInTurn = false;
  bool makesOnlyHotCode = false;
  bool usesSavedCode = true, usesSampler = true;
  /// After an exit the method's next call gets new code, which knows what the interpreter has resolved meanwhile.
  bool dropsCodeAtExit = false;
  /// Whether a failure to compile ends the process, unless the compiler has declined the method.
  bool failureIsFatal = false;

  /// -XX:+ForceBaselineCode. The small budgets make loops move to newly linked code.
  void forceBaselineCode() {
    counterLimit = 1;
    profilingBudget = matureBudget = 100;
    failureIsFatal = true;
    usesLlvm = usesSavedCode = false;
  }
  /// -Xcomp.
  void compileFirst() {
    callsWait = usesLlvm;
    if (!usesLlvm) counterLimit = 1;
  }
  /// -XX:+ForceHotCode.
  void forceHotCode() {
    callsWait = loopsWait = makesOnlyHotCode = dropsCodeAtExit = failureIsFatal = true;
    usesSavedCode = usesSampler = false;
  }
  /// Nothing then depends on time, so a run with one thread compiles the same each time. The compiler starts at once.
  void makeRepeatable() {
    compilesInTurn = true;
    usesSampler = false;
    startBenefit = earlyStartBenefit = 0;
    maxCompilerThreads = 1;
  }
  void delayForExecutable() {
    earlyStartBenefit *= executableDelayFactor;
    samplingDelay *= executableDelayFactor;
  }
};

} // namespace jaot
