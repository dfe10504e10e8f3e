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
constexpr unsigned kLukewarmSize = 20, kLukewarmBudget = 100;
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

/// Leaves out the calls that make an exception, in the common shape that ends in athrow with no branch between.
unsigned countCalls(const Method* method) {
  unsigned calls = 0, sinceBranch = 0;
  forEachInstruction(method->code, 0, method->code.length, [&](const Instruction& instruction) {
    sinceBranch += instruction.is(OpcodeInfo::kInvokes);
    if (!instruction.info().endsBlock()) return;
    if (instruction.opcode != Opcode::athrow) calls += sinceBranch;
    sinceBranch = 0;
  });
  return calls;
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
  return ordinaryDepth <= kMaxOrdinaryDepth && callee->code.length <= sizeLimit(callee, caller);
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

unsigned Inliner::sizeLimit(const Method* callee, const MethodTranslator& caller) const {
  if (!emitter_.unit.request.isHot) return chargedBytes_ > kLukewarmBudget ? 0 : kLukewarmSize;
  bool isProfiledHot = !emitter_.unit.request.aheadOfTime && hasProfile(callee);
  // The call is a small part of the time of a method that loops or calls much.
  if (!isProfiledHot && (traitsOf(callee).hasLoops || countCalls(callee) > kFewCalls)) return 0;
  if (caller.loopDepth()) {
    if (chargedBytes_ > kLoopBudget) return 0;
    return chargedBytes_ > kBudget && caller.loopDepth() == 1 ? kWarmSize : kLoopSize;
  }
  if (chargedBytes_ > kBudget) return 0;
  return isProfiledHot ? kWarmSize : kSmallSize;
}

} // namespace jaot::codegen
