// The rule for each instruction (JVMS §4.10.1.9). Most follow from the stack effects in Opcodes.def.
#include "frontend/bytecode/StackEffect.h"
#include "frontend/verify/MethodVerifier.h"

#include <algorithm>

namespace jaot::verify {
namespace {

using enum Opcode;

/// The type for a letter of Opcodes.def other than A.
Type primitive(char letter) {
  return letter == 'J' ? Type::Long : letter == 'F' ? Type::Float : letter == 'D' ? Type::Double : Type::Int;
}

} // namespace

void append(std::vector<Type>& slots, Type type) {
  slots.push_back(type);
  if (type.isTwoSlots()) slots.emplace_back(Type::SecondHalf);
}

TypeFrame MethodVerifier::initialFrame() {
  TypeFrame frame{.thisIsUninitialized = method_.name == "<init>" && types_.current != types_.object};
  if (!method_.isStatic()) append(frame.locals, frame.thisIsUninitialized ? Type::UninitializedThis : types_.current);
  forEachParameter(method_.descriptor, [&](std::string_view type) { append(frame.locals, types_.ofDescriptor(type)); });
  return frame;
}

void MethodVerifier::failOperand(std::string_view message, Type found, std::string_view expected) {
  fail(message, concat("Type ", types_.describe(found), " (current frame, stack[", frame_.stack.size(),
                       "]) is not assignable to ", expected));
}

void MethodVerifier::push(Type type) {
  append(frame_.stack, type);
  if (frame_.stack.size() > code_.maxStack) fail("Operand stack overflow", "Exceeded max stack size.");
}

Type MethodVerifier::popSlot() {
  if (frame_.stack.empty()) {
    fail("Operand stack underflow", "Attempt to pop empty stack.");
    return Type::Top;
  }
  Type type = frame_.stack.back();
  frame_.stack.pop_back();
  return type;
}

Type MethodVerifier::pop(Type expected) {
  Type found = popSlot();
  if (expected.isTwoSlots() && found == Type::SecondHalf) found = popSlot();
  if (!failed() && !types_.isAssignable(found, expected))
    failOperand("Bad type on operand stack", found, types_.describe(expected));
  return found;
}

/// The object may be uninitialised.
Type MethodVerifier::popReference() {
  Type found = popSlot();
  if (!found.isReference()) failOperand("Bad type on operand stack", found, "reference type");
  return found;
}

void MethodVerifier::execute() {
  const OpcodeInfo& info = instruction_.info();
  Opcode opcode = instruction_.generalOpcode();
  if (info.is(OpcodeInfo::kLoadsLocal)) return loadLocal();
  if (info.is(OpcodeInfo::kStoresLocal)) return storeLocal();
  if (info.is(OpcodeInfo::kInvokes)) return invoke();
  if (info.is(OpcodeInfo::kShuffles)) return shuffleStack();
  if (info.is(OpcodeInfo::kReturns)) return leaveMethod();
  if (opcode >= getstatic && opcode <= putfield) return accessField();
  if ((opcode >= iaload && opcode <= saload) || (opcode >= iastore && opcode <= sastore)) return accessArray();

  auto operand = [&] { return types_.ofClassConstant(instruction_.index); };
  switch (opcode) {
  case aconst_null: return push(Type::Null);
  case ldc: return push(typeOfConstant());
  case jsr: return push({Type::ReturnAddress, instruction_.target});
  case new_: return push({Type::Uninitialized, instruction_.bci});
  case newarray: {
    constexpr std::string_view kArrays = "[Z[C[F[D[B[S[I[J";
    pop(Type::Int);
    return push(types_.named(kArrays.substr(kArrays.find(static_cast<char>(instruction_.arrayElementType())) - 1, 2)));
  }
  case anewarray: pop(Type::Int); return push(types_.arrayOf(operand()));
  case multianewarray:
    for (int dimension = 0; dimension < instruction_.value; dimension++) pop(Type::Int);
    return push(operand());
  case arraylength:
    if (Type array = popReference(); array != Type::Null && !types_.isArray(array))
      failOperand("Bad type on operand stack in arraylength", array, "array type");
    return push(Type::Int);
  case athrow: pop(types_.throwable); return;
  case checkcast: pop(types_.object); return push(operand());
  case instanceof: pop(types_.object); return push(Type::Int);
  default: return applyTableEffect();
  }
}

void MethodVerifier::applyTableEffect() {
  const OpcodeInfo& info = instruction_.info();
  bool mayBeUninitialized = !infers_ || instruction_.opcode == ifnull || instruction_.opcode == ifnonnull;
  for (size_t index = info.pops.size(); index-- > 0;) {
    if (info.pops[index] != 'A')
      pop(primitive(info.pops[index]));
    else if (mayBeUninitialized)
      popReference();
    else
      pop(types_.object);
  }
  for (char letter : info.pushes) push(primitive(letter));
}

void MethodVerifier::shuffleStack() {
  const OpcodeInfo& info = instruction_.info();
  std::vector<Type>& stack = frame_.stack;
  if (stack.size() < info.pops.size()) return fail("Operand stack underflow", "Attempt to pop empty stack.");
  std::span<Type> moved = std::span(stack).last(info.pops.size());
  // The instruction divides the stack below the deepest slot that it pops, and below the first that it pushes. Neither
  // place may lie between the halves of a long or double.
  bool splitsValue =
      moved[0] == Type::SecondHalf || (!info.pushes.empty() && moved[info.pushes[0] - 'a'] == Type::SecondHalf);
  if (splitsValue || std::ranges::find(moved, Type::Top) != moved.end()) return fail("Bad type on operand stack");
  shuffle(info, stack);
  if (stack.size() > code_.maxStack) fail("Operand stack overflow", "Exceeded max stack size.");
}

void MethodVerifier::loadLocal() {
  std::string_view pushes = instruction_.info().pushes;
  unsigned index = instruction_.index;
  Type found = frame_.locals[index], expected = pushes.empty() ? Type::Int : primitive(pushes[0]);
  if (instruction_.opcode == ret) expected = {Type::ReturnAddress, found.data};
  bool fits = pushes == "A" ? found.isReference() : found == expected;
  if (!fits || (found.isTwoSlots() && frame_.locals[index + 1] != Type::SecondHalf))
    fail("Bad local variable type",
         concat("Type ", types_.describe(found), " (current frame, locals[", index, "]) is not assignable to ",
                pushes == "A" ? "reference type" : types_.describe(expected)));
  if (!pushes.empty()) push(found);
}

void MethodVerifier::storeLocal() {
  char letter = instruction_.info().pops[0];
  bool isAddress = !frame_.stack.empty() && frame_.stack.back().kind == Type::ReturnAddress;
  Type value = letter != 'A' ? pop(primitive(letter)) : isAddress ? popSlot() : popReference();
  if (failed()) return;
  std::vector<Type>& locals = frame_.locals;
  unsigned first = instruction_.index, last = first + value.isTwoSlots();
  if (first > 0 && locals[first - 1].isTwoSlots()) locals[first - 1] = Type::Top;
  if (last + 1 < locals.size() && locals[last + 1] == Type::SecondHalf) locals[last + 1] = Type::Top;
  locals[last] = Type::SecondHalf;
  locals[first] = value;
}

void MethodVerifier::accessArray() {
  const OpcodeInfo& info = instruction_.info();
  bool stores = info.pushes.empty();
  char value = stores ? info.pops.back() : info.pushes[0];
  if (stores) pop(value == 'A' ? types_.object : primitive(value));
  pop(Type::Int);
  Type array = popReference();

  char element = value == 'I' ? info.mnemonic[0] - 'a' + 'A' : value;
  std::string_view name = types_.nameOf(array);
  bool fits = value == 'A' ? types_.isReferenceArray(array)
                           : types_.isArray(array) && (name[1] == element || (element == 'B' && name[1] == 'Z'));
  if (!fits && array != Type::Null)
    return failOperand(concat("Bad type on operand stack in ", info.mnemonic), array, "that kind of array");
  if (!stores) push(value != 'A' ? primitive(value) : array == Type::Null ? array : types_.componentOf(array));
}

Type MethodVerifier::typeOfConstant() {
  switch (pool_.tag(instruction_.index)) {
  case ConstantTag::Integer: return Type::Int;
  case ConstantTag::Float: return Type::Float;
  case ConstantTag::Long: return Type::Long;
  case ConstantTag::Double: return Type::Double;
  case ConstantTag::String: return types_.named("java/lang/String");
  case ConstantTag::Class: return types_.named("java/lang/Class");
  case ConstantTag::MethodHandle: return types_.named("java/lang/invoke/MethodHandle");
  case ConstantTag::MethodType: return types_.named("java/lang/invoke/MethodType");
  default: return types_.ofDescriptor(pool_.member(instruction_.index).descriptor);
  }
}

void MethodVerifier::accessField() {
  NameAndType field = pool_.member(instruction_.index);
  Type type = types_.ofDescriptor(field.descriptor), holder = memberHolder();
  switch (instruction_.opcode) {
  case getstatic: return push(type);
  case putstatic: pop(type); return;
  case getfield: checkProtected(holder, field, pop(holder)); return push(type);
  default: break;
  }
  pop(type);
  Type receiver = popSlot();
  // A constructor may set its own class's fields before it calls another.
  if (receiver == Type::UninitializedThis && holder == types_.current &&
      types_.oracle.declaredAccess(types_.oracle.current(), field))
    return;
  if (!failed() && !types_.isAssignable(receiver, holder))
    failOperand("Bad type on operand stack in putfield", receiver, types_.describe(holder));
  checkProtected(holder, field, receiver);
}

/// JVMS §4.10.1.8.
void MethodVerifier::checkProtected(Type holder, NameAndType member, Type receiver) {
  if (failed() || receiver == types_.current || !types_.isProtectedElsewhere(holder, member)) return;
  if (holder == types_.object && types_.isArray(receiver) && member.name == "clone") return;
  if (types_.isAssignable(receiver, types_.current, true)) return;
  failOperand(member.name == "<init>" ? "Bad access to protected <init> method"
                                      : concat("Bad access to protected data in ", instruction_.info().mnemonic),
              receiver, types_.describe(types_.current));
}

void MethodVerifier::invoke() {
  NameAndType callee = pool_.member(instruction_.index);
  arguments_.clear();
  std::string_view result = forEachParameter(
      callee.descriptor, [&](std::string_view type) { arguments_.push_back(types_.ofDescriptor(type)); });
  for (size_t index = arguments_.size(); index-- > 0;) pop(arguments_[index]);

  if (callsConstructor())
    invokeConstructor(memberHolder(), callee);
  else if (instruction_.opcode == invokespecial)
    pop(types_.current);
  else if (instruction_.opcode == invokevirtual)
    checkProtected(memberHolder(), callee, pop(memberHolder()));
  else if (instruction_.opcode == invokeinterface)
    pop(memberHolder());
  if (result != "V") push(types_.ofDescriptor(result));
}

void MethodVerifier::invokeConstructor(Type holder, NameAndType constructor) {
  Type receiver = popReference(), made = holder;
  if (receiver == Type::UninitializedThis) {
    if (holder != types_.current && holder != types_.superclass) return fail("Bad <init> method call");
    made = types_.current;
    frame_.thisIsUninitialized = false;
  } else if (receiver.kind == Type::Uninitialized) {
    unsigned created = decode(code_, receiver.data).index;
    if (pool_.tag(created) != ConstantTag::Class || types_.ofClassConstant(created) != holder)
      return fail("Call to wrong <init> method");
    checkProtected(holder, constructor, holder);
  } else {
    return fail("Bad operand type when invoking <init>");
  }
  std::ranges::replace(frame_.locals, receiver, made);
  std::ranges::replace(frame_.stack, receiver, made);
}

void MethodVerifier::leaveMethod() {
  Type declared = types_.ofDescriptor(returnDescriptor(method_.descriptor));
  if (instruction_.opcode == return_) {
    if (declared != Type::Top) fail("Method expects a return value");
    if (frame_.thisIsUninitialized && method_.name == "<init>")
      fail("Constructor must call super() or this() before return");
    return;
  }
  Type value = instruction_.opcode == areturn ? popReference() : pop(primitive(instruction_.info().pops[0]));
  if (declared == Type::Top) fail("Method does not expect a return value");
  if (!failed() && !types_.isAssignable(value, declared))
    failOperand("Bad return type", value, types_.describe(declared) + " (from method signature)");
}

} // namespace jaot::verify
