#include "runtime/model/Class.h"

#include "frontend/bytecode/Instruction.h"
#include "runtime/model/FinalFields.h"
#include "runtime/model/Loader.h"

#include <algorithm>

namespace jaot {
namespace {

template <class T> T* findMember(std::span<T> members, std::string_view name, std::string_view descriptor) {
  for (T& member : members)
    if (member.name == name && (descriptor.empty() || member.descriptor == descriptor)) return &member;
  return nullptr;
}

/// A store may name the field through a subclass, so only the field's name and descriptor are compared.
void markRewrittenFields(Class* klass) {
  for (const Method& method : klass->methods) {
    if (!method.code().bytecode) continue;
    forEachInstruction(method.code(), [&](const Instruction& instruction) {
      bool isLateStore = instruction.opcode == Opcode::putstatic
                             ? !method.isClassInitializer
                             : instruction.opcode == Opcode::putfield && !method.isConstructor;
      if (!isLateStore) return;
      NameAndType member = method.pool().member(instruction.index);
      Field* field = klass->findField(member.name, member.descriptor);
      if (field && field->is(kAccFinal)) field->isRewritten = true;
    });
  }
}

} // namespace

bool staysFinal(const Field& field) {
  if (!field.is(kAccFinal)) return false;
  if (Class* holder = field.holder;
      holder->majorVersion < kFirstVersionWithStrictFinals && !holder->knowsRewrittenFields) {
    markRewrittenFields(holder);
    holder->knowsRewrittenFields = true;
  }
  return !field.isRewritten;
}

bool Field::isTrustedFinal() const {
  if (!is(kAccFinal)) return false;
  return (isStatic() ? holder->isInitialized()
                     : holder->isHidden || holder->isRecord() || holder->library.hasTrustedFinals) &&
         staysFinal(*this);
}

bool Class::isRecord() const {
  return is(kAccFinal) && super && super->name == "java/lang/Record" && findAttribute("Record");
}

Class* Class::elementClass() {
  Class* element = this;
  while (element->isArray()) element = element->component;
  return element;
}

bool Class::isSubtypeOfDeep(const Class* other) const {
  if (other->kind == ClassKind::ObjectArray)
    return kind == ClassKind::ObjectArray && component->isSubtypeOf(other->component);
  const Class* ancestor = this;
  while (ancestor->depth > other->depth) ancestor = ancestor->super;
  return ancestor == other;
}

std::span<Field> Class::declaredFields() const {
  return {fields.begin(), std::ranges::find_if(fields, [](const Field& field) { return field.isInjected; })};
}

Field* Class::findField(std::string_view name, std::string_view descriptor) const {
  return findMember(fields, name, descriptor);
}

Method* Class::findMethod(std::string_view name, std::string_view descriptor) const {
  return findMember(methods, name, descriptor);
}

std::string Class::externalName() const {
  std::string text = dottedName(name);
  if (const_cast<Class*>(this)->elementClass()->isHidden) text[text.rfind('+')] = '/';
  return text;
}

std::string Class::stableName() const {
  constexpr std::string_view kLambda = "$$Lambda$";
  std::string_view text = name.substr(0, name.find("+0x"));
  if (size_t lambda = text.find(kLambda); isHidden && lambda != text.npos)
    text = text.substr(0, lambda + kLambda.size() - 1);
  return dottedName(text);
}

std::string Class::descriptor() const {
  if (isPrimitive()) return {static_cast<char>(elementType)};
  return isArray() ? std::string(name) : concat('L', name, ';');
}

bool extendsBootClass(Class* klass, std::string_view name) {
  for (; klass; klass = klass->super)
    if (klass->name == name && klass->loader->isBoot()) return true;
  return false;
}

} // namespace jaot
