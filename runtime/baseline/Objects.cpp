// The instructions that use fields, arrays, types and locks, or that allocate.
#include "frontend/bytecode/StackEffect.h"
#include "runtime/baseline/Generator.h"
#include "runtime/linking/Loading.h"
#include "runtime/threads/Thread.h"

namespace jaot::baseline {
namespace {

const Operand kNull = Operand::constant(0);

Operand classOf(Register object) { return Operand::at(Address::inObject(object, offsetof(Object, klass))); }

} // namespace

void Generator::executeUnlinked() {
  StackEffect effect = stackEffect(method_->pool(), instruction_).value_or(StackEffect{});
  frame_.flush();
  callRuntime(Entrypoint::executeUnlinked, {pointerTo(frame_.operandSlot(frame_.depth() - effect.poppedSlots))});
  frame_.drop(effect.poppedSlots);
  if (effect.pushedSlots()) pushResult(isTwoSlots(effect.pushed) ? BasicType::Long : BasicType::Int);
}

/// `copy` has the same value, where it is cheaper to test.
void Generator::requireNonNull(const Operand& reference, const Operand& copy) {
  if (reference.isNonNull) return;
  out_.branch(Condition::Equal, copy, kNull, thrower(Entrypoint::throwNullPointer));
  frame_.learnNonNull(reference);
}

Register Generator::popNonNull() {
  Operand reference = frame_.pop();
  Register object = frame_.load(reference);
  requireNonNull(reference, Operand::in(object));
  return object;
}

/// It comes before the instruction pops anything. Whoever called a static method has checked that method's class.
void Generator::requireInitialized(Class* klass) {
  if (klass->isInitialized() || (klass == holder_ && method_->isStatic())) return;
  frame_.flush();
  Register state = frame_.reserve();
  Label done = out_.newLabel();
  out_.load(state, Address::ofMetadata(&klass->state), BasicType::Boolean);
  out_.branch(Condition::NotEqual, Operand::in(state), Operand::constant(static_cast<int32_t>(ClassState::Initialized)),
              slowCall(done, Entrypoint::initializeClass, Operand::metadata(klass)));
  out_.bind(done);
  out_.fence(Fence::Acquire);
  frame_.startInstruction();
}

void Generator::accessField(Use use) {
  Field* field = linkedField(method_, instruction_.index, use);
  if (!field) return executeUnlinked();
  if (field->isStatic()) requireInitialized(field->holder);
  bool isStore = use == Use::PutField || use == Use::PutStatic, isVolatile = field->is(kAccVolatile);
  Operand value = isStore ? frame_.pop(field->type) : Operand{};
  if (field->isStatic()) pushObject(field->holder->mirrorRoot);
  Register object = popNonNull();
  Address address = Address::inObject(object, field->offset);
  if (isStore) {
    if (isVolatile) out_.fence(Fence::Release);
    storeValue(address, field->type == BasicType::Boolean ? narrow(value, field->type) : value, field->type);
    if (isVolatile) out_.fence(Fence::Full);
  } else {
    out_.load(object, address, field->type);
    if (isVolatile) out_.fence(Fence::Acquire);
    frame_.push(Operand::in(object), field->type);
  }
}

void Generator::storeValue(Address address, Operand value, BasicType type) {
  out_.store(address, value, type);
  // A constant is null or in the image, and so is never young.
  if (type == BasicType::Reference && !value.isConstant()) out_.markCard(address);
}

Address Generator::popElement(BasicType type) {
  Register index = frame_.load(frame_.pop()), array = popNonNull();
  Operand length = Operand::at(Address::inObject(array, offsetof(Array, length)));
  out_.branch(Condition::UnsignedGreaterOrEqual, Operand::in(index), length,
              thrower(Entrypoint::throwIndexOutOfBounds, Operand::in(index), length));
  return Address::ofElement(array, index, type);
}

void Generator::storeElement(BasicType type) {
  Operand value = frame_.pop(type);
  Address element = popElement(type);
  bool isZeroOrOne = value.isConstant() && (value.value == 0 || value.value == 1);
  if (type == BasicType::Reference && !isZeroOrOne) {
    value = Operand::in(frame_.load(value));
    requireStorable(element.holder, value.where);
  } else if (type == BasicType::Byte && !isZeroOrOne) {
    value = Operand::in(frame_.load(value));
    Label holdsBytes = out_.newLabel();
    out_.branch(Condition::NotEqual, classOf(element.holder),
                Operand::metadata(primitiveArrayClass(BasicType::Boolean)), holdsBytes);
    narrow(value, BasicType::Boolean);
    out_.bind(holdsBytes);
  }
  storeValue(element, value, type);
}

void Generator::requireStorable(Register array, Register value) {
  Register component = frame_.reserve();
  Label fits = out_.newLabel(), fails = thrower(Entrypoint::throwArrayStore, Operand::in(value));
  out_.branch(Condition::Equal, Operand::in(value), kNull, fits);
  out_.move(component, classOf(array));
  out_.move(component, Operand::at(Address::from(component, offsetof(Class, component))));
  out_.branch(Condition::Equal, Operand::in(component), Operand::metadata(holder_->display[0]), fits);
  out_.branch(Condition::NotEqual, Operand::in(component), classOf(value), slowPath([=, this] {
                Operand isSubtype =
                    out_.callKeepingRegisters(Entrypoint::isSubtype, {classOf(value), Operand::in(component)});
                out_.branch(Condition::Equal, isSubtype, kNull, fails);
                out_.jump(fits);
              }));
  out_.bind(fits);
}

void Generator::findInterfaceEntry(Register entry, Register klass, const Class* interface) {
  out_.move(entry, Operand::at(Address::from(klass, offsetof(Class, interfaceMask))));
  auto apply = [&](Operation operation, const Operand& right) { out_.operate(operation, false, entry, right); };
  apply(Operation::And, Operand::constant(static_cast<int32_t>(interface->interfaceId)));
  apply(Operation::ShiftLeft, Operand::constant(std::countr_zero(sizeof(InterfaceEntry))));
  apply(Operation::Add, Operand::at(Address::from(klass, offsetof(Class, interfaceTable))));
}

/// For an interface it leaves the class's entry for that in `scratch`.
void Generator::branchUnlessSubtype(Register klass, const Class* wanted, Register scratch, Label label) {
  Operand expected = Operand::metadata(wanted);
  if (wanted->isInterface()) {
    findInterfaceEntry(scratch, klass, wanted);
    out_.branch(Condition::NotEqual, Operand::at(Address::from(scratch, offsetof(InterfaceEntry, interface))), expected,
                label);
  } else if (!wanted->isArray() && wanted->depth < kDisplaySize) {
    size_t offset = offsetof(Class, display) + wanted->depth * sizeof(MetaPtr<Class>);
    out_.branch(Condition::NotEqual, Operand::at(Address::from(klass, offset)), expected, label);
  } else {
    Label passes = out_.newLabel();
    out_.branch(Condition::Equal, Operand::in(klass), expected, passes);
    out_.branch(Condition::Equal, out_.callKeepingRegisters(Entrypoint::isSubtype, {Operand::in(klass), expected}),
                kNull, label);
    out_.bind(passes);
  }
}

void Generator::testType(bool isCast) {
  auto* wanted = method_->constants()->entry(instruction_.index).as<Class>();
  Label done = out_.newLabel();
  if (!wanted) {
    // Null passes without resolving the class, and is also the 0 that instanceof gives.
    frame_.flush();
    out_.branch(Condition::Equal, frame_.peek(), kNull, done);
    executeUnlinked();
    frame_.flush();
    return out_.bind(done);
  }
  Register object = frame_.load(frame_.pop()), klass = frame_.reserve(), scratch = frame_.reserve();
  out_.branch(Condition::Equal, Operand::in(object), kNull, done);
  out_.move(klass, classOf(object));
  if (!isCast) out_.move(object, Operand::constant(0));
  branchUnlessSubtype(klass, wanted, scratch,
                      isCast ? thrower(Entrypoint::throwClassCast, Operand::in(object), Operand::metadata(wanted))
                             : done);
  if (!isCast) out_.move(object, Operand::constant(1));
  out_.bind(done);
  frame_.push(Operand::in(object));
}

void Generator::newInstance() {
  auto* klass = method_->constants()->entry(instruction_.index).as<Class>();
  if (!klass || klass->is(kAccAbstract | kAccInterface)) return executeUnlinked();
  requireInitialized(klass);
  if (request_.aheadOfTime) {
    callRuntime(Entrypoint::allocateInstance, {Operand::metadata(klass)});
    return pushResult(BasicType::Reference, /*isNonNull=*/true);
  }
  frame_.flush();
  Register object = frame_.reserve(), end = frame_.reserve();
  Address top = Address::inThread(offsetof(Thread, allocationTop));
  Label done = out_.newLabel();
  out_.load(object, top, BasicType::Long);
  out_.loadAddress(end, Address::from(object, klass->instanceSize));
  out_.branch(Condition::Greater, Operand::in(end, /*isWide=*/true),
              Operand::at(Address::inThread(offsetof(Thread, allocationEnd))),
              slowCall(done, Entrypoint::allocateInstance, Operand::metadata(klass), object));
  out_.store(top, Operand::in(end), BasicType::Long);
  out_.store(Address::from(object, offsetof(Object, klass)), Operand::metadata(klass), BasicType::Int);
  out_.fence(Fence::Release);
  out_.operate(Operation::UnsignedShiftRight, /*isWide=*/true, object, Operand::constant(referenceShift));
  out_.bind(done);
  frame_.push(Operand::in(object).nonNull());
}

void Generator::newArray(Class* arrayClass) {
  callRuntime(Entrypoint::allocateArray, {Operand::metadata(arrayClass), frame_.pop()});
  pushResult(BasicType::Reference, /*isNonNull=*/true);
}

void Generator::lockOrUnlock(Entrypoint entrypoint) { callRuntime(entrypoint, {Operand::in(popNonNull())}); }

} // namespace jaot::baseline
