// Deriving a class from its class file (JVMS §5.3.5).
#include "frontend/bytecode/Instruction.h"
#include "frontend/support/Hash.h"
#include "runtime/base/Checks.h"
#include "runtime/base/Options.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/code/Entrypoints.h"
#include "runtime/linking/ClassRelations.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Hierarchy.h"
#include "runtime/linking/LibraryHooks.h"
#include "runtime/linking/LoaderConstraints.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/linking/Modules.h"
#include "runtime/linking/NativeBindings.h"
#include "runtime/linking/Resolution.h"
#include "runtime/linking/SavedClassFile.h"
#include "runtime/linking/Speculative.h"
#include "runtime/linking/Supertypes.h"
#include "runtime/linking/Unloading.h"
#include "runtime/memory/Sections.h"

#include <algorithm>
#include <cstdio>

namespace jaot {
namespace {

struct Counters {
  uint32_t interfaces = 0, hiddenClasses = 0;
};
constinit Saved<Counters> counters{"class counters"};

uint32_t next(uint32_t& counter) { return __atomic_add_fetch(&counter, 1, __ATOMIC_RELAXED); }

std::span<const BasicType> saveTypes(std::span<const BasicType> types) {
  static_assert(sizeof(BasicType) == 1);
  const uint8_t* copy =
      copyToSection({reinterpret_cast<const uint8_t*>(types.data()), types.size()}, MetadataSection::Names);
  return {reinterpret_cast<const BasicType*>(copy), types.size()};
}

std::span<Method> makeMethods(const ClassFile& file, Arena& arena, bool isHidden) {
  std::span<Method> methods = arenaFor(arena, MetadataSection::Methods).makeArray<Method>(file.methods.size());
  for (size_t i = 0; i < methods.size(); ++i) {
    Method& method = methods[i];
    method.describeAs(file.methods[i]);
    method.body->code = file.methods[i].code;
    describeMethod(method, arena);
    method.body->callSites = makeCallSites(method.code(), arena);
    method.isHidden = isHidden;
  }
  return methods;
}

std::span<Field> makeFields(const ClassFile& file, Class* klass) {
  std::vector<MemberInfo> injected =
      klass->loader->isBoot() ? libraryHooks->injectedFields(klass->name) : std::vector<MemberInfo>{};
  Arena& arena = klass->owner->arena;
  std::span<Field> fields =
      arenaFor(arena, MetadataSection::Fields).makeArray<Field>(file.fields.size() + injected.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    Field& field = fields[i];
    field.isInjected = i >= file.fields.size();
    MemberInfo info = field.isInjected ? injected[i - file.fields.size()] : file.fields[i];
    if (field.isInjected) {
      info.name = arenaFor(arena, MetadataSection::Names).copy(info.name);
      info.descriptor = arenaFor(arena, MetadataSection::Names).copy(info.descriptor);
    }
    field.describeAs(info);
    field.holder = klass;
    if (auto constant = field.isStatic() ? field.attributes().find(file.pool(), "ConstantValue") : std::nullopt)
      field.constantIndex = readBig16(constant->data());
    field.type = basicTypeOf(field.descriptor);
  }
  return fields;
}

void setFlags(Class* klass, bool isPrivileged) {
  if (Class* super = klass->super) {
    klass->kind = super->kind;
    klass->referenceStrength = super->referenceStrength;
    klass->hasFinalizer = super->hasFinalizer;
    klass->leadsToOwner |= super->leadsToOwner;
  }
  if (isPrivileged) libraryHooks->applyAnnotations(klass);
  if (klass->loader->isBoot()) libraryHooks->markBootClass(klass);
  klass->library.isEvent |= klass->super && klass->super->library.isEvent;
  Method* finalizer = klass->findMethod("finalize", "()V");
  if (finalizer && !finalizer->isStatic() && !klass->isInterface()) klass->hasFinalizer = finalizer->code().length != 1;
}

/// HotSpot's suffix is an address. This one is a counter, so that snapshots are reproducible.
std::string hiddenName(std::string_view name) {
  char suffix[24];
  std::snprintf(suffix, sizeof suffix, "+0x%016x", next(counters->hiddenClasses));
  return concat(name, suffix);
}

void placeUnder(Class* klass, Class* super) {
  klass->super = super;
  if (!super) return;
  std::ranges::copy(super->display, klass->display);
  klass->depth = super->depth + 1;
}

/// A class that has no metadata yet, so that refusing it leaves nothing behind.
struct Candidate {
  const Definition& definition;
  bool isFromImage, isTrusted;
  Bytes bytes;
  ClassFile& file;
  std::string_view name;
  Supertypes supertypes;
};

[[gnu::noinline]] Result<> check(const Candidate& candidate, Module* module) {
  Loader* loader = candidate.definition.loader;
  Class outline;
  placeUnder(&outline, candidate.supertypes.super);
  outline.name = candidate.name;
  outline.access = candidate.file.access;
  outline.isHidden = candidate.definition.isHidden;
  outline.loader = loader;
  outline.module = module;
  TRY(checkSupertypes(&outline, candidate.supertypes));
  if (outline.super && !outline.isInterface())
    TRY(checkFinalMethods(outline.super, candidate.file.methods, loader, outline.name));
  if (!candidate.isFromImage && !outline.isHidden && findLoadedClass(loader, outline.name))
    return throwDuplicate(&outline);
  return checkLoadAgainstConstraints(loader, &outline);
}

/// What counts against -XX:MaxMetaspaceSize. A limit that is enough on HotSpot must be enough here, so this leaves out
/// what HotSpot keeps elsewhere or in less room: text, fields, and the library, most of which is in its CDS archive.
size_t chargeOf(const Candidate& candidate, bool isOwnersFirst) {
  // An estimate of the least that HotSpot takes for a loader's first class.
  constexpr size_t kSmallestOwner = 2 * kKiB;
  if (candidate.isFromImage) return 0;
  size_t bytes = sizeof(Class) + candidate.file.poolOffsets.size() * sizeof(PoolEntry);
  for (const MethodInfo& method : candidate.file.methods) bytes += sizeof(MethodInfo) + method.code.length;
  return isOwnersFirst ? std::max(bytes, kSmallestOwner) : bytes;
}

/// An upper bound on what the class will allocate, apart from its interface table.
size_t metadataBytesOf(const Candidate& candidate) {
  constexpr size_t kMostArguments = 256, kCallSiteLength = 5;
  const ClassFile& file = candidate.file;
  const Class* super = candidate.supertypes.super;
  size_t bytes = candidate.bytes.size() + file.fields.size() * sizeof(Field) + RuntimePool::sizeFor(file.pool()) +
                 (super ? super->vtableLength * sizeof(MetaPtr<Method>) + super->references.size_bytes() : 0);
  for (const MethodInfo& method : file.methods)
    bytes +=
        sizeof(Method) + sizeof(MethodData) + kMostArguments + method.code.length / kCallSiteLength * sizeof(CallSite);
  return bytes;
}

Result<Class*> build(const Candidate& candidate, Module* module, MetadataOwner* owner) {
  const Definition& definition = candidate.definition;
  Loader* loader = definition.loader;
  ClassFile& file = candidate.file;
  Class* super = candidate.supertypes.super;
  Arena& arena = owner->arena;
  bool isInImage = candidate.isFromImage && candidate.bytes.data() == definition.bytes.data();
  RuntimePool* constants = linkingPolicy.savesClassFiles ? saveClassFile(file, candidate.bytes, isInImage)
                                                         : copyClassFile(file, candidate.bytes, arena);
  std::string_view name = definition.isHidden ? arena.copy(candidate.name) : file.name();

  bool isInterface = file.access & kAccInterface;
  std::span<Method> methods = makeMethods(file, arena, definition.isHidden);
  std::vector<Method*> vtable = isInterface ? std::vector<Method*>{} : buildVirtualTable(super, methods, loader, name);

  Class* klass = allocateClass(loader, owner, super, vtable.size());
  std::ranges::copy(vtable, klass->vtable());
  if (isInterface)
    klass->interfaceId = next(counters->interfaces);
  else if (klass->depth < kDisplaySize)
    klass->display[klass->depth] = klass;
  klass->name = name;
  klass->access = file.access;
  klass->isHidden = definition.isHidden;
  klass->awaitsDefinition =
      definition.isHidden && !linkingPolicy.asksLoaders && definition.nestHost && definition.nestHost->awaitsDefinition;
  klass->nestHost = definition.isHidden && !definition.nestHost ? klass : definition.nestHost;
  klass->module = module;
  klass->interfaces = arena.copy<MetaPtr<Class>>(candidate.supertypes.interfaces);
  klass->methods = methods;
  for (Method& method : methods) {
    method.holder = klass;
    klass->hasInstanceBodies |= !method.is(kAccAbstract | kAccStatic);
  }
  klass->initializer = klass->findMethod("<clinit>", "()V");
  klass->fields = makeFields(file, klass);
  useClassFile(klass, file, constants, candidate.bytes.size());
  for (Method& method : methods) method.body->constants = constants;
  klass->modifiers = sourceModifiers(klass);
  klass->fileHash = linkingPolicy.savesClassFiles ? contentHash(definition.bytes) : 0;
  if (definition.protectionDomain) klass->protectionDomain.set(definition.protectionDomain);
  if (definition.nestHost) unloading::keepAlive(owner, definition.nestHost->owner);

  setFlags(klass, candidate.isTrusted || definition.isPrivileged);
  layOutInstanceFields(klass);
  TRY(buildInterfaceTable(klass));
  TRY(createMirror(klass, definition.classData));
  auto isLinked = [](Class* supertype) { return !supertype || supertype->state != ClassState::Loaded; };
  if (candidate.isTrusted && isLinked(super) && std::ranges::all_of(klass->interfaces, isLinked))
    klass->state = ClassState::Linked;
  return klass;
}

/// Kept out of line, so that the frames of loading a long chain of supertypes stay small.
[[gnu::noinline]] Result<Class*> admit(const Candidate& candidate) {
  Loader* loader = candidate.definition.loader;
  bool ownsItself = candidate.definition.isWeak && linkingPolicy.allowsUnloading;
  if (ownsItself || loader->isCollectable) unloading::collectIfGrown();
  size_t charge = chargeOf(candidate, ownsItself || (loader->isCollectable && !loader->chargedBytes));
  metaspace::Reservation reservation(metadataBytesOf(candidate));
  TRY(metaspace::requireRoom(candidate.isFromImage ? metaspace::User::Vm : metaspace::User::Program, charge));

  Module* module = moduleOfPackage(loader, packageOf(candidate.name));
  TRY(check(candidate, module));

  OwnerHold owner(ownsItself ? unloading::makeCollectable(MetadataOwner::make()) : loader);
  Class* klass = TRY(build(candidate, module, owner.get()));
  if (ownsItself) {
    klass->owner->object.set(klass->mirror());
    unloading::keepAlive(klass->owner, loader);
  }
  metaspace::charge(klass->owner, charge);
  addToHierarchy(klass);
  return klass;
}

} // namespace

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

RuntimePool* copyClassFile(ClassFile& file, Bytes bytes, Arena& arena) {
  const uint8_t* copy = arena.copy(bytes).data();
  auto moved = [&](const void* pointer) {
    return pointer ? copy + (static_cast<const uint8_t*>(pointer) - file.bytes) : nullptr;
  };
  auto moveMember = [&](MemberInfo& member) {
    member.attributes.table = moved(member.attributes.table);
    for (std::string_view* text : {&member.name, &member.descriptor})
      *text = {reinterpret_cast<const char*>(moved(std::to_address(text->begin()))), text->size()};
  };
  std::ranges::for_each(file.fields, moveMember);
  std::ranges::for_each(file.methods, moveMember);
  for (MethodInfo& method : file.methods) method.code.bytecode = moved(method.code.bytecode);
  file.attributes.table = moved(file.attributes.table);
  file.bytes = copy;
  return RuntimePool::make(file.pool(), arena, [&](unsigned index) { return copy + file.poolOffsets[index]; });
}

void useClassFile(Class* klass, const ClassFile& file, RuntimePool* constants, size_t size) {
  klass->pool = constants->pool;
  klass->attributes = file.attributes;
  klass->majorVersion = file.majorVersion;
  klass->minorVersion = file.minorVersion;
  klass->thisIndex = file.thisClass;
  klass->fileSize = size;
  klass->constants = constants;
  constants->attributes = file.attributes;
  constants->holder = klass;
  constants->entry(file.thisClass).target = klass;
}

void describeMethod(Method& method, Arena& arena) {
  std::vector<BasicType> types;
  if (!method.isStatic()) types.push_back(BasicType::Reference);
  for (std::string_view parameter : parameterDescriptors(method.descriptor)) types.push_back(basicTypeOf(parameter));
  method.argumentTypes = linkingPolicy.savesClassFiles ? saveTypes(types) : arena.copy<BasicType>(types);
  for (BasicType type : types) method.argumentSlots += slotCount(type);
  method.returnType = basicTypeOf(returnDescriptor(method.descriptor));
  method.entry = interpreterEntry();
  method.body->data = arenaFor(arena, MetadataSection::MethodData).make<MethodData>();
  method.isConstructor = method.name == "<init>";
  method.isClassInitializer = method.name == "<clinit>";
  if (method.is(kAccAbstract)) method.kind = MethodKind::Abstract;
  if (method.is(kAccNative)) nativeBindings::makeNative(method);
}

Class* allocateClass(Loader* loader, MetadataOwner* owner, Class* super, size_t vtableLength) {
  auto* klass = new (
      arenaFor(owner->arena, MetadataSection::Classes).allocate(sizeof(Class) + vtableLength * sizeof(MetaPtr<Method>)))
      Class;
  klass->loader = loader;
  klass->owner = owner;
  klass->leadsToOwner = owner->isCollectable;
  klass->vtableLength = vtableLength;
  placeUnder(klass, super);
  return klass;
}

Result<Class*> deriveClass(const Definition& definition, bool isFromImage) {
  ASSERT_MAY_SAFEPOINT();
  // The library's hierarchies are shallow, and the VM may need one of its classes at the very end of the stack.
  if (!isFromImage) TRY(requireStack());
  // The caller's bytes may change while they are parsed.
  std::vector<uint8_t> copy;
  if (!isFromImage) copy.assign(definition.bytes.begin(), definition.bytes.end());
  Bytes bytes = isFromImage ? definition.bytes : copy;
  bool isTrusted = isFromImage || definition.loader->isBoot() || definition.loader == platformLoader();
  ParseOptions options{.expectedName = definition.name,
                       .newestVersion = jdk::newestClassVersion(),
                       .previewEnabled = vmOptions.previewEnabled,
                       .trusted = isTrusted};
  Checked<ClassFile> parsed = parseClassFile(bytes, options);
  if (!parsed.ok())
    if (auto explain = onUnparsedClass.load()) explain(definition.name, bytes);
  if (!parsed.ok()) return resolvingSpeculatively ? Thrown{} : throwClassFileError(parsed.error());

  std::string_view name = parsed->name();
  std::string numberedName;
  if (definition.isHidden)
    name = numberedName = hiddenName(definition.name.empty() ? name : definition.name);
  else if (!definition.name.empty() && name != definition.name)
    return failLinkage("NoClassDefFoundError", concat(definition.name, " (wrong name: ", name, ')'));
  if (!isTrusted && name.starts_with("java/"))
    return failLinkage("SecurityException", concat("Prohibited package name: ", dottedName(packageOf(name))));

  Supertypes supertypes = TRY(loadSupertypes(definition, *parsed, name));
  std::vector<uint8_t> completed;
  if (supertypes.super && supertypes.super->library.isEvent)
    completed = libraryHooks->completeEventClass(*parsed, bytes);
  // A class that has no room for more members is left as it is, and records nothing.
  if (Checked<ClassFile> file = completed.empty() ? Error{} : parseClassFile(completed, options); file.ok()) {
    bytes = completed;
    *parsed = file.take();
  }
  return admit({definition, isFromImage, isTrusted, bytes, *parsed, name, std::move(supertypes)});
}

} // namespace jaot
