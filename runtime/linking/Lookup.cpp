#include "runtime/linking/Lookup.h"

#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/MemberName.h"
#include "runtime/linking/Access.h"
#include "runtime/linking/LoaderConstraints.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Modules.h"
#include "runtime/linking/Speculative.h"

#include <algorithm>

namespace jaot {
namespace {

Thrown incompatible(std::string_view message) { return failLinkage("IncompatibleClassChangeError", message); }

std::string quoted(Class* holder, NameAndType member) {
  return concat('\'', externalMethodName(holder->externalName(), member.name, member.descriptor), '\'');
}

std::string describeMissingField(Class* holder, NameAndType member) {
  if (!jdk::traits().namesTypeOfMissingField) return std::string(member.name);
  return concat("Class ", holder->externalName(), " does not have member field '", sourceTypeName(member.descriptor),
                ' ', member.name, '\'');
}

const char* accessWord(const MemberInfo& member) {
  return member.is(kAccProtected) ? "protected " : member.is(kAccPrivate) ? "private " : "";
}

/// Selection for invokespecial (JVMS §6.5), which starts again at the direct superclass for a call to a superclass.
Result<Method*> selectSpecial(Class* from, Class* referenced, Method* resolved) {
  bool isSuperCall = from && !resolved->isConstructor && !referenced->isInterface() && referenced != from &&
                     from->isSubtypeOf(referenced);
  Class* start = isSuperCall ? from->super.get() : referenced;
  Method* selected = start == referenced ? resolved : lookupMethod(start, resolved->name, resolved->descriptor);
  if (selected->isStatic())
    return incompatible(concat("Expecting non-static method '", selected->externalName(), '\''));
  if (selected->holder->isInterface() && selected->holder != start) {
    std::vector<Method*> candidates = maximallySpecificMethods(start, selected->name, selected->descriptor);
    if (std::ranges::count_if(candidates, [](Method* method) { return !method->is(kAccAbstract); }) > 1)
      return resolvingSpeculatively ? Thrown{} : throwFailedSelection(selected, start);
  }
  if (selected->is(kAccAbstract))
    return failLinkage("AbstractMethodError", concat('\'', selected->externalName(), '\''));
  return selected;
}

} // namespace

std::vector<Class*> allInterfaces(const Class* klass) {
  std::vector<Class*> interfaces;
  for (const InterfaceEntry& entry : std::span(klass->interfaceTable.get(), klass->interfaceMask + 1))
    if (entry.interface) interfaces.push_back(entry.interface);
  std::ranges::sort(interfaces, {}, &Class::interfaceId);
  return interfaces;
}

std::vector<Method*> maximallySpecificMethods(Class* klass, std::string_view name, std::string_view descriptor) {
  std::vector<Method*> declared, specific;
  for (Class* interface : allInterfaces(klass))
    if (Method* method = interface->findMethod(name, descriptor); method && !method->is(kAccPrivate | kAccStatic))
      declared.push_back(method);
  for (Method* method : declared) {
    auto overrides = [&](Method* other) { return other != method && other->holder->isSubtypeOf(method->holder); };
    if (std::ranges::none_of(declared, overrides)) specific.push_back(method);
  }
  return specific;
}

Method* findPolymorphicMethod(Class* klass, std::string_view name) {
  if (!klass->library.hasPolymorphicMethods) return nullptr;
  Method* method = klass->findMethod(name);
  return method && method->is(kAccNative) && method->is(kAccVarargs) ? method : nullptr;
}

bool namesPolymorphicMethod(const ConstantPool& pool, unsigned index) {
  static constinit KnownClass varHandle{"java/lang/invoke/VarHandle"};
  for (KnownClass* holder : {&known::methodHandle, &varHandle})
    if (pool.memberClass(index) == (*holder)->name) return findPolymorphicMethod(*holder, pool.member(index).name);
  return false;
}

Field* lookupField(Class* klass, std::string_view name, std::string_view descriptor) {
  auto declaredIn = [&](const Class* holder) {
    Field* field = holder->findField(name, descriptor);
    return field && !field->isInjected ? field : nullptr;
  };
  if (Field* field = declaredIn(klass)) return field;
  // Finding the interfaces that declare it first lets the search go without backtracking or recursion.
  std::vector<Class*> declarers = allInterfaces(klass);
  std::erase_if(declarers, [&](const Class* interface) { return !declaredIn(interface); });
  auto leadsToField = [&](const Class* interface) {
    return std::ranges::any_of(declarers, [&](const Class* declarer) { return interface->isSubtypeOf(declarer); });
  };
  while (true) {
    auto interface = std::ranges::find_if(klass->interfaces, leadsToField);
    klass = interface != klass->interfaces.end() ? *interface : klass->super;
    if (!klass) return nullptr;
    if (Field* field = declaredIn(klass)) return field;
  }
}

Method* lookupMethod(Class* klass, std::string_view name, std::string_view descriptor) {
  for (Class* holder = klass; holder; holder = holder->super) {
    Method* method = holder->findMethod(name, descriptor);
    // An interface sees only the public instance methods of Object.
    if (method && (holder == klass || !klass->isInterface() || (method->is(kAccPublic) && !method->isStatic())))
      return method;
  }
  std::vector<Method*> candidates = maximallySpecificMethods(klass, name, descriptor);
  auto concrete = std::ranges::find_if(candidates, [](Method* method) { return !method->is(kAccAbstract); });
  if (concrete != candidates.end()) return *concrete;
  return candidates.empty() ? nullptr : candidates.front();
}

Result<Field*> linkField(Class* from, Class* referenced, NameAndType member, bool isStatic) {
  Field* field = lookupField(referenced, member.name, member.descriptor);
  if (!field) return failLinkage("NoSuchFieldError", describeMissingField(referenced, member));
  if (from && !TRY(canAccessMember(from, referenced, field->holder, field->access)))
    return failLinkage("IllegalAccessError", concat("class ", from->externalName(), " tried to access ",
                                                    accessWord(*field), "field ", field->holder->externalName(), '.',
                                                    field->name, " (", describeLocations(from, field->holder), ')'));
  if (field->isStatic() != isStatic)
    return incompatible(concat("Expected ", isStatic ? "static" : "non-static", " field ", referenced->externalName(),
                               '.', field->name));
  if (from) TRY(constrainReference(from, field->holder, *field));
  return field;
}

Result<Method*> linkMethod(Class* from, Class* referenced, NameAndType member, Use use) {
  Method* method = findPolymorphicMethod(referenced, member.name);
  if (!method) method = lookupMethod(referenced, member.name, member.descriptor);
  if (!method || (method->isConstructor && method->holder != referenced))
    return failLinkage("NoSuchMethodError", quoted(referenced, member));
  // An array's clone is public, although it is Object's method.
  uint16_t access = referenced->isArray() && method->name == "clone" ? kAccPublic : method->access;
  if (from && !TRY(canAccessMember(from, referenced, method->holder, access)))
    return failLinkage("IllegalAccessError",
                       concat("class ", from->externalName(), " tried to access ",
                              method->is(kAccAbstract) ? "abstract " : "", accessWord(*method), "method '",
                              method->externalName(), "' (", describeLocations(from, method->holder), ')'));
  if (method->isStatic() != (use == Use::InvokeStatic)) {
    const char* expectation = use == Use::InvokeStatic    ? "Expected static method "
                              : use == Use::InvokeVirtual ? "Expecting non-static method "
                                                          : "Expected instance not static method ";
    return incompatible(
        concat(expectation, quoted(use == Use::InvokeStatic ? method->holder.get() : referenced, member)));
  }
  if (from) TRY(constrainReference(from, method->holder, *method));
  return method;
}

Result<CallTarget> targetOf(Class* from, Class* referenced, Method* resolved, Use use) {
  CallTarget target{.method = resolved};
  if (use == Use::InvokeStatic) return target;
  if (use == Use::InvokeSpecial) {
    target.method = TRY(selectSpecial(from, referenced, resolved));
    // The verifier cannot tell whether a receiver implements an interface.
    if (from && from->isInterface() && !resolved->isConstructor) target.requiredInterface = from;
    return target;
  }
  if (use == Use::InvokeInterface) target.requiredInterface = referenced;
  if (resolved->tableIndex >= 0 && !resolved->is(kAccFinal) && !resolved->holder->is(kAccFinal))
    target.dispatch = resolved->holder->isInterface() ? CallTarget::Dispatch::Interface : CallTarget::Dispatch::Virtual;
  return target;
}

Thrown throwFailedSelection(Method* selected, Class* receiver) {
  if (selected->kind == MethodKind::Inaccessible)
    return failLinkage("IllegalAccessError", concat('\'', selected->externalName(), '\''));
  if (selected->kind == MethodKind::Abstract) {
    Class* holder = selected->holder;
    return failLinkage("AbstractMethodError",
                       concat("Receiver class ", receiver->externalName(),
                              " does not define or inherit an implementation of the resolved method 'abstract ",
                              externalMethodName("", selected->name, selected->descriptor), "' of ", kindWord(holder),
                              ' ', holder->externalName(), '.'));
  }
  std::string message = "Conflicting default methods:";
  for (Method* method : maximallySpecificMethods(receiver, selected->name, selected->descriptor))
    if (!method->is(kAccAbstract)) message += concat(' ', method->holder->name, '.', method->name);
  return incompatible(message);
}

Thrown throwNotImplemented(Class* receiver, Class* interface) {
  return incompatible(concat("Class ", receiver->externalName(), " does not implement the requested interface ",
                             interface->externalName()));
}

} // namespace jaot
