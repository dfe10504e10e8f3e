#include "runtime/tools/agents/Comparison.h"

#include "frontend/bytecode/Instruction.h"
#include "runtime/linking/ClassRelations.h"
#include "runtime/linking/Linkage.h"

#include <algorithm>
#include <ranges>

namespace jaot::jvmti {
namespace {

/// The classes or record components that an attribute names, in no particular order. Nothing if it is absent.
std::optional<std::vector<std::string>> namesIn(const ConstantPool& pool, Attributes attributes,
                                                std::string_view name) {
  std::optional<Bytes> contents = attributes.find(pool, name);
  if (!contents) return std::nullopt;
  std::vector<std::string> names;
  if (name == "Record")
    for (const MemberInfo& component : parseRecordComponents(pool, *contents)) {
      std::optional<Bytes> generic = component.attributes.find(pool, "Signature");
      names.push_back(concat(names.size(), ' ', component.name, ' ', component.descriptor, ' ',
                             generic ? pool.utf8(readBig16(generic->data())) : ""));
    }
  else if (name == "NestHost")
    names.emplace_back(pool.text(readBig16(contents->data())));
  else
    for (uint16_t index : indexList(contents)) names.emplace_back(pool.text(index));
  std::ranges::sort(names);
  return names;
}

class ConstantComparison {
public:
  ConstantComparison(const RuntimePool& first, const RuntimePool& second) : first_(first), second_(second) {}

  bool areEqual(unsigned one, unsigned other) {
    using enum ConstantTag;
    const ConstantPool &left = first_.pool, &right = second_.pool;
    ConstantTag tag = left.tag(one);
    if (tag != right.tag(other)) return false;
    switch (tag) {
    case Invalid: return true;
    case Class:
    case String:
    case MethodType: return areEqual(left.first(one), right.first(other));
    case Fieldref:
    case Methodref:
    case InterfaceMethodref:
    case NameAndType:
      return areEqual(left.first(one), right.first(other)) && areEqual(left.second(one), right.second(other));
    case MethodHandle:
      return left.handleKind(one) == right.handleKind(other) &&
             areEqual(left.handleMember(one), right.handleMember(other));
    case Dynamic:
    case InvokeDynamic:
      return dynamicsLeft_-- > 0 && areEqual(left.second(one), right.second(other)) &&
             std::ranges::equal(bootstrapSpecifier(&first_, one), bootstrapSpecifier(&second_, other),
                                [&](unsigned part, unsigned counterpart) { return areEqual(part, counterpart); });
    default: return std::ranges::equal(left.entry(one), right.entry(other));
    }
  }

private:
  const RuntimePool &first_, &second_;
  /// A dynamic constant may be its own argument. Taking two for different is always safe.
  int dynamicsLeft_ = 100;
};

} // namespace

const MethodInfo* counterpartOf(const Method& method, const ClassFile& file) {
  auto isSame = [&](const MethodInfo& each) {
    return each.name == method.name && each.descriptor == method.descriptor;
  };
  // Most tools keep the order.
  if (size_t index = &method - method.holder->methods.data();
      index < file.methods.size() && isSame(file.methods[index]))
    return &file.methods[index];
  auto found = std::ranges::find_if(file.methods, isSame);
  return found == file.methods.end() ? nullptr : &*found;
}

jvmtiError compareStructure(const Class* klass, const ClassFile& file) {
  ConstantPool pool = file.pool();
  auto isNamed = [&](const Class* type, uint16_t index) {
    return type ? index && type->name == pool.text(index) : !index;
  };
  if (file.name() != klass->name) return JVMTI_ERROR_NAMES_DONT_MATCH;
  if (!isNamed(klass->super, file.superClass) || !std::ranges::equal(klass->interfaces, file.interfaces, isNamed))
    return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED;
  if (file.access != klass->access) return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED;
  for (std::string_view name : {"NestHost", "NestMembers", "Record", "PermittedSubclasses"})
    if (namesIn(klass->pool, klass->attributes, name) != namesIn(pool, file.attributes, name))
      return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED;
  auto isSameField = [](const Field& field, const MemberInfo& other) {
    return field.name == other.name && field.descriptor == other.descriptor && field.access == other.access;
  };
  if (!std::ranges::equal(klass->declaredFields(), file.fields, isSameField))
    return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED;
  if (file.methods.size() > klass->methods.size()) return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED;
  for (const Method& method : klass->methods) {
    const MethodInfo* other = counterpartOf(method, file);
    if (!other) return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED;
    if (other->access != method.access) return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED;
  }
  return JVMTI_ERROR_NONE;
}

bool haveEquivalentCode(const Method& method, const MethodInfo& other, const ClassFile& file) {
  const Code &old = method.code(), &code = other.code;
  if (old.length != code.length || old.maxLocals != code.maxLocals || old.handlerCount != code.handlerCount)
    return false;
  if (!old.bytecode) return true;
  RuntimePool constants{file.pool(), file.attributes};
  auto areEqual = [&](unsigned one, unsigned counterpart) {
    return ConstantComparison(*method.constants(), constants).areEqual(one, counterpart);
  };
  for (unsigned index = 0; index < old.handlerCount; ++index) {
    ExceptionHandler one = old.handler(index), two = code.handler(index);
    if (one.start != two.start || one.end != two.end || one.handler != two.handler ||
        !areEqual(one.catchType, two.catchType))
      return false;
  }
  bool isSame = true;
  forEachInstruction(old, [&](const Instruction& one) {
    Instruction two = decode(code, one.bci);
    isSame = isSame && one.opcode == two.opcode && one.length == two.length &&
             (one.namesConstant() ? one.value == two.value && areEqual(one.index, two.index)
                                  : std::equal(one.bytes, one.bytes + one.length, two.bytes));
  });
  return isSame;
}

} // namespace jaot::jvmti
