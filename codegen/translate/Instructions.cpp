// What each instruction does to the frame (JVMS §6.5). Calls are in Calls.cpp.
#include "codegen/translate/Arithmetic.h"
#include "codegen/translate/Memory.h"
#include "codegen/translate/MethodTranslator.h"
#include "codegen/translate/Objects.h"
#include "codegen/translate/TypeTests.h"
#include "runtime/execution/Jit.h"
#include "runtime/linking/Speculative.h"

namespace jaot::codegen {
namespace {

using enum Opcode;
using llvm::CmpInst;

constexpr int distance(Opcode from, Opcode to) { return static_cast<int>(to) - static_cast<int>(from); }

/// The array instructions come in this order of types, and the conditional branches in this order of relations.
BasicType elementTypeAt(int index) { return BasicType{"IJFDLBCS"[index]}; }
constexpr CmpInst::Predicate kRelations[] = {CmpInst::ICMP_EQ,  CmpInst::ICMP_NE,  CmpInst::ICMP_SLT,
                                             CmpInst::ICMP_SGE, CmpInst::ICMP_SGT, CmpInst::ICMP_SLE};

/// Null if the class would have too many dimensions, or there is no memory for it.
Class* peekArrayClass(Class* component) {
  return speculatively([&] { return arrayClassOf(component); }).value_or(nullptr);
}

} // namespace

void MethodTranslator::translateInstruction() {
  Opcode opcode = instruction_.generalOpcode();
  switch (opcode) {
  case nop: return;
  case aconst_null: return push(emitter_.null());
  case sipush: return push(emitter_.getInt32(instruction_.value));
  case lconst_0 ... lconst_1: return push(emitter_.getInt64(instruction_.value));
  case fconst_0 ... fconst_2: return push(llvm::ConstantFP::get(emitter_.getFloatTy(), instruction_.value));
  case dconst_0 ... dconst_1: return push(llvm::ConstantFP::get(emitter_.getDoubleTy(), instruction_.value));
  case ldc: return loadConstant();

  case iload ... aload: return push(locals_[instruction_.index]);
  case istore ... astore: return storeLocal(pop());
  case iinc: return storeLocal(emitter_.CreateAdd(locals_[instruction_.index], emitter_.getInt32(instruction_.value)));
  case Opcode::pop... Opcode::swap: return shuffleStack();

  case iaload ... saload: {
    Value *index = pop(), *array = pop();
    requireElement(emitter_, array, index);
    return push(loadElement(emitter_, array, index, elementTypeAt(distance(iaload, opcode))));
  }
  case iastore ... sastore: return storeElement(elementTypeAt(distance(iastore, opcode)));
  case arraylength: {
    Value* array = pop();
    emitter_.requireNonNull(array);
    return push(lengthOf(emitter_, array));
  }

  case iadd ... Opcode::drem:
  case ishl ... lxor: {
    Value *right = pop(), *left = pop();
    return push(binaryOperation(emitter_, opcode, left, right));
  }
  case ineg ... dneg:
  case i2l ... i2s: return push(unaryOperation(emitter_, opcode, pop()));
  case lcmp ... dcmpg: return compareNumbers(opcode);

  case ifeq ... if_acmpne:
  case ifnull:
  case ifnonnull: return compareAndBranch(opcode);
  // Each jsr has its own copy of the subroutine. Only the interpreter, after an exit, reads the address.
  case jsr: push(emitter_.getInt32(instruction_.next())); [[fallthrough]];
  case goto_:
  case ret: return jumpTo(analysis_.blocks()[block_->successors[0]]);
  case tableswitch:
  case lookupswitch: return switchOn(pop());
  case ireturn ... areturn: return returnFromMethod(narrow(emitter_, pop(), method_->returnType));
  case return_: return returnFromMethod(nullptr);
  case athrow: return throwFromHere(pop());

  case getstatic: return accessField(Use::GetStatic);
  case putstatic: return accessField(Use::PutStatic);
  case getfield: return accessField(Use::GetField);
  case putfield: return accessField(Use::PutField);
  case invokevirtual: return invoke(Use::InvokeVirtual);
  case invokespecial: return invoke(Use::InvokeSpecial);
  case invokestatic: return invoke(Use::InvokeStatic);
  case invokeinterface: return invoke(Use::InvokeInterface);
  case invokedynamic: return invokeDynamic();

  case newarray: return push(newArray(emitter_, primitiveArrayClass(instruction_.arrayElementType()), pop()));
  case new_:
  case anewarray:
  case multianewarray: return allocate(opcode);
  case checkcast:
  case instanceof: return testType(opcode);
  case monitorenter:
  case monitorexit: {
    Value* object = pop();
    emitter_.requireNonNull(object);
    return opcode == monitorenter ? lock(emitter_, object) : unlock(emitter_, object);
  }
  default: fatal(concat("the translator met ", infoOf(opcode).mnemonic, ", which decoding should have replaced"));
  }
}

void MethodTranslator::storeLocal(Value* value) {
  if (emitter_.unit.request.holdsLocals && !caller_) holdInLocal(value);
  locals_[instruction_.index] = value;
  nameLocal(value, instruction_.index, instruction_.next());
}

void MethodTranslator::shuffleStack() {
  const OpcodeInfo& info = instruction_.info();
  Merge::Values popped(stack().take_back(info.pops.size()));
  depth_ -= popped.size();
  for (char letter : info.pushes) stack_[depth_++] = popped[letter - 'a'];
}

void MethodTranslator::compareAndBranch(Opcode opcode) {
  if (opcode >= if_acmpeq) {
    Value* right = opcode <= if_acmpne ? pop() : emitter_.null();
    return branchIf(emitter_.isSame(pop(), right), opcode == if_acmpeq || opcode == ifnull);
  }
  Value *right = opcode >= if_icmpeq ? pop() : emitter_.getInt32(0), *left = pop();
  auto* widened = llvm::dyn_cast<llvm::ZExtInst>(left);
  if (opcode <= ifne && widened && widened->getSrcTy()->isIntegerTy(1))
    return branchIf(widened->getOperand(0), opcode == ifne);
  branchIf(emitter_.CreateICmp(kRelations[distance(ifeq, opcode) % std::size(kRelations)], left, right));
}

void MethodTranslator::compareNumbers(Opcode opcode) {
  Value *right = pop(), *left = pop();
  Instruction next = decode(method_->code(), instruction_.next());
  if (next.bci >= block_->end || next.opcode < ifeq || next.opcode > ifle)
    return push(threeWayComparison(emitter_, opcode, left, right));
  instruction_ = next;
  branchIf(comparisonHolds(emitter_, opcode, kRelations[distance(ifeq, next.opcode)], left, right));
}

void MethodTranslator::loadConstant() {
  RuntimePool* constants = method_->constants();
  unsigned index = instruction_.index;
  BasicType type = constantType(constants->pool, index);
  if (std::optional<Slot> value = peekConstant(constants, index)) {
    Value* constant = emitter_.constant(*value, type);
    if (constants->pool.tag(index) == ConstantTag::Class) confirmClass(index);
    return push(constant);
  }
  if (maySpeculate()) return exitToInterpreter();

  auto resolve = [&] {
    Value* bits = emitter_.callRuntime(Entrypoint::loadConstant,
                                       {emitter_.unit.symbols.pool(constants), emitter_.getInt32(index)});
    return emitter_.fromBits(bits, type);
  };
  if (type != BasicType::Reference || constants->pool.tag(index) == ConstantTag::Class) return push(resolve());
  Value* entry = emitter_.unit.symbols.poolEntry(constants, index);
  Value* cached = loadPublished(emitter_, entry, offsetof(PoolEntry, object), type);
  push(emitter_.choose(emitter_.CreateIsNotNull(cached), "resolved", Odds::Likely, [&] { return cached; }, resolve));
}

void MethodTranslator::storeElement(BasicType type) {
  Value *value = pop(), *index = pop(), *array = pop();
  requireElement(emitter_, array, index);
  if (type == BasicType::Reference) requireStorable(emitter_, array, value);
  if (type == BasicType::Byte && !emitter_.known.isBoolean(value)) {
    Value* holdsBooleans =
        emitter_.isSame(classOf(emitter_, array), emitter_.metadata(primitiveArrayClass(BasicType::Boolean)));
    if (holdsBooleans != emitter_.getFalse())
      value =
          emitter_.CreateAnd(value, emitter_.CreateSelect(holdsBooleans, emitter_.getInt32(1), emitter_.getInt32(-1)));
  }
  store(emitter_, element(emitter_, array, index, type), value);
}

void MethodTranslator::accessField(Use use) {
  Field* field = peekField(method_, instruction_.index, use);
  if (!field) return exitToInterpreter();
  confirmMember(*field, field->holder);
  bool isStore = use == Use::PutField || use == Use::PutStatic;
  Value *value = isStore ? pop() : nullptr, *object = field->isStatic() ? nullptr : pop();
  if (object)
    emitter_.requireNonNull(object);
  else
    requireInitialized(emitter_, field->holder);
  if (!isStore) {
    Value* assumed = field->isCallSiteTarget ? assumeCallSiteTarget(object, field) : nullptr;
    return push(assumed ? assumed : loadField(emitter_, object, field));
  }
  storeField(emitter_, object, field, value);
  if (object && field->is(kAccFinal)) (object == receiver_ ? setsOwnFinalField_ : setsOtherFinalField_) = true;
}

void MethodTranslator::testType(Opcode opcode) {
  Value* reference = pop();
  Class* klass = peekClass(method_->constants(), instruction_.index);
  if (!klass) {
    // Null passes without resolving the class, so code that meets only null must not keep leaving.
    emitter_.unless(emitter_.isNull(reference), "unresolved", [&] { exitToInterpreter("only null comes here"); });
    return push(opcode == checkcast ? emitter_.null() : emitter_.getInt32(0));
  }
  if (Value* isConfirmed = isClassAsInBuild(instruction_.index); isConfirmed != emitter_.getTrue())
    exitUnlessConfirmed(emitter_.CreateOr(isConfirmed, emitter_.isNull(reference)));
  std::optional<ProvenType> proven = proveTypeIfCheaper(reference, klass);
  auto test = [&] { return proven ? hasProvenType(reference, *proven) : isInstanceOf(emitter_, reference, klass); };
  if (opcode == instanceof) return push(emitter_.widen(isNonNullInstanceOf(emitter_, reference, klass, test)));
  requireInstance(emitter_, reference, klass, test,
                  [&] { emitter_.callRuntime(Entrypoint::throwClassCast, {reference, emitter_.metadata(klass)}); });
  if (proven && proven->sole) emitter_.known.facts.add({Fact::Kind::Exact, reference, proven->sole});
  push(reference);
}

void MethodTranslator::allocate(Opcode opcode) {
  Class* klass = opcode == new_ && hasNeverRun() ? nullptr : peekClass(method_->constants(), instruction_.index);
  if (klass && opcode == anewarray) klass = peekArrayClass(klass);
  if (!klass || (opcode == new_ && klass->is(kAccAbstract | kAccInterface))) return exitToInterpreter();
  confirmClass(instruction_.index);
  if (opcode == anewarray) return push(newArray(emitter_, klass, pop()));
  if (opcode == multianewarray) return push(newMultiArray(emitter_, klass, pop(instruction_.value)));
  requireInitialized(emitter_, klass);
  push(newInstance(emitter_, klass));
}

bool MethodTranslator::hasNeverRun() const {
  const Profile* profile = method_->profile();
  if (!profile || !maySpeculate() || !jit::hasMatureProfile(method_)) return false;
  // Only calls are counted, so a `new` is judged by the next one.
  Instruction call = instruction_;
  while (!call.is(OpcodeInfo::kInvokes) && call.next() < block_->end) call = decode(method_->code(), call.next());
  if (!call.is(OpcodeInfo::kInvokes) || profile->callAt(call.bci).count) return false;
  // The interpreter marks an entry from a method's first run on, before there is a profile.
  return !method_->constants()->entry(instruction_.index).readyUses || expectations_.hasNeverCalledAt(call.bci);
}

} // namespace jaot::codegen
