// The invoke instructions. A call's target is chosen while its arguments are still on the operand stack.
#include "runtime/baseline/Generator.h"

namespace jaot::baseline {

unsigned Generator::argumentSlots() const {
  bool hasReceiver = instruction_.opcode != Opcode::invokestatic && instruction_.opcode != Opcode::invokedynamic;
  return hasReceiver + parameterSlots(method_->pool().member(instruction_.index).descriptor);
}

void Generator::invoke(Use use) {
  std::optional<CallTarget> target = linkedCall(method_->constants(), instruction_.index, use);
  if (!target) return invokeUnlinked();
  Method* method = target->method;
  Operand callee = Operand::metadata(method);
  if (use == Use::InvokeStatic) {
    requireInitialized(method->holder);
  } else if (target->dispatch != CallTarget::Dispatch::Direct || target->requiredInterface) {
    callee = selectTarget(*target);
  } else {
    const Operand& receiver = frame_.peek(argumentSlots() - 1);
    requireNonNull(receiver, receiver);
  }
  countOutcome(0);
  if (target->site) return invokeSite(*target->site);
  if (method->kind >= MethodKind::InvokeBasic) return invokeThroughHandle(method);
  if (method->isConstructor && !method->holder->super && method->intrinsic) return constructObject();
  callMethod(callee);
}

void Generator::invokeDynamic() {
  const CallSite& site = method_->callSiteAt(instruction_.bci);
  if (!site.invoker) return invokeUnlinked();
  countOutcome(0);
  invokeSite(site);
}

/// The runtime gives the target, and puts an appendix above the arguments. A target that takes none does not notice it.
void Generator::invokeUnlinked() {
  frame_.flush();
  Operand appendix = Operand::at(frame_.operandSlot(frame_.depth()));
  callRuntime(Entrypoint::executeUnlinked, {pointerTo(frame_.operandSlot(frame_.depth() - argumentSlots()))});
  Register method = frame_.reserve();
  out_.takeResult(method, BasicType::Int);
  countOutcome(0);
  callMethod(Operand::in(method), appendix);
}

void Generator::invokeSite(const CallSite& site) {
  callMethod(Operand::metadata(site.invoker), Operand::at(Address::ofMetadata(&site.appendix)));
}

/// Nor does the target of a linkTo* notice the MemberName after its own arguments.
void Generator::invokeThroughHandle(Method* linker) {
  frame_.flush();
  callRuntime(Entrypoint::intrinsicTarget,
              {Operand::metadata(linker), pointerTo(frame_.operandSlot(frame_.depth() - argumentSlots()))});
  Register method = frame_.reserve();
  out_.takeResult(method, BasicType::Int);
  callMethod(Operand::in(method));
}

void Generator::constructObject() {
  Register object = frame_.load(frame_.pop());
  frame_.flush();
  Register flag = frame_.reserve();
  Label done = out_.newLabel();
  out_.load(flag, Address::inObject(object, offsetof(Object, klass)), BasicType::Int);
  out_.load(flag, Address::from(flag, offsetof(Class, hasFinalizer)), BasicType::Boolean);
  out_.branch(Condition::NotEqual, Operand::in(flag), Operand::constant(0),
              slowCall(done, Entrypoint::registerFinalizer, Operand::in(object)));
  out_.bind(done);
}

Operand Generator::selectTarget(const CallTarget& target) {
  Method* resolved = target.method;
  Register klass = frame_.reserve(), selected = frame_.reserve();
  Operand receiver = frame_.peek(argumentSlots() - 1);
  Register object = receiver.isInRegister() ? receiver.where : klass;
  out_.move(object, receiver);
  requireNonNull(receiver, Operand::in(object));
  out_.load(klass, Address::inObject(object, offsetof(Object, klass)), BasicType::Int);
  if (Class* required = target.requiredInterface)
    branchUnlessSubtype(klass, required, selected,
                        thrower(Entrypoint::throwNotImplemented, receiver, Operand::metadata(required)));
  if (target.dispatch == CallTarget::Dispatch::Direct) return Operand::metadata(resolved);

  size_t offset = resolved->tableIndex * sizeof(MetaPtr<Method>);
  if (target.dispatch == CallTarget::Dispatch::Virtual) {
    out_.load(selected, Address::from(klass, sizeof(Class) + offset), BasicType::Int);
  } else {
    if (target.requiredInterface != resolved->holder) findInterfaceEntry(selected, klass, resolved->holder);
    out_.load(selected, Address::from(selected, offsetof(InterfaceEntry, methods)), BasicType::Int);
    out_.load(selected, Address::from(selected, offset), BasicType::Int);
  }
  if (profile_) profileReceiver(klass, selected);
  return Operand::in(selected);
}

void Generator::profileReceiver(Register klass, Register selected) {
  CallProfile& call = profile_->callAt(instruction_.bci);
  Label done = out_.newLabel();
  Label other = slowPath([=, this, &call] {
    out_.callKeepingRegisters(Entrypoint::profileReceiver,
                              {Operand::metadata(&call), Operand::in(klass), Operand::in(selected)});
    out_.jump(done);
  });
  out_.branch(Condition::NotEqual, Operand::at(Address::ofMetadata(&call.receivers[0].klass)), Operand::in(klass),
              other);
  count(call.receivers[0].count);
  out_.bind(done);
}

void Generator::callMethod(const Operand& method, std::optional<Operand> appendix) {
  // Until they are popped, the operands only stand for the arguments' types.
  arguments_.clear();
  if (instruction_.opcode != Opcode::invokestatic && instruction_.opcode != Opcode::invokedynamic)
    arguments_.emplace_back(Operand{});
  std::string_view result =
      forEachParameter(method_->pool().member(instruction_.index).descriptor, [&](std::string_view descriptor) {
        BasicType type = basicTypeOf(descriptor);
        arguments_.emplace_back(Operand{.isWide = isWide(type)}, isFloating(type));
      });
  for (size_t index = arguments_.size(); index-- > 0;) {
    Operand& operand = arguments_[index].operand;
    operand = frame_.pop(operand.isWide ? BasicType::Long : BasicType::Int);
  }
  if (appendix) arguments_.emplace_back(*appendix);
  frame_.flush();
  out_.callMethod(method, arguments_);
  recordSite();
  pushResult(basicTypeOf(result));
}

} // namespace jaot::baseline
