// JVMS §4.9.1.
#include "frontend/verify/MethodVerifier.h"

#include <algorithm>

namespace jaot::verify {
namespace {

using enum Opcode;

constexpr size_t kMaxDimensions = 255;

size_t dimensionsOf(std::string_view className) { return className.find_first_not_of('['); }

} // namespace

void MethodVerifier::findInstructions() {
  isInstruction_.resize(code_.length);
  for (unsigned bci = 0; bci < code_.length; bci = instruction_.next()) {
    instruction_ = decode(code_, bci);
    if (!instruction_.length) return fail("Bad instruction");
    isInstruction_[bci] = true;
  }
  instruction_ = decode(code_, 0);
}

void MethodVerifier::checkExceptionTable() {
  for (unsigned index = 0; index < code_.handlerCount && !failed(); index++) {
    ExceptionHandler entry = code_.handler(index);
    if (!isInstruction(entry.start)) return failFormat(concat("Illegal exception table start_pc ", entry.start));
    if (entry.end != code_.length && !isInstruction(entry.end))
      return failFormat(concat("Illegal exception table end_pc ", entry.end));
    if (!isInstruction(entry.handler)) return failFormat(concat("Illegal exception table handler_pc ", entry.handler));
    if (!types_.isAssignable(caughtType(entry), types_.throwable))
      fail(concat("Catch type is not a subclass of Throwable in exception handler ", entry.handler));
    if (code_.maxStack == 0) fail("Operand stack overflow");
  }
}

void MethodVerifier::checkOperands() {
  const OpcodeInfo& info = instruction_.info();
  if (info.is(OpcodeInfo::kLoadsLocal | OpcodeInfo::kStoresLocal)) {
    std::string_view value = info.pops.empty() ? info.pushes : info.pops;
    if (instruction_.index + (value == "J" || value == "D") >= code_.maxLocals)
      fail(infers_ || info.pops.empty() ? "Illegal local variable number" : "Local variable table overflow",
           concat("Local index ", instruction_.index, " is invalid"));
  }
  if (info.is(OpcodeInfo::kInvokes)) return checkInvocation();

  switch (instruction_.generalOpcode()) {
  case jsr:
  case ret:
    if (!infers_) fail("Bad instruction");
    break;
  case ldc: return checkLoadedConstant();
  case tableswitch:
  case lookupswitch: return checkSwitch();
  case getstatic:
  case putstatic: checkConstant({ConstantTag::Fieldref}); break;
  case getfield:
  case putfield:
    if (checkConstant({ConstantTag::Fieldref}) && !infers_ && types_.isArray(memberHolder()))
      fail(concat("Expecting reference to class in class ", dottedName(types_.klass.name), " at constant pool index ",
                  instruction_.index));
    break;
  case newarray:
    if (instruction_.arrayElementType() == BasicType::Void) fail("Illegal newarray instruction");
    break;
  case new_:
  case anewarray:
  case multianewarray:
  case checkcast:
  case instanceof: return checkClassOperand();
  default: break;
  }
}

bool MethodVerifier::checkConstant(std::initializer_list<ConstantTag> tags) {
  unsigned index = instruction_.index;
  if (std::ranges::find(tags, pool_.tag(index)) != tags.end()) return true;
  bool inRange = index > 0 && index < pool_.size();
  fail(concat(inRange ? "Illegal type at constant pool entry " : "Illegal constant pool index ", index, " in class ",
              dottedName(types_.klass.name)),
       concat("Constant pool index ", index, " is invalid"));
  return false;
}

void MethodVerifier::checkLoadedConstant() {
  using enum ConstantTag;
  bool isWide = instruction_.opcode == ldc2_w;
  if (isWide)
    checkConstant({Long, Double, Dynamic});
  else if (types_.klass.majorVersion < 49)
    checkConstant({Integer, Float, String});
  else
    checkConstant({Integer, Float, String, Class, MethodHandle, MethodType, Dynamic});
  if (!failed() && typeOfConstant().isTwoSlots() != isWide) fail("Invalid constant pool load");
}

void MethodVerifier::checkInvocation() {
  using enum ConstantTag;
  Opcode opcode = instruction_.opcode;
  if (opcode == invokedynamic || opcode == invokeinterface)
    checkConstant({opcode == invokedynamic ? InvokeDynamic : InterfaceMethodref});
  else if (opcode == invokevirtual || types_.klass.majorVersion < 52)
    checkConstant({Methodref});
  else
    checkConstant({Methodref, InterfaceMethodref});
  if (failed()) return;

  auto [name, descriptor] = pool_.member(instruction_.index);
  if (opcode == invokeinterface) {
    if (instruction_.bytes[3] != parameterSlots(descriptor) + 1)
      fail("Inconsistent args count operand in invokeinterface");
    if (instruction_.bytes[4]) fail("Fourth operand byte of invokeinterface must be zero");
  } else if (opcode == invokedynamic && readBig16(instruction_.bytes + 3)) {
    fail("Third and fourth operand bytes of invokedynamic must be zero");
  }
  if (name.starts_with('<')) {
    if (!callsConstructor()) fail("Illegal call to internal method");
  } else if (opcode == invokespecial) {
    checkSpecialTarget(memberHolder());
  }
}

void MethodVerifier::checkSpecialTarget(Type holder) {
  if (holder == types_.current || holder == types_.superclass) return;
  if (infers_) {
    if (!types_.isSuperclass(holder)) fail("Illegal use of nonvirtual function call");
  } else if (!types_.oracle.hasDirectInterface(types_.nameOf(holder))) {
    if (!types_.isAssignable(types_.current, holder))
      fail("Bad invokespecial instruction: current class isn't assignable to reference class.");
    if (pool_.tag(instruction_.index) == ConstantTag::InterfaceMethodref)
      fail("Bad invokespecial instruction: interface method reference is in an indirect superinterface.");
  }
}

void MethodVerifier::checkClassOperand() {
  if (!checkConstant({ConstantTag::Class})) return;
  size_t dimensions = dimensionsOf(pool_.text(instruction_.index));
  if (instruction_.opcode == new_ && dimensions) fail("Illegal new instruction");
  if (instruction_.opcode == anewarray && dimensions >= kMaxDimensions) fail("Array with too many dimensions");
  if (instruction_.opcode != multianewarray) return;
  if (!dimensions) fail("Illegal constant pool index in multianewarray instruction");
  if (instruction_.value == 0 || std::cmp_greater(instruction_.value, dimensions))
    fail(concat("Illegal dimension in multianewarray instruction: ", instruction_.value));
}

void MethodVerifier::checkSwitch() {
  for (unsigned at = instruction_.bci + 1; at % 4 && types_.klass.majorVersion < 51; at++)
    if (code_.bytecode[at]) fail("Nonzero padding byte in lookupswitch or tableswitch");
  for (unsigned number = 1; number < instruction_.caseCount; number++)
    if (instruction_.switchCase(number - 1).key >= instruction_.switchCase(number).key)
      fail("Bad lookupswitch instruction");
}

} // namespace jaot::verify
