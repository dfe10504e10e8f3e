#include "codegen/translate/Knowledge.h"

#include "runtime/linking/Adoption.h"

namespace jaot::codegen {
namespace {

/// Facts are copied along every edge, so the oldest are forgotten. An estimate of what one loop's body needs.
constexpr size_t kMaxFacts = 96;

} // namespace

bool isLeafClass(Class* klass) {
  Class* element = klass->elementClass();
  return element->isPrimitive() || element->is(kAccFinal);
}

ReferenceInfo either(const ReferenceInfo& first, const ReferenceInfo& second) {
  ReferenceInfo info{.isNonNull = first.isNonNull && second.isNonNull};
  if (!first.klass || !second.klass) return info;
  info.klass = first.klass;
  while (info.klass && !second.klass->isSubtypeOf(info.klass)) info.klass = info.klass->super;
  info.isExact = first.isExact && second.isExact && first.klass == second.klass;
  return info;
}

void Facts::add(const Fact& fact) {
  if (has(fact)) return;
  if (facts_.size() == kMaxFacts) facts_.erase(facts_.begin());
  facts_.push_back(fact);
}

void Facts::intersect(const Facts& other) {
  std::erase_if(facts_, [&](const Fact& fact) { return !other.has(fact); });
}

Value* Knowledge::describe(Value* reference, ReferenceInfo info) {
  references_[reference] = info;
  return reference;
}

Value* Knowledge::declare(Value* value, std::string_view descriptor, const Class* user) {
  if (descriptor == "Z") return describeBoolean(value);
  if (!value || !isReference(value) || llvm::isa<llvm::Constant>(value)) return value;
  Class* klass = nullptr;
  if (descriptor[0] == 'L')
    klass = findLoadedClass(user->loader, descriptor.substr(1, descriptor.size() - 2));
  else if (descriptor.size() == 2)
    klass = primitiveArrayClass(basicTypeOf(descriptor.substr(1)));
  else
    klass = findLoadedClass(user->loader, descriptor);
  // The loader that adopts the user may mean another class.
  if (awaitsAdoption(user) && klass && klass != user && !klass->elementClass()->isPrimitive()) return value;
  // The verifier lets any object pass for an interface.
  if (klass && !klass->elementClass()->isInterface()) references_[value].klass = klass;
  return value;
}

Value* Knowledge::describeBoolean(Value* value) {
  booleans_.insert(value);
  return value;
}

bool Knowledge::isBoolean(Value* value) const {
  auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value);
  return constant ? constant->getZExtValue() <= 1 : booleans_.contains(value);
}

ReferenceInfo Knowledge::of(Value* reference, const Facts& where) const {
  ReferenceInfo info = references_.lookup(reference);
  if (Object* object = symbols_.objectOf(reference)) return {object->klass, true, true, info.stableDimensions};
  info.isNonNull = info.isNonNull || where.has({Fact::Kind::NonNull, reference});
  for (const Fact& fact : where.about(Fact::Kind::Exact, reference)) {
    info.klass = static_cast<Class*>(fact.detail);
    info.isExact = true;
  }
  if (info.isExact) return info;
  for (const Fact& fact : where.about(Fact::Kind::Instance, reference)) {
    auto* klass = static_cast<Class*>(fact.detail);
    if (!info.klass || klass->isSubtypeOf(info.klass)) info.klass = klass;
  }
  info.isExact = info.klass && isLeafClass(info.klass);
  return info;
}

Class* Knowledge::exactClassOf(Value* reference) const {
  ReferenceInfo info = of(reference);
  return info.isExact ? info.klass : nullptr;
}

std::optional<bool> Knowledge::isInstance(Value* reference, Class* klass) const {
  if (klass->isPrimitive()) return false;
  if (!klass->super && !klass->isInterface()) return true;
  ReferenceInfo info = of(reference);
  if (info.klass && info.klass->isSubtypeOf(klass)) return true;
  if (info.isExact) return false;
  for (const Fact& fact : facts.about(Fact::Kind::Instance, reference))
    if (static_cast<Class*>(fact.detail)->isSubtypeOf(klass)) return true;
  return std::nullopt;
}

void Knowledge::learnNonNull(Value* reference) {
  if (!of(reference).isNonNull && !isNullConstant(reference)) facts.add({Fact::Kind::NonNull, reference});
}

void Knowledge::learnInstance(Value* reference, Class* klass) {
  if (!isInstance(reference, klass).has_value() && !isNullConstant(reference))
    facts.add({Fact::Kind::Instance, reference, klass});
}

void Knowledge::assume(Value* condition, bool outcome) {
  if (auto test = typeTests_.find(condition); test != typeTests_.end()) {
    if (!outcome) return;
    auto [reference, klass] = test->second;
    learnNonNull(reference);
    learnInstance(reference, klass);
  } else if (auto* compare = llvm::dyn_cast<llvm::ICmpInst>(condition)) {
    bool differ = outcome == (compare->getPredicate() == llvm::CmpInst::ICMP_NE);
    if (differ && isNullConstant(compare->getOperand(1))) learnNonNull(compare->getOperand(0));
  }
}

} // namespace jaot::codegen
