// The code of a class that awaits adoption tests each name that its future loader might resolve differently, and leaves
// a failed test to the interpreter, which asks that loader. See docs/loaders.md.
#include "codegen/translate/Memory.h"
#include "codegen/translate/MethodTranslator.h"
#include "runtime/linking/Adoption.h"

namespace jaot::codegen {
namespace {

/// Whether linking to a member of another loader's class imposes a loading constraint.
bool isConstrained(std::string_view descriptor) {
  for (size_t start = 0; (start = descriptor.find('L', start)) != descriptor.npos; start = descriptor.find(';', start))
    if (!isReservedForJdk(descriptor.substr(start + 1))) return true;
  return false;
}

} // namespace

Value* MethodTranslator::isResolvedTo(unsigned index, Value* expected) {
  Value* entry = emitter_.unit.symbols.poolEntry(method_->constants(), index);
  return emitter_.CreateICmpEQ(loadPublished(emitter_, entry, offsetof(PoolEntry, target)), expected);
}

Value* MethodTranslator::isAdoptedByOwnLoader(Class* klass) {
  Class* holder = method_->holder;
  auto isClass = [&](const Class* supertype) { return supertype == klass; };
  if (klass == holder || klass == holder->super || llvm::any_of(holder->interfaces, isClass) ||
      emitter_.known.facts.has({Fact::Kind::Confirmed, klass, holder}))
    return emitter_.getTrue();
  // Two different fields, so that values from before either adoption never match.
  return emitter_.CreateICmpEQ(loadPublished(emitter_, emitter_.metadata(klass), offsetof(Class, adopter)),
                               loadPublished(emitter_, emitter_.metadata(holder), offsetof(Class, loader)));
}

Value* MethodTranslator::isClassAsInBuild(unsigned index) {
  Class* holder = method_->holder;
  if (!awaitsAdoption(holder)) return emitter_.getTrue();
  Class *klass = peekClass(method_->constants(), index), *element = klass->elementClass();
  if (isAdoptable(element)) return isAdoptedByOwnLoader(element);
  if (element->isPrimitive() || isReservedForJdk(element->name) ||
      emitter_.known.facts.has({Fact::Kind::Confirmed, element, holder}))
    return emitter_.getTrue();
  return isResolvedTo(index, emitter_.metadata(klass));
}

void MethodTranslator::exitUnlessConfirmed(Value* isConfirmed, void* subject) {
  if (isConfirmed == emitter_.getTrue()) return;
  emitter_.unless(isConfirmed, "unconfirmed", [&] { deoptimize(Extent::AllFrames); });
  if (subject) emitter_.known.facts.add({Fact::Kind::Confirmed, subject, method_->holder.get()});
}

void MethodTranslator::confirmClass(unsigned index) {
  if (awaitsAdoption(method_->holder))
    exitUnlessConfirmed(isClassAsInBuild(index), peekClass(method_->constants(), index)->elementClass());
}

void MethodTranslator::confirmMember(const MemberInfo& member, Class* declarer) {
  Class* holder = method_->holder;
  if (!awaitsAdoption(holder)) return;
  unsigned index = instruction_.index;
  confirmClass(method_->pool().first(index));
  if (member.is(kAccPrivate) && declarer != holder && !holder->isHidden)
    exitUnlessConfirmed(isAdoptedByOwnLoader(holder->nestHost), holder->nestHost.get());
  if (isAdoptable(declarer) || !isConstrained(member.descriptor)) return;
  void* resolved = method_->constants()->entry(index).target;
  Value* symbol = emitter_.unit.symbols.metadata(resolved, concat("member ", declarer->stableName(), '.', member.name));
  exitUnlessConfirmed(isResolvedTo(index, emitter_.CreatePtrToInt(symbol, emitter_.getInt32Ty())));
}

void MethodTranslator::confirmCallSite() {
  if (!awaitsAdoption(method_->holder)) return;
  Value* site = emitter_.unit.symbols.callSite(method_, instruction_.bci);
  exitUnlessConfirmed(
      emitter_.CreateIsNotNull(loadPublished(emitter_, site, offsetof(CallSite, isAsPrepared), BasicType::Boolean)));
}

} // namespace jaot::codegen
