// Deriving a class from its class file (JVMS §5.3.5).
#include "frontend/Instruction.h"
#include "runtime/ClassRelations.h"
#include "runtime/classes/Access.h"
#include "runtime/classes/Creation.h"
#include "runtime/classes/LoaderConstraints.h"
#include "runtime/classes/Modules.h"
#include "runtime/classes/Quiet.h"
#include "runtime/classes/Resolution.h"
#include "runtime/classes/SavedClassFile.h"
#include "runtime/code/Entrypoints.h"
#include "runtime/jdk/MainMethod.h"
#include "runtime/jdk/Release.h"
#include "runtime/memory/Shelves.h"
#include "runtime/vm/Options.h"

#include <algorithm>
#include <cstdio>

namespace jaot {
namespace {

struct Counters {
  uint32_t interfaces = 0, nativeMethods = 0, hiddenClasses = 0;
};
constinit Saved<Counters> counters{"class counters"};

uint32_t next(uint32_t& counter) { return __atomic_add_fetch(&counter, 1, __ATOMIC_RELAXED); }

/// The classes whose supertypes this thread is loading. Meeting one again is a circularity.
class Deriving {
public:
  Deriving(Loader* loader, std::string_view name)
      : loader_(loader), name_(name), outer_(std::exchange(innermost, this)) {}
  ~Deriving() { innermost = outer_; }
  static bool includes(Loader* loader, std::string_view name) {
    for (Deriving* step = innermost; step; step = step->outer_)
      if (step->loader_ == loader && step->name_ == name) return true;
    return false;
  }

private:
  static inline constinit thread_local Deriving* innermost = nullptr;
  Loader* loader_;
  std::string_view name_;
  Deriving* outer_;
};

Result<Class*> loadSupertype(Loader* loader, std::string_view subtype, std::string_view name) {
  Deriving deriving(loader, subtype);
  if (Deriving::includes(loader, name) && !findLoadedClass(loader, name))
    return failLinkage("ClassCircularityError", name);
  return loadClass(loader, name);
}

bool permits(Class* sealed, Class* subtype) {
  if (!isSealed(sealed)) return true;
  if (sealed->module != subtype->module || (!subtype->is(kAccPublic) && !inSamePackage(sealed, subtype))) return false;
  std::optional<Bytes> permitted = sealed->findAttribute("PermittedSubclasses");
  return permitted && listsClass(sealed->pool, *permitted, subtype->name);
}

Result<> checkSupertype(Class* klass, Class* supertype, bool asInterface) {
  auto incompatible = [&](const auto&... parts) {
    return failLinkage("IncompatibleClassChangeError", concat("class ", klass->externalName(), parts...));
  };
  if (asInterface && !supertype->isInterface())
    return incompatible(" can not implement ", supertype->externalName(), ", because it is not an interface (",
                        describeLocation(supertype), ')');
  if (!asInterface && supertype->isInterface())
    return incompatible(" has interface ", supertype->externalName(), " as super class");
  if (supertype->is(kAccFinal)) return incompatible(" cannot inherit from final class ", supertype->externalName());
  if (!permits(supertype, klass))
    return incompatible(!asInterface           ? " cannot inherit from sealed class "
                        : klass->isInterface() ? " cannot extend sealed interface "
                                               : " cannot implement sealed interface ",
                        supertype->externalName());
  if (canAccessClass(klass, supertype)) return {};
  const char* role = asInterface ? "superinterface" : "superclass";
  if (supertype->is(kAccPublic))
    return failLinkage("IllegalAccessError", concat(role, asInterface ? "" : " access",
                                                    " check failed: ", moduleAccessFailure(klass, supertype)));
  return failLinkage("IllegalAccessError",
                     concat("class ", klass->externalName(), " cannot access its ",
                            !asInterface && supertype->is(kAccAbstract) ? "abstract " : "", role, ' ',
                            supertype->externalName(), " (", describeLocations(klass, supertype), ')'));
}

std::span<CallSite> makeCallSites(const Code& code, Arena& arena) {
  // Few methods hold the opcode's byte at all, and only those need decoding.
  if (!code.bytecode || !std::memchr(code.bytecode, static_cast<int>(Opcode::invokedynamic), code.length)) return {};
  std::vector<uint16_t> offsets;
  for (unsigned bci = 0, length = 0; bci < code.length && (length = decode(code, bci).length); bci += length)
    if (Opcode{code.bytecode[bci]} == Opcode::invokedynamic) offsets.push_back(bci);
  std::span<CallSite> sites = arena.makeArray<CallSite>(offsets.size());
  for (size_t i = 0; i < sites.size(); ++i) sites[i].bci = offsets[i];
  return sites;
}

std::span<const BasicType> shelveTypes(std::span<const BasicType> types) {
  static_assert(sizeof(BasicType) == 1);
  const uint8_t* copy = shelveBytes({reinterpret_cast<const uint8_t*>(types.data()), types.size()}, /*isName=*/true);
  return {reinterpret_cast<const BasicType*>(copy), types.size()};
}

void makeNative(Method& method) {
  method.kind = MethodKind::Native;
  method.nativeIndex = next(counters->nativeMethods);
}

std::span<Method> makeMethods(const ClassFile& file, Arena& arena, bool isHidden, bool isPrivileged) {
  std::span<Method> methods = shelved(arena, Shelf::Methods).makeArray<Method>(file.methods.size());
  for (size_t i = 0; i < methods.size(); ++i) {
    Method& method = methods[i];
    static_cast<MethodInfo&>(method) = file.methods[i];
    describeMethod(method, arena);
    if (isPrivileged && jdk::isReplacedByBuiltin(file.name(), method.name)) makeNative(method);
    method.callSites = makeCallSites(method.code, arena);
    method.isHidden = isHidden;
    if (isPrivileged)
      forEachAnnotation(file.pool(), method.attributes,
                        [&](std::string_view type) { jdk::applyAnnotation(method, type); });
  }
  return methods;
}

std::span<Field> makeFields(const ClassFile& file, Class* klass, bool isPrivileged) {
  std::vector<MemberInfo> injected =
      klass->loader->isBoot() ? jdk::injectedFields(klass->name) : std::vector<MemberInfo>{};
  Arena& arena = klass->loader->arena;
  std::span<Field> fields = shelved(arena, Shelf::Fields).makeArray<Field>(file.fields.size() + injected.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    Field& field = fields[i];
    field.isInjected = i >= file.fields.size();
    static_cast<MemberInfo&>(field) = field.isInjected ? injected[i - file.fields.size()] : file.fields[i];
    if (field.isInjected) {
      field.name = arena.copy(field.name);
      field.descriptor = arena.copy(field.descriptor);
    }
    field.holder = klass;
    if (auto constant = field.isStatic() ? field.attributes.find(file.pool(), "ConstantValue") : std::nullopt)
      field.constantIndex = readBig16(constant->data());
    field.type = basicTypeOf(field.descriptor);
    if (isPrivileged)
      forEachAnnotation(file.pool(), field.attributes,
                        [&](std::string_view type) { jdk::applyAnnotation(field, type); });
  }
  return fields;
}

void classify(Class* klass) {
  if (Class* super = klass->super) {
    klass->kind = super->kind;
    klass->referenceStrength = super->referenceStrength;
    klass->hasFinalizer = super->hasFinalizer;
  }
  if (klass->loader->isBoot()) jdk::classify(klass);
  Method* finalizer = klass->findMethod("finalize", "()V");
  if (finalizer && !finalizer->isStatic() && !klass->isInterface()) klass->hasFinalizer = finalizer->code.length != 1;
}

/// A counter stands where HotSpot has an address, so that snapshots are deterministic.
std::string_view hiddenName(std::string_view name, Arena& arena) {
  char suffix[24];
  std::snprintf(suffix, sizeof suffix, "+0x%016x", next(counters->hiddenClasses));
  return arena.copy(concat(name, suffix));
}

} // namespace

void describeMethod(Method& method, Arena& arena) {
  std::vector<BasicType> types;
  if (!method.isStatic()) types.push_back(BasicType::Reference);
  for (std::string_view parameter : parameterDescriptors(method.descriptor)) types.push_back(basicTypeOf(parameter));
  method.argumentTypes = makingSnapshot ? shelveTypes(types) : arena.copy<BasicType>(types);
  for (BasicType type : types) method.argumentSlots += slotCount(type);
  method.returnType = basicTypeOf(returnDescriptor(method.descriptor));
  method.entry = interpreterEntry();
  method.isConstructor = method.name == "<init>";
  if (method.is(kAccAbstract)) method.kind = MethodKind::Abstract;
  if (method.is(kAccNative)) makeNative(method);
}

Class* allocateClass(Loader* loader, Class* super, size_t vtableLength) {
  auto* klass =
      new (shelved(loader->arena, Shelf::Classes).allocate(sizeof(Class) + vtableLength * sizeof(MetaPtr<Method>)))
          Class;
  klass->loader = loader;
  klass->vtableLength = vtableLength;
  klass->super = super;
  if (super) {
    std::ranges::copy(super->display, klass->display);
    klass->depth = super->depth + 1;
  }
  return klass;
}

Result<Class*> deriveClass(const Definition& definition, bool isFromImage) {
  Loader* loader = definition.loader;
  Arena& arena = loader->arena;
  // The module image stays mapped, and a snapshot makes a copy of its own.
  Bytes bytes = isFromImage || makingSnapshot ? definition.bytes : arena.copy(definition.bytes);
  bool isTrusted = isFromImage || loader->isBoot() || loader == platformLoader();
  Checked<ClassFile> parsed = parseClassFile(bytes, {.expectedName = definition.name,
                                                     .newestVersion = jdk::newestClassVersion(),
                                                     .previewEnabled = vmOptions.previewEnabled,
                                                     .trusted = isTrusted});
  if (!parsed.ok() && jdk::isLoadingMainClass)
    if (std::string advice = jdk::versionAdvice(definition.name, bytes); !advice.empty()) host.advise(advice);
  if (!parsed.ok()) return resolvingQuietly ? Thrown{} : throwClassFileError(parsed.error());
  ClassFile& file = *parsed;
  uint64_t fileHash = makingSnapshot ? hashOfClassFile(bytes) : 0;
  if (makingSnapshot) shelveClassFile(file, bytes);
  ConstantPool pool{file.bytes, archive<uint32_t>(arena, file.poolOffsets)};

  std::string_view name = file.name();
  if (definition.isHidden)
    name = hiddenName(definition.name.empty() ? name : definition.name, arena);
  else if (!definition.name.empty() && name != definition.name)
    return failLinkage("NoClassDefFoundError", concat(definition.name, " (wrong name: ", name, ')'));
  if (!isTrusted && name.starts_with("java/"))
    return failLinkage("SecurityException", concat("Prohibited package name: ", dottedName(packageOf(name))));

  std::span<MetaPtr<Class>> interfaces = arena.makeArray<MetaPtr<Class>>(file.interfaces.size());
  for (size_t i = 0; i < interfaces.size(); ++i)
    interfaces[i] = TRY(loadSupertype(loader, name, pool.text(file.interfaces[i])));
  Class* super = file.superClass ? TRY(loadSupertype(loader, name, pool.text(file.superClass))) : nullptr;

  bool isPrivileged = isTrusted || definition.isPrivileged;
  bool isInterface = file.access & kAccInterface;
  std::span<Method> methods = makeMethods(file, arena, definition.isHidden, isPrivileged);
  std::vector<Method*> vtable =
      isInterface ? std::vector<Method*>{} : TRY(buildVirtualTable(super, methods, loader, name));

  Class* klass = allocateClass(loader, super, vtable.size());
  std::ranges::copy(vtable, klass->vtable());
  if (isInterface)
    klass->interfaceId = next(counters->interfaces);
  else if (klass->depth < kDisplaySize)
    klass->display[klass->depth] = klass;
  klass->name = name;
  klass->access = file.access;
  klass->majorVersion = file.majorVersion;
  klass->minorVersion = file.minorVersion;
  klass->thisIndex = file.thisClass;
  klass->isHidden = definition.isHidden;
  klass->isUnpublished =
      definition.isHidden && makingSnapshot && definition.nestHost && definition.nestHost->isUnpublished;
  klass->nestHost = definition.isHidden && !definition.nestHost ? klass : definition.nestHost;
  klass->module = moduleOfPackage(loader, packageOf(name));
  klass->interfaces = interfaces;
  klass->methods = methods;
  for (Method& method : methods) method.holder = klass;
  klass->fields = makeFields(file, klass, isPrivileged);
  klass->pool = pool;
  klass->entries = shelved(arena, Shelf::Pools).makeArray<PoolEntry>(pool.size()).data();
  klass->entries[file.thisClass].target = klass;
  klass->attributes = file.attributes;
  klass->fileSize = bytes.size();
  klass->fileHash = fileHash;
  if (definition.protectionDomain) klass->protectionDomain.set(definition.protectionDomain);

  if (super) TRY(checkSupertype(klass, super, /*asInterface=*/false));
  for (Class* interface : interfaces) TRY(checkSupertype(klass, interface, /*asInterface=*/true));

  TRY(checkLoadAgainstConstraints(loader, klass));

  classify(klass);
  layOutInstanceFields(klass);
  buildInterfaceTable(klass);
  TRY(createMirror(klass, definition.classData));
  auto isLinked = [](Class* supertype) { return !supertype || supertype->state != ClassState::Loaded; };
  if (isTrusted && isLinked(super) && std::ranges::all_of(interfaces, isLinked)) klass->state = ClassState::Linked;
  return klass;
}

} // namespace jaot
