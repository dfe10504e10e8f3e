#include "codegen/translate/Inlining.h"

#include "codegen/translate/MethodTranslator.h"
#include "runtime/classes/Known.h"
#include "runtime/code/MethodTraits.h"

namespace jaot::codegen {
namespace {

// Sizes are in bytes of bytecode.
constexpr unsigned kTrivialSize = 12, kSmallSize = 35, kWarmSize = 100, kLoopSize = 200;
/// Past the first budget only calls in loops are inlined, and past the second only trivial ones.
constexpr unsigned kBudget = 500, kLoopBudget = 1500;
/// For optimised code that is only guessed to be worth it.
constexpr unsigned kLukewarmSize = 20, kLukewarmLeafSize = 60, kLukewarmBudget = 100;
constexpr unsigned kFewCalls = 2;
/// These two bound even what is forced.
constexpr unsigned kMaxTotalBytes = 30'000, kMaxDepth = 60;
constexpr unsigned kMaxOrdinaryDepth = 9;
constexpr uint32_t kProfiledHeat = 1000;

bool isInHandlePackage(const Method* method) {
  return isTrusted(method->holder) &&
         (method->holder->name.starts_with("java/lang/invoke/") || method->holder->name.starts_with("sun/invoke/"));
}

/// Whether the body is about as much IR as a call of it would be: an accessor, a constant or a forwarder.
bool isTrivial(const Method* method) {
  if (method->code.length > kTrivialSize || method->code.handlerCount || method->isSynchronized()) return false;
  unsigned cost = 0;
  forEachInstruction(method->code, 0, method->code.length, [&](const Instruction& instruction) {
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
  forEachInstruction(method->code, 0, method->code.length, [&](const Instruction& instruction) {
    run.size += instruction.length;
    run.calls += instruction.is(OpcodeInfo::kInvokes);
    if (!instruction.info().endsBlock()) return;
    if (instruction.opcode != Opcode::athrow) total = {total.size + run.size, total.calls + run.calls};
    run = {};
  });
  return total;
}

} // namespace

bool hasProfile(const Method* method) {
  return method->heat >= kProfiledHeat && !(method->compiled && method->compiled->isAheadOfTime);
}

const FrameAnalysis* Inliner::admit(Method* callee, ArrayRef<Value*> arguments, const MethodTranslator& caller) {
  bool isVerified = callee->holder->state != ClassState::Loaded;
  if (callee->kind != MethodKind::Bytecode || callee->dontInline || !isVerified) return nullptr;
  if (!isWorthwhile(callee, arguments, caller)) return nullptr;
  auto [entry, isNew] = analyses_.try_emplace(callee);
  std::optional<FrameAnalysis>& analysis = entry->second;
  if (isNew && !traitsOf(callee).callsCollector)
    if (Checked<FrameAnalysis> result = FrameAnalysis::run(callee->holder->pool, *callee); result.ok())
      analysis = result.take();
  return analysis ? &*analysis : nullptr;
}

void Inliner::charge(const Method* callee) {
  totalBytes_ += callee->code.length;
  if (!isInHandlePackage(callee) && !isTrivial(callee)) chargedBytes_ += callee->code.length;
}

bool Inliner::isWorthwhile(const Method* callee, ArrayRef<Value*> arguments, const MethodTranslator& caller) const {
  unsigned depth = 0, ordinaryDepth = 0;
  bool isRecursive = false;
  for (const MethodTranslator* frame = &caller; frame; frame = frame->caller()) {
    ++depth;
    ordinaryDepth += !frame->method()->forceInline;
    isRecursive |= frame->method() == callee;
  }
  if (depth > kMaxDepth || totalBytes_ > kMaxTotalBytes) return false;
  if (isHandlePlumbing(callee, arguments)) return true;
  if (isRecursive) return false;
  // An exception's constructors end in a call anyway.
  if (callee->isConstructor && callee->holder->isSubtypeOf(known::throwable)) return false;
  if (isTrivial(callee)) return true;
  if (!emitter_.isOptimizing() || caller.isOnThrowPath()) return false;
  if (callee->forceInline && !isInHandlePackage(callee)) return chargedBytes_ <= 2 * kLoopBudget;
  return ordinaryDepth <= kMaxOrdinaryDepth && fitsBudget(callee, caller);
}

/// With a constant handle, the code between a call and its real target folds away, which pays in every tier.
bool Inliner::isHandlePlumbing(const Method* callee, ArrayRef<Value*> arguments) const {
  auto isConstantHandle = [&](Value* argument) {
    Object* object = emitter_.unit.symbols.objectOf(argument);
    return object && object->klass->name.starts_with("java/lang/invoke/");
  };
  return isInHandlePackage(callee) && (callee->forceInline || callee->code.length <= kSmallSize) &&
         llvm::any_of(arguments, isConstantHandle);
}

bool Inliner::fitsBudget(const Method* callee, const MethodTranslator& caller) const {
  const CompileRequest& request = emitter_.unit.request;
  if (callee->code.length > kLoopSize) return false;
  auto [size, calls] = workloadOf(callee);
  bool isProfiledHot = !request.aheadOfTime && hasProfile(callee);
  // The call is a small part of the time of a method that loops or calls much, and so is it of one that only throws.
  if (size == 0 || (!isProfiledHot && (traitsOf(callee).hasLoops || calls > kFewCalls))) return false;
  if (!request.isHot) {
    if (caller.loopDepth() && calls == 0 && size <= kLukewarmLeafSize) return chargedBytes_ <= kBudget;
    return size <= (calls == 0 ? kSmallSize : kLukewarmSize) && chargedBytes_ <= kLukewarmBudget;
  }
  if (!caller.loopDepth()) return chargedBytes_ <= kBudget && size <= (isProfiledHot ? kWarmSize : kSmallSize);
  return chargedBytes_ <= kLoopBudget && (size <= kWarmSize || chargedBytes_ <= kBudget || caller.loopDepth() > 1);
}

} // namespace jaot::codegen
