#include "driver/inspect/Disassembly.h"

#include "driver/inspect/FloatingText.h"
#include "driver/setup/Display.h"
#include "runtime/linking/Abridging.h"
#include "runtime/model/Class.h"

#include <bit>

namespace jaot {
namespace {

std::string className(std::string_view name) {
  return displayText(name.starts_with('[') ? sourceTypeName(name) : dottedName(name));
}

std::string memberText(NameAndType member) {
  return displayText(concat(member.name, member.descriptor.starts_with('(') ? "" : ":", member.descriptor));
}

std::string switchText(const Instruction& instruction) {
  std::string text;
  for (unsigned number = 0; number < instruction.caseCount; number++) {
    SwitchCase each = instruction.switchCase(number);
    text += concat(each.key, ": ", each.target, ", ");
  }
  return concat(text, "default: ", instruction.target);
}

} // namespace

bool usesConstant(const Instruction& instruction) {
  using enum OperandFormat;
  OperandFormat format = instruction.info().format;
  return format == PoolByte || format == Pool || format == InvokeInterface || format == InvokeDynamic ||
         format == MultiArray;
}

std::string_view constantTagName(ConstantTag tag) {
  constexpr std::string_view kNames[] = {
      "Invalid",       "Utf8",   "",       "Integer",      "Float",      "Long",
      "Double",        "Class",  "String", "Fieldref",     "Methodref",  "InterfaceMethodref",
      "NameAndType",   "",       "",       "MethodHandle", "MethodType", "Dynamic",
      "InvokeDynamic", "Module", "Package"};
  return kNames[static_cast<unsigned>(tag)];
}

std::string constantText(const ConstantPool& pool, unsigned index) {
  constexpr std::string_view kHandleKinds[] = {"getField",      "getStatic",        "putField",
                                               "putStatic",     "invokeVirtual",    "invokeStatic",
                                               "invokeSpecial", "newInvokeSpecial", "invokeInterface"};
  switch (pool.tag(index)) {
  case ConstantTag::Utf8: return quotedText(pool.utf8(index));
  case ConstantTag::Integer: return concat(static_cast<int32_t>(pool.bits32(index)));
  case ConstantTag::Float: return floatingText(std::bit_cast<float>(pool.bits32(index)));
  case ConstantTag::Long: return concat(static_cast<int64_t>(pool.bits64(index)));
  case ConstantTag::Double: return floatingText(std::bit_cast<double>(pool.bits64(index)));
  case ConstantTag::Class: return className(pool.text(index));
  case ConstantTag::String: return quotedText(pool.text(index));
  case ConstantTag::Fieldref:
  case ConstantTag::Methodref:
  case ConstantTag::InterfaceMethodref:
    return concat(className(pool.memberClass(index)), '.', memberText(pool.member(index)));
  case ConstantTag::NameAndType: return memberText(pool.nameAndType(index));
  case ConstantTag::MethodHandle:
    return concat(kHandleKinds[static_cast<unsigned>(pool.handleKind(index)) - 1], ' ',
                  constantText(pool, pool.handleMember(index)));
  case ConstantTag::MethodType: return displayText(pool.text(index));
  case ConstantTag::Dynamic:
  case ConstantTag::InvokeDynamic: return memberText(pool.member(index));
  default: return "constant";
  }
}

std::string operandText(const Instruction& instruction) {
  using enum OperandFormat;
  switch (instruction.info().format) {
  case Byte:
  case Short: return concat(instruction.value);
  case PoolByte:
  case Pool:
  case InvokeDynamic: return concat('#', instruction.index);
  case Local: return concat(instruction.index);
  case Increment: return concat(instruction.index, ", ", instruction.value);
  case Branch:
  case WideBranch: return concat(instruction.target);
  case TableSwitch:
  case LookupSwitch: return switchText(instruction);
  case InvokeInterface:
  case MultiArray: return concat('#', instruction.index, ", ", instruction.value);
  case ArrayType: return std::string(primitiveName(instruction.arrayElementType()));
  default: return {};
  }
}

std::string operandMeaning(const Method& method, const Instruction& instruction) {
  const ConstantPool& pool = method.pool();
  if (usesConstant(instruction))
    return concat(constantTagName(pool.tag(instruction.index)), ' ', constantText(pool, instruction.index));
  if (!instruction.is(OpcodeInfo::kLoadsLocal | OpcodeInfo::kStoresLocal)) return {};
  // A variable's scope starts after its first store.
  std::string_view name = localNameOf(&method, instruction.index, instruction.bci);
  if (name.empty() && instruction.is(OpcodeInfo::kStoresLocal))
    name = localNameOf(&method, instruction.index, instruction.next());
  return displayText(name);
}

std::string instructionText(const Method& method, const Instruction& instruction) {
  std::string operands = operandText(instruction), meaning = operandMeaning(method, instruction);
  return concat(instruction.info().mnemonic, operands.empty() ? "" : " ", operands, meaning.empty() ? "" : " // ",
                meaning);
}

std::vector<std::string> methodFlagNames(uint16_t access) {
  constexpr std::pair<uint16_t, std::string_view> kFlags[] = {{kAccPublic, "public"},
                                                              {kAccPrivate, "private"},
                                                              {kAccProtected, "protected"},
                                                              {kAccAbstract, "abstract"},
                                                              {kAccStatic, "static"},
                                                              {kAccFinal, "final"},
                                                              {kAccSynchronized, "synchronized"},
                                                              {kAccNative, "native"},
                                                              {kAccStrict, "strictfp"},
                                                              {kAccBridge, "bridge"},
                                                              {kAccVarargs, "varargs"},
                                                              {kAccSynthetic, "synthetic"}};
  std::vector<std::string> names;
  for (auto [flag, name] : kFlags)
    if (access & flag) names.emplace_back(name);
  return names;
}

} // namespace jaot
