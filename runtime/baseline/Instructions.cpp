// The choice by opcode, and the instructions that work on constants, locals and numbers, or that branch.
#include "frontend/bytecode/StackEffect.h"
#include "runtime/baseline/Generator.h"
#include "runtime/heap/Heap.h"
#include "runtime/linking/Loading.h"

namespace jaot::baseline {
namespace {

using enum Opcode;

constexpr unsigned distance(Opcode from, Opcode to) { return static_cast<unsigned>(to) - static_cast<unsigned>(from); }

/// Each family of instructions comes in this order of types, as far as it goes.
BasicType typeAt(unsigned index) { return BasicType{"IJFDLBCS"[index]}; }

} // namespace

void Generator::emitInstruction() {
  Opcode opcode = instruction_.generalOpcode();
  int32_t value = instruction_.value;
  switch (opcode) {
  case nop: return;
  case aconst_null: return frame_.push(Operand::constant(0));
  case sipush: return frame_.push(Operand::constant(value));
  case lconst_0 ... lconst_1: return frame_.push(Operand::wideConstant(value), BasicType::Long);
  case fconst_0 ... fconst_2: return frame_.push(Operand::constant(std::bit_cast<int32_t>(static_cast<float>(value))));
  case dconst_0 ... dconst_1:
    return frame_.push(Operand::wideConstant(std::bit_cast<int64_t>(static_cast<double>(value))), BasicType::Double);
  case ldc: return loadConstant();

  case iload ... aload: return frame_.pushLocal(instruction_.index, typeAt(distance(iload, opcode)));
  case istore ... astore: return frame_.popToLocal(instruction_.index, typeAt(distance(istore, opcode)));
  case iinc:
    frame_.flushCopiesOf(instruction_.index, BasicType::Int);
    return out_.addTo(frame_.local(instruction_.index), value);
  case Opcode::pop... Opcode::swap: return frame_.shuffle(instruction_.info());

  case iaload ... saload: {
    BasicType type = typeAt(distance(iaload, opcode));
    Address element = popElement(type);
    out_.load(element.holder, element, type);
    return frame_.push(Operand::in(element.holder), type);
  }
  case iastore ... sastore: return storeElement(typeAt(distance(iastore, opcode)));
  case arraylength: {
    Register array = popNonNull();
    out_.load(array, Address::inObject(array, offsetof(Array, length)), BasicType::Int);
    return frame_.push(Operand::in(array));
  }

  case iadd ... Opcode::drem:
    return operate(static_cast<Operation>(distance(iadd, opcode) / 4), typeAt(distance(iadd, opcode) % 4));
  case ishl ... lxor:
    return operate(static_cast<Operation>(static_cast<unsigned>(Operation::ShiftLeft) + distance(ishl, opcode) / 2),
                   typeAt(distance(ishl, opcode) % 2));
  case ineg ... dneg: return negate(typeAt(distance(ineg, opcode)));
  case i2l ... d2f: return convert(BasicType{instruction_.info().pops[0]}, BasicType{instruction_.info().pushes[0]});
  case i2b ... i2s: return convert(BasicType::Int, BasicType{"BCS"[distance(i2b, opcode)]});
  case lcmp ... dcmpg:
    return compareNumbers(BasicType{instruction_.info().pops[0]}, opcode == fcmpg || opcode == dcmpg ? 1 : -1);

  case ifeq ... if_acmpne:
  case ifnull:
  case ifnonnull: return compareAndBranch(opcode);
  // Each jsr has its own copy of the subroutine.
  case jsr: frame_.push(Operand::constant(static_cast<int32_t>(instruction_.next()))); [[fallthrough]];
  case goto_:
  case ret: return jumpTo(block_->successors[0]);
  case tableswitch:
  case lookupswitch: return switchOnKey();
  case ireturn ... areturn: return emitReturn(narrow(frame_.pop(method_->returnType), method_->returnType));
  case return_: return emitReturn({});
  case athrow: {
    Operand exception = frame_.pop();
    frame_.drop(frame_.depth());
    return callRuntime(Entrypoint::throwException, {exception});
  }

  case getstatic ... putfield:
  case invokevirtual ... invokeinterface: {
    Use use = useOf(opcode);
    return instruction_.is(OpcodeInfo::kInvokes) ? invoke(use) : accessField(use);
  }
  case invokedynamic: return invokeDynamic();

  case new_: return newInstance();
  case newarray: return newArray(primitiveArrayClass(instruction_.arrayElementType()));
  case anewarray: {
    auto* component = method_->constants()->entry(instruction_.index).as<Class>();
    return component && component->arrayClass ? newArray(component->arrayClass) : executeUnlinked();
  }
  case multianewarray: return executeUnlinked();
  case checkcast:
  case instanceof: return testType(opcode == checkcast);
  case monitorenter: return lockOrUnlock(Entrypoint::monitorEnter);
  case monitorexit: return lockOrUnlock(Entrypoint::monitorExit);
  default:
    fatal(concat("the baseline compiler met ", infoOf(opcode).mnemonic, ", which decoding should have replaced"));
  }
}

void Generator::loadConstant() {
  const ConstantPool& pool = method_->pool();
  unsigned index = instruction_.index;
  const PoolEntry& entry = method_->constants()->entry(index);
  switch (pool.tag(index)) {
  case ConstantTag::Integer:
  case ConstantTag::Float: return frame_.push(Operand::constant(static_cast<int32_t>(pool.bits32(index))));
  case ConstantTag::Long:
  case ConstantTag::Double:
    return frame_.push(Operand::wideConstant(static_cast<int64_t>(pool.bits64(index))), BasicType::Long);
  case ConstantTag::Class: return entry.target ? pushObject(entry.as<Class>()->mirrorRoot) : executeUnlinked();
  default:
    if (!entry.hasObject) return executeUnlinked();
    BasicType type = constantType(pool, index);
    if (type == BasicType::Reference) return pushObject(entry.object);
    callRuntime(Entrypoint::loadConstant, {Operand::metadata(holder_), Operand::constant(static_cast<int32_t>(index))});
    pushSlotResult(type);
  }
}

/// The root has its final object. Only one that never moves can be named, so the code need pin nothing.
void Generator::pushObject(const Root& root) {
  Object* object = root.get();
  Operand reference = Operand::constant(static_cast<int32_t>(Ref(object).bits));
  if (!heap::isInImage(object)) reference = Operand::in(frame_.load(Operand::at(Address::ofMetadata(&root))));
  reference.isNonNull = object != nullptr;
  frame_.push(reference);
}

void Generator::operate(Operation operation, BasicType type) {
  bool isShift = operation >= Operation::ShiftLeft && operation <= Operation::UnsignedShiftRight;
  Operand right = frame_.pop(isShift ? BasicType::Int : type), left = frame_.pop(type);
  if (isFloating(type) && operation == Operation::Remainder) {
    frame_.flush();
    const Argument arguments[] = {{left, true}, {right, true}};
    out_.call(isWide(type) ? Entrypoint::remainderDouble : Entrypoint::remainderFloat, arguments);
    return pushResult(type);
  }
  Register result = isFloating(type) ? frame_.reuse(left) : frame_.load(left);
  if (isFloating(type)) {
    out_.operateOnFloats(operation, result, left, right);
  } else {
    bool divides = operation == Operation::Divide || operation == Operation::Remainder;
    if (divides && (!right.isConstant() || right.value == 0))
      out_.branch(Condition::Equal, right, Operand::constant(0), thrower(Entrypoint::throwDivisionByZero));
    out_.operate(operation, isWide(type), result, right);
  }
  frame_.push(Operand::in(result), type);
}

void Generator::negate(BasicType type) {
  Register value = frame_.load(frame_.pop(type));
  if (isFloating(type))
    out_.operate(Operation::Xor, isWide(type), value,
                 isWide(type) ? Operand::wideConstant(INT64_MIN) : Operand::constant(INT32_MIN));
  else
    out_.operate(Operation::Multiply, isWide(type), value, Operand::constant(-1));
  frame_.push(Operand::in(value), type);
}

void Generator::convert(BasicType from, BasicType to) {
  Operand value = frame_.pop(from);
  Register result = frame_.reuse(value);
  out_.convert(result, value, from, to);
  frame_.push(Operand::in(result), to);
}

/// What a popped int becomes as a result, or in a field, of this type.
Operand Generator::narrow(Operand value, BasicType type) {
  if (sizeShift(type) >= 2 || (value.isConstant() && (value.value == 0 || value.value == 1))) return value;
  Register result = frame_.load(value);
  if (type == BasicType::Boolean)
    out_.operate(Operation::And, /*isWide=*/false, result, Operand::constant(1));
  else
    out_.convert(result, Operand::in(result), BasicType::Int, type);
  return Operand::in(result);
}

void Generator::compareNumbers(BasicType type, int unordered) {
  Operand right = frame_.pop(type), left = frame_.pop(type);
  Instruction next = decode(method_->code(), instruction_.next());
  if (type == BasicType::Long && next.bci < block_->end && next.opcode >= ifeq && next.opcode <= ifle) {
    instruction_ = next;
    return branch(static_cast<Condition>(distance(ifeq, next.opcode)), left, right);
  }
  Register result = frame_.reuse(left);
  out_.compare(result, left, right, type, unordered);
  frame_.push(Operand::in(result));
}

void Generator::compareAndBranch(Opcode opcode) {
  constexpr unsigned kRelations = 6;
  bool hasTwo = opcode >= if_icmpeq && opcode <= if_acmpne;
  Operand right = hasTwo ? frame_.pop() : Operand::constant(0), left = frame_.pop();
  branch(static_cast<Condition>(distance(opcode >= ifnull ? ifnull : ifeq, opcode) % kRelations), left, right);
}

void Generator::branch(Condition condition, const Operand& left, const Operand& right) {
  frame_.flush();
  unsigned taken = flow_.successorAt(*block_, instruction_.target).index;
  unsigned following = flow_.successorAt(*block_, instruction_.next()).index;
  if (profile_) {
    Label notTaken = out_.newLabel();
    out_.branch(opposite(condition), left, right, notTaken);
    countOutcome(1);
    out_.jump(edgeTo(taken));
    out_.bind(notTaken);
    countOutcome(0);
  } else {
    if (taken == block_->index + 1) {
      std::swap(taken, following);
      condition = opposite(condition);
    }
    out_.branch(condition, left, right, edgeTo(taken));
  }
  jumpTo(following);
}

void Generator::switchOnKey() {
  Register key = frame_.load(frame_.pop());
  frame_.flush();
  // Numbered as in a Profile: the default, and then each case.
  std::vector<Label> targets, outcomes;
  instruction_.forEachTarget([&](unsigned bci) {
    targets.push_back(edgeToOffset(bci));
    outcomes.push_back(profile_ ? out_.newLabel() : targets.back());
  });
  if (instruction_.opcode == tableswitch) {
    out_.operate(Operation::Subtract, /*isWide=*/false, key, Operand::constant(instruction_.switchCase(0).key));
    out_.branch(Condition::UnsignedGreaterOrEqual, Operand::in(key),
                Operand::constant(static_cast<int32_t>(instruction_.caseCount)), outcomes[0]);
    out_.jumpThrough(key, std::span(outcomes).subspan(1));
  } else {
    searchCases(key, 0, instruction_.caseCount, outcomes);
  }
  for (unsigned outcome = 0; profile_ && outcome < outcomes.size(); ++outcome) {
    out_.bind(outcomes[outcome]);
    countOutcome(outcome);
    out_.jump(targets[outcome]);
  }
}

void Generator::searchCases(Register key, unsigned first, unsigned end, std::span<const Label> outcomes) {
  auto compareWith = [&](unsigned number, Condition condition, Label label) {
    out_.branch(condition, Operand::in(key), Operand::constant(instruction_.switchCase(number).key), label);
  };
  // Halving so few saves no comparison on average.
  constexpr unsigned kMostInRow = 4;
  while (end - first > kMostInRow) {
    unsigned middle = (first + end) / 2;
    Label upper = out_.newLabel();
    compareWith(middle, Condition::GreaterOrEqual, upper);
    searchCases(key, std::exchange(first, middle), middle, outcomes);
    out_.bind(upper);
  }
  for (; first < end; ++first) compareWith(first, Condition::Equal, outcomes[1 + first]);
  out_.jump(outcomes[0]);
}

} // namespace jaot::baseline
