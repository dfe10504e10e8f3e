#include "frontend/verify/TypeSystem.h"

namespace jaot::verify {

TypeSystem::TypeSystem(const VerifiedClass& klass, TypeOracle& oracle)
    : klass(klass), oracle(oracle), constants_(klass.pool.size()) {
  object = named("java/lang/Object");
  throwable = named("java/lang/Throwable");
  current = named(klass.name);
  names_[current.data].loaded = oracle.current();
  if (TypeOracle::Handle parent = oracle.superclassOf(oracle.current())) superclass = named(oracle.nameOf(parent));
}

Type TypeSystem::named(std::string_view name) {
  auto [entry, isNew] = numbers_.try_emplace(name, names_.size());
  if (isNew) names_.push_back({name});
  return {Type::Named, entry->second};
}

Type TypeSystem::ofClassConstant(unsigned index) {
  if (constants_[index] == Type::Top) constants_[index] = named(klass.pool.text(index));
  return constants_[index];
}

Type TypeSystem::ofDescriptor(std::string_view descriptor) {
  switch (descriptor[0]) {
  case '[': return named(descriptor);
  case 'L': return named(descriptor.substr(1, descriptor.size() - 2));
  case 'J': return Type::Long;
  case 'F': return Type::Float;
  case 'D': return Type::Double;
  case 'V': return Type::Top;
  default: return Type::Int;
  }
}

Type TypeSystem::arrayOf(Type component) {
  std::string name = isArray(component) ? concat('[', nameOf(component)) : concat("[L", nameOf(component), ';');
  return named(numbers_.contains(name) ? name : madeNames_.emplace_back(name));
}

std::string TypeSystem::describe(Type type) const {
  constexpr std::string_view kNames[] = {"top",           "integer",  "float",         "long",
                                         "double",        "2nd half", "returnAddress", "uninitializedThis",
                                         "uninitialized", "null"};
  if (type.kind == Type::Named) return concat('\'', nameOf(type), '\'');
  if (type.kind == Type::Uninitialized) return concat("uninitialized ", unsigned{type.data});
  return std::string(kNames[type.kind]);
}

TypeOracle::Handle TypeSystem::load(Type type) {
  TypeOracle::Handle& loaded = names_[type.data].loaded;
  if (!loaded && !loadFailed_) loaded = oracle.load(nameOf(type));
  loadFailed_ |= !loaded;
  return loaded;
}

bool TypeSystem::isSubclass(TypeOracle::Handle sub, TypeOracle::Handle super) {
  while (sub && sub != super) sub = oracle.superclassOf(sub);
  return sub != nullptr;
}

bool TypeSystem::isAssignable(Type from, Type to, bool forProtectedAccess) {
  if (from == to || to == Type::Top) return true;
  if (to.kind != Type::Named || !from.isInitializedReference()) return false;
  if (from == Type::Null || to == object || exactSubtypeTest) return true;
  if (isArray(to))
    return isReferenceArray(to) && isReferenceArray(from) &&
           isAssignable(componentOf(from), componentOf(to), forProtectedAccess);
  TypeOracle::Handle target = load(to);
  if (!target) return false;
  if (oracle.isInterface(target) && !(forProtectedAccess && from == object))
    return !isArray(from) || (primitiveArraysFitInterfaces && !isReferenceArray(from)) ||
           nameOf(to) == "java/lang/Cloneable" || nameOf(to) == "java/io/Serializable";
  return !isArray(from) && isSubclass(load(from), target);
}

Type TypeSystem::merge(Type a, Type b) {
  if (a == b) return a;
  if (!a.isInitializedReference() || !b.isInitializedReference()) return Type::Top;
  if (a == Type::Null || b == object) return b;
  if (b == Type::Null || a == object) return a;
  if (isReferenceArray(a) && isReferenceArray(b)) return arrayOf(merge(componentOf(a), componentOf(b)));
  if (isArray(a) || isArray(b)) return object;
  if (exactSubtypeTest) return mergeExactly(a, b, *exactSubtypeTest);
  TypeOracle::Handle first = load(a);
  if (!first || oracle.isInterface(first)) return a;
  TypeOracle::Handle second = load(b);
  if (!second || oracle.isInterface(second)) return b;
  return commonSuperclass(a, first, second);
}

Type TypeSystem::mergeExactly(Type a, Type b, SubtypeTest isSubtype) {
  TypeOracle::Handle first = oracle.load(nameOf(a)), second = oracle.load(nameOf(b));
  if (!first || !second) return object;
  if (isSubtype(second, first)) return a;
  if (isSubtype(first, second)) return b;
  return commonSuperclass(a, first, second);
}

Type TypeSystem::commonSuperclass(Type a, TypeOracle::Handle first, TypeOracle::Handle second) {
  for (TypeOracle::Handle common = first; common; common = oracle.superclassOf(common)) {
    if (!isSubclass(second, common)) continue;
    return common == first ? a : named(oracle.nameOf(common));
  }
  return object;
}

TypeOracle::Handle TypeSystem::findSuperclass(Type type) {
  TypeOracle::Handle ancestor = oracle.superclassOf(oracle.current());
  while (ancestor && oracle.nameOf(ancestor) != nameOf(type)) ancestor = oracle.superclassOf(ancestor);
  return ancestor;
}

bool TypeSystem::isProtectedElsewhere(Type holder, NameAndType member) {
  if (!isSuperclass(holder)) return false;
  TypeOracle::Handle declarer = load(holder);
  if (!declarer || !isSubclass(oracle.current(), declarer)) return false;
  for (; declarer; declarer = oracle.superclassOf(declarer))
    if (std::optional<uint16_t> access = oracle.declaredAccess(declarer, member))
      return *access & kAccProtected && !oracle.isInCurrentPackage(declarer);
  return false;
}

} // namespace jaot::verify
