// Constants, invokedynamic and signature-polymorphic calls (JVMS §5.4.3.5, §5.4.3.6).
//
// Threads may race to link the same thing. Each runs the Java code, and all of them use the first result that is
// stored.
#include "runtime/linking/Linkage.h"

#include "runtime/base/Mutex.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/Boxing.h"
#include "runtime/java/Call.h"
#include "runtime/java/MemberName.h"
#include "runtime/java/Strings.h"
#include "runtime/linking/Access.h"
#include "runtime/linking/Adoption.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Failure.h"
#include "runtime/linking/Lookup.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/linking/Speculative.h"
#include "runtime/linking/Unloading.h"
#include "runtime/memory/MetaMap.h"

namespace jaot {
namespace {

constinit KnownMethod findMethodType{known::methodHandleNatives, "findMethodHandleType"},
    linkHandleConstant{known::methodHandleNatives, "linkMethodHandleConstant"},
    linkDynamicConstant{known::methodHandleNatives, "linkDynamicConstant"},
    linkDynamicCall{known::methodHandleNatives, "linkCallSite"},
    linkPolymorphic{known::methodHandleNatives, "linkMethod"};

constinit KnownClass bootstrapError{"java/lang/BootstrapMethodError"};
constinit KnownMethod wrapInBootstrapError{bootstrapError, "<init>", "(Ljava/lang/Throwable;)V"};

constinit Saved<MetaMap<std::string_view, Method*>> intrinsics{"method handle intrinsics"};
constinit Mutex resultLock{"call sites"};

Result<Object*> accessibleType(Class* from, std::string_view descriptor) {
  Class* type = TRY(loadTypeFor(from, descriptor));
  if (!canAccessClass(from, type))
    return failLinkage("IllegalAccessError",
                       concat("failed to access class ", type->externalName(), " from class ", from->externalName()));
  return type->mirror();
}

/// A MethodType for a method descriptor, and a Class for a field descriptor.
Result<Object*> typeObject(Class* from, std::string_view descriptor) {
  if (descriptor[0] != '(') return accessibleType(from, descriptor);
  std::vector<std::string_view> parameters = parameterDescriptors(descriptor);
  Array* types = TRY(newArrayOf(known::classClass, parameters.size()));
  for (size_t i = 0; i < parameters.size(); ++i) types->setObjectAt(i, TRY(accessibleType(from, parameters[i])));
  return call<Object*>(findMethodType, TRY(accessibleType(from, returnDescriptor(descriptor))), types);
}

Result<Object*> makeHandle(RuntimePool* from, unsigned index) {
  unsigned memberIndex = from->pool.handleMember(index);
  NameAndType member = from->pool.member(memberIndex);
  Class* referenced = TRY(resolveClass(from, from->pool.first(memberIndex)));
  ConstantTag tag = from->pool.tag(memberIndex);
  if (tag != ConstantTag::Fieldref && referenced->isInterface() != (tag == ConstantTag::InterfaceMethodref))
    return failLinkage("IncompatibleClassChangeError",
                       concat("Inconsistent constant pool data in classfile for class ", from->holder->externalName()));
  Object* type = TRY(typeObject(from->holder, member.descriptor));
  return call<Object*>(linkHandleConstant, from->holder->mirror(), static_cast<int32_t>(from->pool.handleKind(index)),
                       referenced->mirror(), TRY(internString(member.name)), type);
}

/// Calls linkCallSite or linkDynamicConstant, which share their first parameters.
template <class... Rest> Result<Object*> callLinker(Method* linker, RuntimePool* from, unsigned index, Rest... rest) {
  // A constant that is its own bootstrap argument recurses without entering Java code.
  TRY(requireStack());
  std::vector<uint16_t> specifier = bootstrapSpecifier(from, index);
  Object* bootstrap = TRY(resolveConstant(from, specifier[0])).as<Object*>();
  NameAndType member = from->pool.member(index);
  Object* type = TRY(typeObject(from->holder, member.descriptor));
  Array* arguments = specifier.size() > 1 ? TRY(newArrayOf(known::object, specifier.size() - 1)) : nullptr;
  for (size_t i = 1; i < specifier.size(); ++i)
    arguments->setObjectAt(i - 1,
                           TRY(box(constantType(from->pool, specifier[i]), TRY(resolveConstant(from, specifier[i])))));
  Object* name = TRY(internString(member.name));
  if (jdk::traits().bootstrapsTakeIndex)
    return call<Object*>(linker, from->holder->mirror(), static_cast<int32_t>(index), bootstrap, name, type, arguments,
                         rest...);
  return call<Object*>(linker, from->holder->mirror(), bootstrap, name, type, arguments, rest...);
}

/// The library wraps what a bootstrap method throws, but a class loader or a security manager may throw before that.
template <class T> Result<T> asBootstrapResult(Result<T> result) {
  if (result.ok() || pendingExceptionIs("java/lang/Error")) return result;
  Object* cause = takePendingException();
  return throwObject(TRY(construct(wrapInBootstrapError, cause)));
}

Result<Object*> makeConstant(RuntimePool* from, unsigned index) {
  ConstantTag tag = from->pool.tag(index);
  if (tag == ConstantTag::String) return internString(from->pool.text(index));
  if (resolvingSpeculatively) return Thrown{};
  if (tag == ConstantTag::MethodType) return typeObject(from->holder, from->pool.text(index));
  if (tag == ConstantTag::MethodHandle) return makeHandle(from, index);
  return asBootstrapResult(callLinker(linkDynamicConstant, from, index));
}

Result<Object*> resolveObjectConstant(RuntimePool* from, unsigned index) {
  PoolEntry& entry = from->entry(index);
  if (!entry.hasObject && !entry.failed) {
    Result<Object*> constant = makeConstant(from, index);
    if (constant.ok())
      recordSuccess(entry, [&] { entry.publishObject(*constant); });
    else
      TRY(recordFailure(from, index));
  }
  if (entry.failed) return repeatFailure(failureOf(from, index));
  return entry.object.get();
}

void publish(Class* from, CallSite& site, Object* invoker, Array* appendix) {
  Method* method = methodOfMemberName(invoker);
  std::lock_guard guard(resultLock);
  if (site.invoker || site.error.get()) return;
  unloading::keepAlive(from->owner, method->holder->owner);
  site.appendix.set(appendix->objectAt(0));
  site.invoker = method;
}

Result<> link(const MethodBody* body, CallSite& site) {
  RuntimePool* from = body->constants;
  if (site.prepared && TRY(asBootstrapResult(confirmLink(from->holder, *site.prepared)))) {
    std::lock_guard guard(resultLock);
    if (site.invoker || site.error.get()) return {};
    site.invoker = site.prepared->invoker;
    site.isAsPrepared = true;
    return {};
  }
  Array* appendix = TRY(newArrayOf(known::object, 1));
  unsigned index = readBig16(body->code.bytecode + site.bci + 1);
  Object* invoker = TRY(asBootstrapResult(callLinker(linkDynamicCall, from, index, appendix)));
  publish(from->holder, site, invoker, appendix);
  return {};
}

/// Intrinsics only move values, so every descriptor with the same kinds of value shares one.
std::string erased(std::string_view descriptor) {
  auto erase = [](std::string_view type) -> std::string_view {
    if (basicTypeOf(type) == BasicType::Reference) return "Ljava/lang/Object;";
    return type.find_first_of("ZBCS") == 0 ? "I" : type;
  };
  std::string text = "(";
  for (std::string_view parameter : parameterDescriptors(descriptor)) text += erase(parameter);
  return concat(text, ')', erase(returnDescriptor(descriptor)));
}

} // namespace

std::vector<uint16_t> bootstrapSpecifier(const RuntimePool* from, unsigned dynamicIndex) {
  const uint8_t* at = from->attributes.find(from->pool, "BootstrapMethods").value_or(Bytes{}).data() + 2;
  for (unsigned skipped = from->pool.first(dynamicIndex); skipped; --skipped) at += 4 + 2 * size_t{readBig16(at + 2)};
  std::vector<uint16_t> specifier{readBig16(at)};
  for (size_t i = 0; i < readBig16(at + 2); ++i) specifier.push_back(readBig16(at + 4 + 2 * i));
  return specifier;
}

BasicType constantType(const ConstantPool& pool, unsigned index) {
  switch (pool.tag(index)) {
  case ConstantTag::Integer: return BasicType::Int;
  case ConstantTag::Float: return BasicType::Float;
  case ConstantTag::Long: return BasicType::Long;
  case ConstantTag::Double: return BasicType::Double;
  case ConstantTag::Dynamic: return basicTypeOf(pool.member(index).descriptor);
  default: return BasicType::Reference;
  }
}

Result<Slot> resolveConstant(RuntimePool* from, unsigned index) {
  switch (from->pool.tag(index)) {
  case ConstantTag::Integer:
  case ConstantTag::Float: return Slot{from->pool.bits32(index)};
  case ConstantTag::Long:
  case ConstantTag::Double: return Slot{from->pool.bits64(index)};
  case ConstantTag::Class: return Slot::of(TRY(resolveClass(from, index))->mirror());
  default:
    Object* constant = TRY(resolveObjectConstant(from, index));
    return constantType(from->pool, index) == BasicType::Reference ? Slot::of(constant) : unbox(constant);
  }
}

Result<CallSite*> resolveCallSite(const MethodBody* from, unsigned bci) {
  CallSite& site = from->callSiteAt(bci);
  if (!site.invoker && !site.error.get() && !link(from, site).ok()) {
    if (!isLastingFailure()) return Thrown{};
    std::lock_guard guard(resultLock);
    if (!site.invoker && !site.error.get()) {
      site.error.set(Thread::current().pendingException.get());
      return Thrown{};
    }
    takePendingException();
  }
  if (!site.invoker) return repeatFailure(site.error.get());
  return &site;
}

std::optional<MethodKind> intrinsicKindOf(const Method* declaration) {
  constexpr std::pair<std::string_view, MethodKind> kKinds[] = {
      {"invokeBasic", MethodKind::InvokeBasic},         {"linkToStatic", MethodKind::LinkToStatic},
      {"linkToSpecial", MethodKind::LinkToSpecial},     {"linkToVirtual", MethodKind::LinkToVirtual},
      {"linkToInterface", MethodKind::LinkToInterface}, {"linkToNative", MethodKind::Native}};
  for (auto [name, kind] : kKinds)
    if (name == declaration->name) return kind;
  return std::nullopt;
}

Result<Method*> intrinsicMethod(Method* declaration, std::string_view descriptor) {
  std::optional<MethodKind> kind = intrinsicKindOf(declaration);
  if (!kind) return nullptr;
  std::string_view name = declaration->name;
  TRY(metaspace::requireRoom(metaspace::User::Vm));
  std::string key = concat(name, erased(descriptor));
  std::lock_guard guard(resultLock);
  if (auto found = intrinsics->find(key); found != intrinsics->end()) return found->second;
  Arena& arena = bootLoader()->arena;
  std::string_view savedKey = arena.copy(key);
  auto* method = arena.make<Method>();
  method->name = declaration->name;
  method->descriptor = MetaText(savedKey.substr(name.size()));
  method->access =
      (declaration->access & kAccStatic) | kAccFinal | kAccSynthetic | (kind == MethodKind::Native ? kAccNative : 0);
  describeMethod(*method, arena);
  method->holder = declaration->holder;
  method->kind = *kind;
  method->isHidden = true;
  method->intrinsic = declaration->intrinsic;
  return (*intrinsics)[savedKey] = method;
}

Result<CallTarget> resolvePolymorphicCall(RuntimePool* from, unsigned index, Class* referenced, Use use) {
  PoolEntry& entry = from->entry(index);
  NameAndType member = from->pool.member(index);
  Method* declaration = TRY(linkMethod(from->holder, referenced, member, use));
  if (Method* intrinsic = TRY(intrinsicMethod(declaration, member.descriptor))) {
    entry.target = intrinsic;
    return CallTarget{.method = intrinsic};
  }
  if (!entry.target) {
    if (resolvingSpeculatively) return Thrown{};
    Object* type = TRY(typeObject(from->holder, member.descriptor));
    Array* appendix = TRY(newArrayOf(known::object, 1));
    Object* invoker =
        TRY(call<Object*>(linkPolymorphic, from->holder->mirror(), static_cast<int32_t>(ReferenceKind::InvokeVirtual),
                          referenced->mirror(), TRY(internString(member.name)), type, appendix));
    TRY(metaspace::requireRoom(metaspace::User::Vm));
    recordSuccess(entry, [&] {
      auto* site = from->holder->owner->arena.make<CallSite>();
      publish(from->holder, *site, invoker, appendix);
      entry.target = site;
    });
  }
  auto* site = entry.as<CallSite>();
  return CallTarget{.method = site->invoker, .site = site};
}

} // namespace jaot
