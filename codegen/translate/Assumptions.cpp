// What the code takes for granted, and the tests by which a running frame learns that it has been withdrawn.
// See docs/withdrawal.md.
#include "codegen/translate/Memory.h"
#include "codegen/translate/MethodTranslator.h"
#include "codegen/translate/RemarkScope.h"
#include "codegen/translate/TypeTests.h"
#include "runtime/code/Debugging.h"
#include "runtime/java/Locations.h"

#include <llvm/IR/PatternMatch.h>

namespace jaot::codegen {
namespace {

bool callsJava(const BasicBlock* block) {
  return llvm::any_of(*block, [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call && call->isIndirectCall();
  });
}

/// It takes the loop for the bytecode from its header to its last back edge, as compilers lay loops out.
bool loopHasInvoke(const FrameAnalysis& analysis, const Code& code, const BytecodeBlock& header) {
  unsigned start = header.start, end = header.end;
  for (unsigned from : header.predecessors) {
    const BytecodeBlock& block = analysis.blocks()[from];
    if (from < header.index) continue;
    start = std::min(start, block.start);
    end = std::max(end, block.end);
  }
  bool found = false;
  forEachInstruction(code, start, end, [&](const Instruction& each) { found |= each.is(OpcodeInfo::kInvokes); });
  return found;
}

/// Whether the loop ends by a signed comparison of an int that it steps, and so within seconds of its own work.
bool countsToBound(const llvm::Loop& loop) {
  using namespace llvm::PatternMatch;
  llvm::SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  auto isStepped = [&](Value* value) {
    if (Value* before = nullptr; match(value, m_Add(m_Value(before), m_Constant()))) value = before;
    auto* phi = llvm::dyn_cast<llvm::PHINode>(value);
    return phi && phi->getParent() == loop.getHeader() && phi->getType()->isIntegerTy(32);
  };
  return llvm::any_of(exiting, [&](BasicBlock* block) {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
    auto* test = branch && branch->isConditional() ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition()) : nullptr;
    return test && test->isSigned() && llvm::any_of(test->operand_values(), isStepped);
  });
}

} // namespace

bool MethodTranslator::mayAssumeAbout(const Class* klass, Value* object) const {
  const CompileRequest& request = emitter_.unit.request;
  if (!request.mayAssume || klass->isArray()) return false;
  // Any run may load more of the library. Most saved code is light and seldom runs, so it is spared the size of exits.
  return !request.aheadOfTime || (!isJdkLoader(klass->loader) && (emitter_.isHot() || !needsTest(object)));
}

bool MethodTranslator::needsTest(Value* object) const {
  // An argument was made before the call, and so before the code was withdrawn.
  return !llvm::isa<llvm::Argument>(object) && !emitter_.known.exactClassOf(object) &&
         !emitter_.known.facts.has({Fact::Kind::Tested, object});
}

void MethodTranslator::exitIfWithdrawn(Value* object) {
  if (object && !needsTest(object)) return;
  llvm::CallBase* isWithdrawn = object ? emitter_.call(emitter_.unit.operation(Operation::IsWithdrawnFor), object)
                                       : emitter_.call(emitter_.unit.operation(Operation::IsWithdrawn), {});
  BasicBlock *exit = emitter_.newBlock("withdrawn"), *next = emitter_.newBlock("valid");
  emitter_.branch(isWithdrawn, exit, next, Odds::Unlikely);
  Facts before = emitter_.known.facts;
  emitter_.startBlock(exit, /*isCold=*/true);
  deoptimize(Extent::AllFrames);
  emitter_.startBlock(next);
  emitter_.known.facts = std::move(before);
  if (object) emitter_.known.facts.add({Fact::Kind::Tested, object});
}

Method* MethodTranslator::provenTarget(Method* resolved, ArrayRef<Value*> arguments) {
  Method* target = mayAssumeAbout(resolved->holder, arguments[0]) ? resolved->targets.get() : nullptr;
  if (!target || target->kind != MethodKind::Bytecode) return nullptr;
  // A test of the flag and its exit cost more than the dispatch that they would save.
  if (needsTest(arguments[0]) && !inliner_.admit(target, arguments, *this)) return nullptr;
  emitter_.unit.symbols.assume(resolved->targets, target);
  remarkAssumption(emitter_, "in every loaded class the call selects " + symbolName(target));
  return target;
}

std::optional<Class*> MethodTranslator::assumeConcreteClass(Class* klass, Value* object) {
  uint32_t summary = klass->concreteClasses.summary();
  if (summary == Sole<Class>::kMany || !mayAssumeAbout(klass, object)) return std::nullopt;
  // Arrays are not in the hierarchy, but Object, Cloneable and Serializable have many classes without them.
  Class* sole = Sole<Class>::memberOf(summary);
  emitter_.unit.symbols.assume(klass->concreteClasses, sole);
  remarkAssumption(emitter_, concat("no loaded class", sole ? " but " + sole->stableName() : "", " has instances of ",
                                    klass->stableName()));
  return sole;
}

std::optional<ProvenType> MethodTranslator::proveType(Value* reference, Class* klass) {
  if (isLeafClass(klass) || emitter_.known.isInstance(reference, klass).has_value()) return std::nullopt;
  if (Class* declared = emitter_.known.of(reference).klass; declared && declared->concreteClasses.get())
    if (Class* sole = assumeConcreteClass(declared, reference).value_or(nullptr))
      return ProvenType{sole->isSubtypeOf(klass) ? sole : nullptr, /*isSettled=*/true};
  std::optional<Class*> sole = assumeConcreteClass(klass, reference);
  return sole ? std::optional(ProvenType{*sole}) : std::nullopt;
}

Value* MethodTranslator::hasProvenType(Value* object, ProvenType type) {
  if (type.isSettled || !type.sole) {
    exitIfWithdrawn(object);
    return emitter_.getInt1(type.sole);
  }
  Value* matches = emitter_.isSame(classOf(emitter_, object), emitter_.metadata(type.sole));
  if (needsTest(object)) emitter_.when(emitter_.CreateNot(matches), "other", [&] { exitIfWithdrawn(object); });
  return matches;
}

std::optional<ProvenType> MethodTranslator::proveTypeIfCheaper(Value* reference, Class* klass) {
  // The display makes the test of an ordinary class about as cheap as that of the flag.
  bool isWorthAnExit = klass->isInterface() && emitter_.isHot();
  return isWorthAnExit || !needsTest(reference) ? proveType(reference, klass) : std::nullopt;
}

Value* MethodTranslator::callProven(Method* target, Class* required, ArrayRef<Value*> arguments) {
  Value* receiver = arguments[0];
  // The verifier lets any object pass for an interface.
  if (std::optional<ProvenType> type = required ? proveType(receiver, required) : std::nullopt) {
    requireInterface(emitter_, receiver, required, [&] { return hasProvenType(receiver, *type); });
    if (type->sole) emitter_.known.facts.add({Fact::Kind::Exact, receiver, type->sole});
  } else if (required) {
    requireInterface(emitter_, receiver, required);
  }
  exitIfWithdrawn(receiver);
  return callMethod(target, arguments);
}

Value* MethodTranslator::assumeCallSiteTarget(Value* site, const Field* field) {
  const CompileRequest& request = emitter_.unit.request;
  Object* object = emitter_.unit.symbols.objectOf(site);
  if (!request.mayAssume || request.aheadOfTime) return nullptr;
  if (!object || !object->klass->isSubtypeOf(field->holder) || object->klass->library.isConstantCallSite)
    return nullptr;
  auto* target = object->get<Object*>(field->offset);
  if (!target) return nullptr;
  Value* constant = emitter_.unit.symbols.assumeField(object, field->offset, target);
  remarkAssumption(emitter_, "the call site keeps its target");
  exitIfWithdrawn();
  return constant;
}

void MethodTranslator::testAtLoopHeader() {
  const CompileRequest& request = emitter_.unit.request;
  // The interpreter moves to better code only with an empty operand stack, and outside subroutines.
  bool couldMove = !caller_ && depth_ == 0 && analysis_.blockAt(block_->start) == block_ &&
                   (request.aheadOfTime ? request.mayAssume : request.tier != Tier::Hot);
  bool couldGoStale = !caller_ && loopHasInvoke(analysis_, method_->code(), *block_);
  if (!couldMove && !couldGoStale && !emitter_.unit.isStressed()) return;
  BasicBlock* header = emitter_.GetInsertBlock();
  exitIfWithdrawn();
  bool isOptional = couldMove ? request.aheadOfTime && (request.tier == Tier::Hot || method_->holder->loader->isBoot())
                              : !emitter_.unit.isStressed();
  if (isOptional)
    optionalLoopTests_.push_back({llvm::cast<llvm::BranchInst>(header->getTerminator()), couldMove, couldGoStale});
}

void MethodTranslator::testAfterCall(BasicBlock* before) {
  if (emitter_.unit.isStressed()) return exitIfWithdrawn();
  if (!debugging::expectsRedefinition || isOfJdk(method_->holder->module)) return;
  // Where all of the callee was inlined, the thread has not waited for anything.
  auto added = llvm::make_range(before->getIterator(), emitter_.unit.function->end());
  if (llvm::any_of(added, [](const BasicBlock& block) { return callsJava(&block); })) exitIfWithdrawn();
}

/// A loop with no call or loop in it gains little from better code if it is hot already, and in the library it seldom
/// runs for long. An exit would keep it from being vectorised. But an outermost loop that may never end must notice
/// when a method that it has inlined is redefined.
void MethodTranslator::dropTestsOfSimpleLoops() {
  if (optionalLoopTests_.empty()) return;
  llvm::DominatorTree dominators(*emitter_.unit.function);
  llvm::LoopInfo loops(dominators);
  llvm::erase_if(optionalLoopTests_, [&](LoopTest test) {
    llvm::Loop* loop = loops.getLoopFor(test.branch->getParent());
    if (!loop) return false;
    return (test.couldMove && (!loop->isInnermost() || llvm::any_of(loop->blocks(), callsJava))) ||
           (test.couldGoStale && loop->isOutermost() && !countsToBound(*loop));
  });
  for (LoopTest test : optionalLoopTests_) emitter_.dropExit(test.branch);
}

} // namespace jaot::codegen
