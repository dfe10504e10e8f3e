// Resolution of classes, fields and methods. Constants and call sites are in runtime/linking/Linkage.cpp.
#include "runtime/linking/Resolution.h"

#include "runtime/base/Mutex.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/linking/Access.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Failure.h"
#include "runtime/linking/Linkage.h"
#include "runtime/linking/Lookup.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/linking/Modules.h"
#include "runtime/linking/Speculative.h"

namespace jaot {

struct ResolutionFailure {
  MetaPtr<ResolutionFailure> earlier;
  Root error;
  uint16_t index = 0;
};

namespace {

constinit Mutex outcomeLock{"pool entries"};

constinit KnownField<Object*> throwableCause{known::throwable, "cause"};

bool hasOutcome(const PoolEntry& entry) {
  ASSERT(outcomeLock.isHeld());
  return entry.target || entry.hasObject || entry.failed;
}

Result<Class*> loadAccessibleClass(Class* from, std::string_view name) {
  Class* klass = TRY(loadClassFor(from, name));
  if (canAccessClass(from, klass)) return klass;
  Class* element = klass->elementClass();
  if (element->is(kAccPublic)) return failLinkage("IllegalAccessError", moduleAccessFailure(from, element));
  return failLinkage("IllegalAccessError", concat("failed to access class ", element->externalName(), " from class ",
                                                  from->externalName(), " (", describeLocations(element, from), ')'));
}

Result<> checkFinalStore(Method* from, Field* field) {
  auto refuse = [&](const auto&... reason) {
    return failLinkage("IllegalAccessError", concat("Update to ", field->isStatic() ? "static" : "non-static",
                                                    " final field ", field->holder->externalName(), '.', field->name,
                                                    " attempted from a different ", reason...));
  };
  if (field->holder != from->holder)
    return refuse("class (", from->holder->externalName(), ") than the field's declaring class");
  std::string_view initializer = field->isStatic() ? "<clinit>" : "<init>";
  if (from->holder->majorVersion >= kFirstVersionWithStrictFinals && from->name != initializer)
    return refuse("method (", from->name, ") than the initializer method ", initializer, ' ');
  return {};
}

Result<> checkReferenceKind(const ConstantPool& pool, unsigned index, Class* referenced, Use use) {
  bool wantsInterface = pool.tag(index) == ConstantTag::InterfaceMethodref;
  if (wantsInterface == referenced->isInterface()) return {};
  if (use == Use::InvokeVirtual || use == Use::InvokeInterface)
    return failLinkage("IncompatibleClassChangeError",
                       concat("Found ", wantsInterface ? "class " : "interface ", referenced->externalName(), ", but ",
                              wantsInterface ? "interface" : "class", " was expected"));
  NameAndType member = pool.member(index);
  return failLinkage("IncompatibleClassChangeError",
                     concat("Method '", externalMethodName(referenced->externalName(), member.name, member.descriptor),
                            "' must be ", wantsInterface ? "Methodref" : "InterfaceMethodref", " constant"));
}

void initializeIfEager(Class* klass) {
  if (linkingPolicy.initializesEagerly) initializeIfTrivial(klass);
}

} // namespace

Use useOf(Opcode opcode) {
  using enum Use;
  constexpr Use kUses[] = {GetStatic,     PutStatic,     GetField,     PutField,
                           InvokeVirtual, InvokeSpecial, InvokeStatic, InvokeInterface};
  ASSERT(opcode >= Opcode::getstatic && opcode <= Opcode::invokeinterface);
  return kUses[static_cast<unsigned>(opcode) - static_cast<unsigned>(Opcode::getstatic)];
}

bool isLastingFailure() { return mayAskLoaders() && pendingExceptionIs("java/lang/LinkageError"); }

void recordSuccess(PoolEntry& entry, FunctionRef<void()> store) {
  std::lock_guard guard(outcomeLock);
  if (!hasOutcome(entry)) store();
}

Result<> recordFailure(RuntimePool* from, unsigned index) {
  if (!isLastingFailure()) return Thrown{};
  Object* error = takePendingException();
  TRY(metaspace::requireRoom(metaspace::User::Vm));
  std::lock_guard guard(outcomeLock);
  if (hasOutcome(from->entry(index))) return {};
  auto* failure = from->holder->owner->arena.make<ResolutionFailure>();
  failure->index = index;
  failure->error.set(error);
  failure->earlier = std::exchange(from->failures, failure);
  from->entry(index).failed = true;
  return throwObject(error);
}

Object* failureOf(RuntimePool* from, unsigned index) {
  ASSERT(from->entry(index).failed);
  std::lock_guard guard(outcomeLock);
  ResolutionFailure* failure = from->failures;
  while (failure->index != index) failure = failure->earlier;
  return failure->error.get();
}

Thrown repeatFailure(Object* error) {
  if (resolvingSpeculatively) return {};
  if (!error->klass->loader->isBoot()) return throwObject(error);
  Object *message = detailMessage(error), *cause = throwableCause.get(error);
  return throwNew(error->klass->name, message ? toModifiedUtf8(message) : "", cause == error ? nullptr : cause);
}

Result<Class*> resolveClass(RuntimePool* from, unsigned index) {
  PoolEntry& entry = from->entry(index);
  if (entry.target) return entry.as<Class>();
  if (!entry.failed) {
    Result<Class*> klass = loadAccessibleClass(from->holder, from->pool.text(index));
    if (klass.ok())
      recordSuccess(entry, [&] { entry.target = *klass; });
    else
      TRY(recordFailure(from, index));
  }
  if (entry.failed) return repeatFailure(failureOf(from, index));
  return entry.as<Class>();
}

Result<Field*> resolveField(Method* from, unsigned index, Use use) {
  RuntimePool* constants = from->constants();
  PoolEntry& entry = constants->entry(index);
  bool isStatic = use == Use::GetStatic || use == Use::PutStatic;
  auto* field = entry.as<Field>();
  if (!field || field->isStatic() != isStatic) {
    Class* referenced = TRY(resolveClass(constants, constants->pool.first(index)));
    field = TRY(linkField(from->holder, referenced, constants->pool.member(index), isStatic));
    entry.target = field;
  }
  if (field->is(kAccFinal) && use != Use::GetField && use != Use::GetStatic) TRY(checkFinalStore(from, field));
  return field;
}

Result<CallTarget> resolveCall(RuntimePool* from, unsigned index, Use use) {
  PoolEntry& entry = from->entry(index);
  Class* referenced = TRY(resolveClass(from, from->pool.first(index)));
  NameAndType member = from->pool.member(index);
  if (findPolymorphicMethod(referenced, member.name)) return resolvePolymorphicCall(from, index, referenced, use);
  TRY(checkReferenceKind(from->pool, index, referenced, use));
  auto* resolved = entry.as<Method>();
  if (!resolved || resolved->isStatic() != (use == Use::InvokeStatic)) {
    resolved = TRY(linkMethod(from->holder, referenced, member, use));
    entry.target = resolved;
  }
  return targetOf(from->holder, referenced, resolved, use);
}

Class* peekClass(RuntimePool* from, unsigned index) {
  Class* klass = speculatively([&] { return resolveClass(from, index); }).value_or(nullptr);
  if (klass) initializeIfEager(klass);
  return klass;
}

Field* peekField(Method* from, unsigned index, Use use) {
  Field* field = speculatively([&] { return resolveField(from, index, use); }).value_or(nullptr);
  if (field) initializeIfEager(field->holder);
  return field;
}

std::optional<CallTarget> peekCall(RuntimePool* from, unsigned index, Use use) {
  std::optional<CallTarget> target = speculatively([&] { return resolveCall(from, index, use); });
  if (!target) return std::nullopt;
  initializeIfEager(target->method->holder);
  // A compiler may inline the method, so it must have been verified.
  if (target->method->holder->state == ClassState::Loaded) return std::nullopt;
  return target;
}

Field* linkedField(Method* from, unsigned index, Use use) {
  auto* field = from->constants()->entry(index).as<Field>();
  if (!field || field->isStatic() != (use == Use::GetStatic || use == Use::PutStatic)) return nullptr;
  return speculatively([&] { return resolveField(from, index, use); }).value_or(nullptr);
}

std::optional<CallTarget> linkedCall(RuntimePool* from, unsigned index, Use use) {
  const PoolEntry& entry = from->entry(index);
  if (!entry.target) return std::nullopt;
  auto* referenced = from->entry(from->pool.first(index)).as<Class>();
  Method* polymorphic = findPolymorphicMethod(referenced, from->pool.member(index).name);
  if (polymorphic && !intrinsicKindOf(polymorphic)) {
    if (use != Use::InvokeVirtual) return std::nullopt;
    return CallTarget{.method = entry.as<CallSite>()->invoker, .site = entry.as<CallSite>()};
  }
  if (entry.as<Method>()->isStatic() != (use == Use::InvokeStatic)) return std::nullopt;
  if (polymorphic) return CallTarget{.method = entry.as<Method>()};
  return speculatively([&] { return resolveCall(from, index, use); });
}

std::optional<Slot> peekConstant(RuntimePool* from, unsigned index) {
  return speculatively([&] { return resolveConstant(from, index); });
}

} // namespace jaot
