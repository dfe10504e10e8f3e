// The constant pool (JVMS §4.4), in three passes: where entries are, what they point to, and what their text says.
#include "frontend/classfile/ClassParser.h"

namespace jaot {

using enum ConstantTag;

Checked<> ClassParser::parsePool() {
  unsigned size = in_.u2();
  if (size == 0) return malformed("Illegal constant pool size ", size);
  file_.poolOffsets.resize(size);
  for (unsigned index = 1; index < size; index++) {
    file_.poolOffsets[index] = in_.position() - file_.bytes;
    uint8_t tag = in_.u1();
    switch (ConstantTag{tag}) {
    case Utf8: {
      size_t length = in_.u2();
      Bytes text(in_.position(), std::min(length, in_.remaining()));
      if (!in_.skip(length) || (strict_ && !isLegalUtf8(text)))
        return malformed("Illegal UTF8 string in constant pool");
      break;
    }
    case Class:
    case String: in_.skip(2); break;
    case Integer:
    case Float:
    case Fieldref:
    case Methodref:
    case InterfaceMethodref:
    case NameAndType: in_.skip(4); break;
    case Long:
    case Double:
      if (index + 1 == size) return malformed("Invalid constant pool entry ", index);
      in_.skip(8);
      index++;
      break;
    case MethodHandle:
    case MethodType:
    case Dynamic:
    case InvokeDynamic:
      if (!since(ConstantTag{tag} == Dynamic ? 11 : 7))
        return malformed("Class file version does not support constant tag ", tag);
      in_.skip(ConstantTag{tag} == MethodType ? 2 : ConstantTag{tag} == MethodHandle ? 3 : 4);
      break;
    case Module:
    case Package:
      if (!since(9)) return malformed("Unknown constant tag ", tag);
      if (!moduleTag_) moduleTag_ = tag;
      in_.skip(2);
      break;
    default: return malformed("Unknown constant tag ", tag);
    }
  }
  if (in_.truncated()) return error({});
  pool_ = file_.pool();
  if (moduleTag_) return {};
  for (unsigned index = 1; index < size; index++)
    if (!has(index, Utf8)) TRY(checkEntryOperands(index));
  for (unsigned index = 1; strict_ && index < size; index++)
    if (!has(index, Utf8)) TRY(checkEntryText(index));
  return {};
}

Checked<> ClassParser::checkEntryOperands(unsigned index) {
  ConstantTag first = Invalid, second = Invalid;
  switch (pool_.tag(index)) {
  case Class:
  case String:
  case MethodType: first = Utf8; break;
  case Fieldref:
  case Methodref:
  case InterfaceMethodref:
    first = Class;
    second = NameAndType;
    break;
  case NameAndType: first = second = Utf8; break;
  case Dynamic:
  case InvokeDynamic:
    bootstrapsNeeded_ = std::max(bootstrapsNeeded_, pool_.first(index) + 1u);
    second = NameAndType;
    break;
  case MethodHandle: return checkHandleOperand(index);
  default: break;
  }
  if (first != Invalid && !has(pool_.first(index), first))
    return malformed("Invalid constant pool index ", pool_.first(index));
  if (second != Invalid && !has(pool_.second(index), second))
    return malformed("Invalid constant pool index ", pool_.second(index));
  return {};
}

Checked<> ClassParser::checkHandleOperand(unsigned index) {
  unsigned member = pool_.handleMember(index);
  if (member == 0 || member >= pool_.size()) return malformed("Invalid constant pool index ", member);
  auto require = [&](bool holds, Text what) -> Checked<> {
    if (holds) return {};
    return error(concat("Invalid constant pool index ", member, " in class file ", name_, " (not ", what, ')'));
  };
  switch (pool_.handleKind(index)) {
  case ReferenceKind::GetField:
  case ReferenceKind::GetStatic:
  case ReferenceKind::PutField:
  case ReferenceKind::PutStatic: return require(has(member, Fieldref), "a field");
  case ReferenceKind::InvokeVirtual:
  case ReferenceKind::NewInvokeSpecial: return require(has(member, Methodref), "a method");
  case ReferenceKind::InvokeStatic:
  case ReferenceKind::InvokeSpecial:
    return require(has(member, Methodref) || (since(8) && has(member, InterfaceMethodref)), "a method");
  case ReferenceKind::InvokeInterface: return require(has(member, InterfaceMethodref), "an interface method");
  }
  return malformed("Bad method handle kind at constant pool index ", index);
}

Checked<> ClassParser::checkEntryText(unsigned index) {
  ConstantTag tag = pool_.tag(index);
  switch (tag) {
  case Class: return checkClassName(pool_.text(index));
  case MethodType: return checkMethodDescriptor("type", pool_.text(index));
  case NameAndType: {
    for (unsigned part : {pool_.second(index), pool_.first(index)})
      if (pool_.utf8(part).empty())
        return error(concat("Illegal zero length constant pool entry at ", part, " in class ", name_));
    auto [name, descriptor] = pool_.nameAndType(index);
    bool isMethod = descriptor.starts_with('(');
    TRY(isMethod ? checkMethodName(name) : checkFieldName(name));
    return isMethod ? checkMethodDescriptor(name, descriptor) : checkFieldDescriptor(name, descriptor);
  }
  case Fieldref:
  case Dynamic: {
    auto [name, descriptor] = pool_.member(index);
    if (descriptor.empty() || descriptor.starts_with('('))
      return illegalDescriptor(tag == Dynamic ? "CONSTANT_Dynamic" : "Field", name, descriptor);
    return {};
  }
  case Methodref:
  case InterfaceMethodref:
  case InvokeDynamic: {
    auto [name, descriptor] = pool_.member(index);
    if (!descriptor.starts_with('(')) return illegalDescriptor("Method", name, descriptor);
    if (tag == Methodref && name.starts_with('<') && name != "<init>")
      return malformed("Bad method name at constant pool index ", pool_.first(pool_.second(index)));
    return {};
  }
  case MethodHandle: {
    ReferenceKind kind = pool_.handleKind(index);
    if (kind < ReferenceKind::InvokeVirtual || kind == ReferenceKind::InvokeInterface) return {};
    unsigned name = pool_.first(pool_.second(pool_.handleMember(index)));
    bool constructs = kind == ReferenceKind::NewInvokeSpecial;
    if (constructs != (pool_.utf8(name) == "<init>"))
      return malformed("Bad ", constructs ? "constructor" : "method", " name at constant pool index ", name);
    return {};
  }
  default: return {};
  }
}

} // namespace jaot
