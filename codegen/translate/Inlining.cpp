#include "codegen/translate/Inlining.h"

#include "codegen/translate/MethodTranslator.h"
#include "runtime/code/CompiledCode.h"
#include "runtime/code/Debugging.h"
#include "runtime/java/Known.h"
#include "runtime/model/MethodTraits.h"

namespace jaot::codegen {
namespace {

// Sizes are in bytes of bytecode. Unless it says otherwise, a limit is an estimate, adjusted with the others
// against the benchmark's run times and build times. 35 bytes and a depth of 9 are customary in JVMs.
constexpr unsigned kTrivialSize = 12, kSmallSize = 35, kMediumSize = 100, kLoopSize = 200;
/// Past the first budget only calls in loops are inlined, and past the second only trivial ones.
constexpr unsigned kBudget = 500, kLoopBudget = 1500;
/// For calls in loops that a profile shows to be frequent. Two of six object-oriented programs ran about a tenth faster
/// with this than with half of it.
constexpr unsigned kFrequentLoopBudget = 2000;
/// Code that speculates leaves out what has never run, so it can afford more. With these four a Spring service answered
/// about a sixth more requests, and seven other programs took the same time.
constexpr unsigned kSpeculativeBudget = 1500, kSpeculativeSmallExtra = 2000, kMaxSpeculativeDepth = 15;
/// In bytes of machine code. Another copy of such a callee would take the budget from many small ones.
constexpr unsigned kLargeCode = 2500;
/// Against one copy, two took a quarter off the time of small recursive methods, and three a further twentieth.
constexpr unsigned kMostRecursiveCopies = 3;
/// For light code, and for the calls in hot code that a profile shows to be infrequent.
constexpr unsigned kLightSize = 20, kLightLeafSize = 60, kLightBudget = 100;
constexpr unsigned kFewCalls = 2;
/// These two bound even @ForceInline and method handles, which nest deeply. The depth must fit a FrameRecord's byte.
constexpr unsigned kMaxTotalBytes = 30'000, kMaxDepth = 60;
constexpr unsigned kMaxOrdinaryDepth = 9;
/// For calls that a profile has counted: see `MethodTranslator::callFrequency`.
constexpr float kFrequent = 0.15F, kOccasional = 0.02F, kRare = 0.002F;
/// A callee whose loop turns more often than this gains little from being inlined.
constexpr float kLongLoop = 32;

constexpr std::string_view kTooLarge = "it is too large", kTooDeep = "inlining is too deep here",
                           kBudgetSpent = "the inlining budget is spent";

/// Whether the body is about as much IR as a call of it would be: an accessor, a constant or a forwarder.
bool isTrivial(const Method* method) {
  if (method->code().length > kTrivialSize || method->code().handlerCount || method->isSynchronized()) return false;
  unsigned cost = 0;
  forEachInstruction(method->code(), [&](const Instruction& instruction) {
    if (instruction.is(OpcodeInfo::kBranches) || instruction.opcode == Opcode::invokedynamic) cost += 3;
    if (instruction.is(OpcodeInfo::kCanThrow))
      cost += instruction.is(OpcodeInfo::kInvokes) && !method->isConstructor ? 2 : 1;
  });
  return cost <= 2;
}

/// What a method does when it does not throw: runs of instructions that end in athrow are left out.
struct Workload {
  unsigned size = 0, calls = 0;
};

Workload workloadOf(const Method* method) {
  Workload total, run;
  forEachInstruction(method->code(), [&](const Instruction& instruction) {
    run.size += instruction.length;
    run.calls += instruction.is(OpcodeInfo::kInvokes);
    if (!instruction.info().endsBlock()) return;
    if (instruction.opcode != Opcode::athrow) total = {total.size + run.size, total.calls + run.calls};
    run = {};
  });
  return total;
}

bool hasLargeCode(const Method* method) {
  const CompiledCode* code = method->compiled;
  return code && code->tier == Tier::Hot && !code->isAheadOfTime && code->size > kLargeCode;
}

bool isNewObject(const Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(value);
  return call && isCallOf(*call, Operation::NewInstance);
}

} // namespace

const FrameAnalysis* Inliner::admit(Method* callee, ArrayRef<Value*> arguments, const MethodTranslator& caller) {
  refusal_ = objection(callee, arguments, caller);
  if (!refusal_.empty()) return nullptr;
  auto [entry, isNew] = analyses_.try_emplace(callee);
  std::optional<FrameAnalysis>& analysis = entry->second;
  if (isNew)
    if (Checked<FrameAnalysis> result = FrameAnalysis::run(callee->pool(), callee->info()); result.ok())
      analysis = result.take();
  if (!analysis) refusal_ = "its frames cannot be analysed";
  return analysis ? &*analysis : nullptr;
}

std::string_view Inliner::merit(const Method* callee, ArrayRef<Value*> arguments,
                                const MethodTranslator& caller) const {
  if (!emitter_.unit.request.isInspected) return {};
  if (isHandlePlumbing(callee, arguments)) return "its method handle is a constant";
  if (isTrivial(callee)) return "it is no larger than its call";
  if (callee->forceInline) return "it is marked to be inlined";
  if (caller.callFrequency() >= kFrequent && emitter_.unit.request.method->profile()) return "it is called often here";
  if (workloadOf(callee).size <= kSmallSize) return "it is small";
  if (llvm::any_of(arguments, isNewObject)) return "it gets a new object";
  return caller.loopDepth() ? "it is called in a loop" : "it fits the budget";
}

void Inliner::charge(const Method* callee) {
  totalBytes_ += callee->code().length;
  if (!callee->holder->library.implementsHandles && !isTrivial(callee)) chargedBytes_ += callee->code().length;
}

std::string_view Inliner::objection(const Method* callee, ArrayRef<Value*> arguments,
                                    const MethodTranslator& caller) const {
  if (callee->kind != MethodKind::Bytecode) return "it has no bytecode";
  if (!debugging::allowsOptimizing(callee)) return "a debugger must see its frames";
  if (callee->dontInline) return "it is marked not to be inlined";
  if (callee->holder->state == ClassState::Loaded) return "its class is not verified yet";
  unsigned depth = 0, ordinaryDepth = 0, copies = 0;
  for (const MethodTranslator* frame = &caller; frame; frame = frame->caller()) {
    ++depth;
    ordinaryDepth += !frame->method()->forceInline;
    copies += frame->method() == callee;
  }
  if (depth > kMaxDepth) return kTooDeep;
  if (totalBytes_ > kMaxTotalBytes) return kBudgetSpent;
  if (isHandlePlumbing(callee, arguments)) return {};
  if (copies) return objectionToRecursion(callee, copies, caller);
  // An exception's constructors end in a call anyway.
  if (callee->isConstructor && callee->holder->isSubtypeOf(known::throwable)) return "it constructs an exception";
  if (isTrivial(callee)) return {};
  if (caller.isOnThrowPath()) return "it leads to a throw";
  if (callee->forceInline && !callee->holder->library.implementsHandles)
    return chargedBytes_ <= 2 * kLoopBudget ? "" : kBudgetSpent;
  if (ordinaryDepth > (emitter_.unit.request.speculate ? kMaxSpeculativeDepth : kMaxOrdinaryDepth)) return kTooDeep;
  return objectionToCost(callee, arguments, caller);
}

/// With a constant handle, the code between a call and its real target folds away, which pays in every tier.
bool Inliner::isHandlePlumbing(const Method* callee, ArrayRef<Value*> arguments) const {
  auto isConstantHandle = [&](Value* argument) {
    Object* object = emitter_.unit.symbols.objectOf(argument);
    return object && object->klass->library.isHandlePart;
  };
  return callee->holder->library.implementsHandles && (callee->forceInline || callee->code().length <= kSmallSize) &&
         llvm::any_of(arguments, isConstantHandle);
}

std::string_view Inliner::objectionToCost(const Method* callee, ArrayRef<Value*> arguments,
                                          const MethodTranslator& caller) const {
  bool isHot = emitter_.isHot();
  std::optional<float> frequency = caller.callFrequency();
  if (frequency && *frequency < kRare) return "it is rarely called here";
  if (callee->code().length > (frequency ? 2 * kFrequentSize : kLoopSize)) return kTooLarge;
  auto [size, calls] = workloadOf(callee);
  // The call is a small part of the time of a method that loops or calls much, and so is it of one that only throws.
  if (size == 0) return "it only throws";
  // The object may then not be needed, and the calls on it are direct.
  bool getsNewObject = isHot && llvm::any_of(arguments, isNewObject);
  if (frequency && isHot)
    return objectionToFrequency(callee, size, *frequency * (getsNewObject ? kFrequent / kOccasional : 1), caller);
  if (getsNewObject && size <= kMediumSize) return objectionToSize(size, kMediumSize, 2 * kBudget);
  if (hasLoops(callee)) return "it has a loop";
  if (isHot && size <= kSmallSize) return objectionToSize(size, kSmallSize, kLoopBudget);
  if (caller.loopDepth() && size <= kSmallSize && isTrusted(callee->holder))
    return objectionToSize(size, kSmallSize, kBudget);
  if (isHot && size <= kMediumSize && (caller.loopDepth() || calls <= kFewCalls))
    return objectionToSize(size, kMediumSize, caller.loopDepth() ? kLoopBudget : kBudget);
  if (calls > kFewCalls) return "it makes many calls";
  if (!isHot) {
    if (caller.loopDepth() && calls == 0 && size <= kLightLeafSize)
      return objectionToSize(size, kLightLeafSize, kBudget);
    return objectionToSize(size, calls == 0 ? kSmallSize : kLightSize, kLightBudget);
  }
  if (!caller.loopDepth()) return kTooLarge;
  return objectionToSize(size, kLoopSize, size <= kMediumSize || caller.loopDepth() > 1 ? kLoopBudget : kBudget);
}

/// As with unrolling a loop, each copy saves a smaller share of the calls.
std::string_view Inliner::objectionToRecursion(const Method* callee, unsigned copies,
                                               const MethodTranslator& caller) const {
  std::optional<float> frequency = caller.callFrequency();
  bool isFirst = copies == 1, isFrequent = !frequency || *frequency * static_cast<float>(copies) >= kFrequent;
  if (!emitter_.isHot() || copies > kMostRecursiveCopies || !isFrequent || (!isFirst && hasLoops(callee)))
    return "it is recursive";
  return objectionToSize(workloadOf(callee).size, isFirst && frequency ? kLoopSize : kMediumSize, kBudget);
}

std::string_view Inliner::objectionToFrequency(const Method* callee, unsigned size, float frequency,
                                               const MethodTranslator& caller) const {
  if (Expectations own(callee); size > kMediumSize && own.areKnown() && own.peakPerEntry() > kLongLoop)
    return "it has a long loop";
  if (size > kSmallSize && hasLargeCode(callee)) return "its own code is large";
  bool speculates = emitter_.unit.request.speculate;
  if (frequency < kFrequent)
    return objectionToSize(size, frequency >= kOccasional ? kLightLeafSize : kLightSize,
                           speculates ? kSpeculativeBudget : kBudget);
  unsigned budget = caller.loopDepth() ? kFrequentLoopBudget : speculates ? kSpeculativeBudget : 2 * kBudget;
  if (size <= kSmallSize) budget += speculates ? kSpeculativeSmallExtra : kBudget;
  return objectionToSize(size, kFrequentSize, budget);
}

std::string_view Inliner::objectionToSize(unsigned size, unsigned largest, unsigned budget) const {
  return size > largest ? kTooLarge : chargedBytes_ > budget ? kBudgetSpent : "";
}

} // namespace jaot::codegen
