#include "runtime/linking/Loading.h"

#include "frontend/support/Hash.h"
#include "runtime/base/Log.h"
#include "runtime/base/Mutex.h"
#include "runtime/base/Options.h"
#include "runtime/java/Call.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/LoaderConstraints.h"
#include "runtime/linking/Lookup.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/linking/Modules.h"
#include "runtime/linking/PackageAccess.h"
#include "runtime/linking/Placeholder.h"
#include "runtime/linking/Speculative.h"
#include "runtime/linking/Transformation.h"
#include "runtime/linking/Unloading.h"
#include "runtime/linking/Withholding.h"
#include "runtime/memory/ProbingTable.h"
#include "runtime/sync/Monitor.h"
#include "runtime/threads/Thread.h"
#include "runtime/threads/ToolEvents.h"

#include <algorithm>
#include <cstdio>

namespace jaot {

struct ClassTable : ProbingTable<MetaPtr<Class>, MetaAllocator> {
  Class* named(std::string_view name) const {
    return find(shorten(contentHash(name)), [&](const Class* klass) { return klass->name == name; });
  }
};

namespace {

struct Loaders {
  Loader boot;
  uint32_t lastId = 0;
  int64_t loadedCount = 0;
  /// In chunks, so that adding a class to a restored VM copies nothing.
  MetaVector<MetaVector<MetaPtr<Class>>> allClasses;
};

constinit Saved<Loaders> loaders{"loaders"};
constinit Mutex tableLock{"class tables"};
[[clang::no_destroy]] constinit std::vector<Loader*> collectable;

constinit KnownClass classLoaders{"jdk/internal/loader/ClassLoaders"};
constinit KnownField<uint32_t> vmLoader{known::classLoader, "vmLoader"};
constinit KnownField<Object*> parallelLockMap{known::classLoader, "parallelLockMap"},
    parentLoader{known::classLoader, "parent"}, platformLoaderField{classLoaders, "PLATFORM_LOADER"},
    applicationLoaderField{classLoaders, "APP_LOADER"};
constinit KnownMethod loadClassMethod{known::classLoader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;"};

Class* lookUp(Loader* loader, std::string_view name) {
  std::lock_guard guard(tableLock);
  return loader->classes ? loader->classes->named(name) : nullptr;
}

Class* enter(Loader* loader, Class* klass) {
  std::lock_guard guard(tableLock);
  if (!loader->classes) loader->classes = loader->arena.make<ClassTable>();
  ClassTable& table = *loader->classes;
  if (Class* known = table.named(klass->name)) return known;
  if (table.isCrowded()) table.assign(table.liveEntries());
  return table.add({ClassTable::shorten(contentHash(klass->name)), klass}).value;
}

/// The class has just become known to its loader.
Class* announce(Class* klass) {
  if (!awaitsAdoption(klass)) ++std::atomic_ref(loaders->loadedCount);
  if (logging::isOn(LogTopic::ClassLoad)) {
    std::string_view source = klass->module->location;
    logging::write(LogTopic::ClassLoad, concat(klass->externalName(), source.empty() ? "" : " source: ", source));
  }
  if (!isLoadingWatched || resolvingSpeculatively) return klass;
  OwnerHold hold(klass->owner);
  bool isLinked = klass->state != ClassState::Loaded;
  notifyTools(ToolEvent::ClassLoaded, {.klass = klass});
  if (isLinked) notifyTools(ToolEvent::ClassLinked, {.klass = klass});
  return klass;
}

Result<Class*> askLoader(Loader* loader, std::string_view name) {
  ASSERT(mayAskLoaders());
  ASSERT_MAY_SAFEPOINT();
  Object* object = loader->object.get();
  Object* javaName = TRY(newString(dottedName(name)));
  // A loader that is not parallel capable relies on the VM to hold its lock.
  bool needsLock = !parallelLockMap.get(object);
  if (needsLock) monitor::enter(object);
  Result<Mirror*> mirror = callVirtual<Mirror*>(loadClassMethod, object, javaName);
  if (needsLock) TRY(monitor::exit(object));
  Mirror* found = TRY(mirror);
  if (!found || found->reflected->name != name) return nullptr;
  TRY(metaspace::requireRoom(loader->isCollectable ? metaspace::User::Program : metaspace::User::Vm));
  TRY(checkLoadAgainstConstraints(loader, found->reflected));
  unloading::keepAlive(loader, found->reflected->loader);
  return enter(loader, found->reflected);
}

std::optional<BasicType> primitiveOf(std::string_view descriptor) {
  if (descriptor.size() != 1 || std::string_view("ZBCSIJFD").find(descriptor[0]) == std::string_view::npos) return {};
  return basicTypeOf(descriptor);
}

bool isClassDescriptor(std::string_view text) {
  return text.size() > 2 && text[0] == 'L' && text[1] != '[' && text.back() == ';';
}

/// Names come from Class.forName too, so they may be malformed.
Result<Class*> loadArrayClass(Loader* loader, std::string_view name) {
  size_t dimensions = name.find_first_not_of('[');
  if (dimensions > kMostDimensions) return nullptr;
  std::string_view element = name.substr(dimensions);
  Class* klass = nullptr;
  if (auto primitive = primitiveOf(element))
    klass = primitiveClass(*primitive);
  else if (isClassDescriptor(element))
    klass = TRY(loadClassOrNull(loader, element.substr(1, element.size() - 2)));
  for (; klass && dimensions; --dimensions) klass = TRY(arrayClassOf(klass));
  return klass;
}

Loader* libraryLoader(Published<Loader*>& cached, KnownField<Object*>& field) {
  if (Loader* known = cached) return known;
  Class* holder = lookUp(bootLoader(), "jdk/internal/loader/ClassLoaders");
  return holder && holder->isInitialized() ? cached.setIfNull(loaderOf(field.getStatic())) : nullptr;
}

} // namespace

Loader* bootLoader() { return &loaders->boot; }

Loader* platformLoader() {
  static constinit Published<Loader*> loader;
  return libraryLoader(loader, platformLoaderField);
}

Loader* applicationLoader() {
  static constinit Published<Loader*> loader;
  return libraryLoader(loader, applicationLoaderField);
}

Loader* existingLoaderOf(Object* classLoader) {
  return reinterpret_cast<Loader*>(uintptr_t{vmLoader.atomicIn(classLoader).load(std::memory_order_acquire)});
}

Loader* loaderOf(Object* classLoader) {
  NoSafepointScope noSafepoint;
  if (!classLoader) return bootLoader();
  if (Loader* known = existingLoaderOf(classLoader)) return known;
  std::lock_guard guard(tableLock);
  if (Loader* known = existingLoaderOf(classLoader)) return known;
  auto* loader = MetadataOwner::make<Loader>();
  loader->id = ++loaders->lastId;
  loader->object.set(classLoader);
  if (linkingPolicy.allowsUnloading && !classLoader->klass->name.starts_with("jdk/internal/loader/ClassLoaders$")) {
    unloading::makeCollectable(loader);
    collectable.push_back(loader);
  }
  vmLoader.atomicIn(classLoader).store(reinterpret_cast<uintptr_t>(loader), std::memory_order_release);
  return loader;
}

Result<Loader*> admitLoader(Object* classLoader) {
  if (classLoader && !existingLoaderOf(classLoader)) {
    unloading::collectIfGrown();
    TRY(metaspace::requireRoom());
  }
  return loaderOf(classLoader);
}

std::span<Loader* const> collectableLoaders() {
  ASSERT(threads::isWorldStopped());
  return collectable;
}

void forgetLoaders(DeathTest isDead) {
  ASSERT(threads::isWorldStopped());
  std::lock_guard guard(tableLock);
  auto& chunks = loaders->allClasses;
  for (auto& chunk : chunks) std::erase_if(chunk, [&](Class* klass) { return isDead(klass); });
  std::erase_if(chunks, [](const auto& chunk) { return chunk.empty(); });
  for (Loader* loader : collectable)
    if (isDead(loader) && loader->classes) loader->classes->~ClassTable();
  std::erase_if(collectable, isDead);
}

void forgetClasses(Loader* loader, FunctionRef<bool(const Class*)> isForgotten) {
  std::lock_guard guard(tableLock);
  if (!loader->classes) return;
  int64_t count = 0;
  loader->classes->forEachValue([&](MetaPtr<Class>& klass) {
    if (isForgotten(klass)) klass = nullptr, ++count;
  });
  if (!loader->isPlaceholder) std::atomic_ref(loaders->loadedCount) -= count;
}

Class* findLoadedClass(Loader* loader, std::string_view name) {
  NoSafepointScope noSafepoint;
  if (!name.starts_with('[')) return lookUp(loader, name);
  name.remove_prefix(1);
  Class* component = nullptr;
  if (auto primitive = primitiveOf(name))
    component = primitiveClass(*primitive);
  else if (name.starts_with('['))
    component = findLoadedClass(loader, name);
  else if (isClassDescriptor(name))
    component = lookUp(loader, name.substr(1, name.size() - 2));
  return component ? component->arrayClass.get() : nullptr;
}

Result<Class*> loadClassOrNull(Loader* loader, std::string_view name) {
  if (name.starts_with('[')) return loadArrayClass(loader, name);
  if (loader->isBoot()) return loadFromImage(loader, name);
  if (Class* known = lookUp(loader, name)) return known;
  // The loader of a reflection accessor exists only to hold that class, and delegates everything to its parent.
  if (Object* object = loader->object.get(); object->klass->name == "jdk/internal/reflect/DelegatingClassLoader")
    return loadClassOrNull(loaderOf(parentLoader.get(object)), name);
  if (!mayAskLoaders()) return loadWithoutLoader(loader, name);
  return askLoader(loader, name);
}

Result<Class*> loadClass(Loader* loader, std::string_view name) {
  Result<Class*> klass = loadClassOrNull(loader, name);
  if (klass.ok()) return *klass ? klass : failLinkage("NoClassDefFoundError", name);
  if (resolvingSpeculatively || !pendingExceptionIs("java/lang/ClassNotFoundException")) return Thrown{};
  return failLinkage("NoClassDefFoundError", name, takePendingException());
}

Result<Class*> loadClassFor(Class* user, std::string_view name) {
  Class* klass = TRY(loadClass(user->loader, name));
  TRY(checkPackageAccess(user->loader, user, klass));
  return klass;
}

Result<Class*> loadTypeFor(Class* user, std::string_view descriptor) {
  if (descriptor.size() == 1) return primitiveClass(basicTypeOf(descriptor));
  return loadClassFor(user, descriptor[0] == 'L' ? descriptor.substr(1, descriptor.size() - 2) : descriptor);
}

Class* loadClassSpeculatively(Loader* loader, std::string_view name) {
  return speculatively([&] { return loadClassOrNull(loader, name); }).value_or(nullptr);
}

void listClass(Class* klass) {
  // An estimate: 1 KB, so adding a class to a restored VM dirties at most two saved pages of the list.
  constexpr size_t kChunkSize = 256;
  std::lock_guard guard(tableLock);
  auto& chunks = loaders->allClasses;
  if (chunks.empty() || chunks.back().size() == kChunkSize) chunks.emplace_back().reserve(kChunkSize);
  chunks.back().emplace_back(klass);
}

Class* registerClass(Class* klass) {
  Class* winner = klass->isHidden ? klass : enter(klass->loader, klass);
  if (winner != klass) return winner;
  listClass(klass);
  return announce(klass);
}

Class* registerAdopted(Class* klass) {
  Class* winner = enter(klass->loader, klass);
  return winner == klass ? announce(klass) : winner;
}

Thrown throwDuplicate(Class* klass) {
  return failLinkage("LinkageError", concat("loader ", describeLoader(klass->loader), " attempted duplicate ",
                                            kindWord(klass), " definition for ", klass->externalName(), ". (",
                                            describeLocation(klass), describeParentLoader(klass->loader), ')'));
}

Result<Class*> defineClass(const Definition& definition) {
  Class* prepared = definition.isHidden ? nullptr : lookUp(definition.loader, definition.name);
  if (prepared && prepared->awaitsDefinition && prepared->fileHash == contentHash(definition.bytes)) {
    prepared->protectionDomain.set(definition.protectionDomain);
    prepared->awaitsDefinition = false;
    return prepared;
  }
  return defineTransformed(definition, [](const Definition& transformed, bool /*isChanged*/) -> Result<Class*> {
    if (Class* readmitted = TRY(withholding::readmit(transformed))) return readmitted;
    if (Class* adopted = TRY(adopt(transformed))) return adopted;
    Class* klass = TRY(deriveClass(transformed, /*isFromImage=*/false));
    if (registerClass(klass) != klass) return throwDuplicate(klass);
    if (awaitsAdoption(klass)) placeholder::noteHiddenClass(klass);
    return klass;
  });
}

int64_t loadedClassCount() { return std::atomic_ref(loaders->loadedCount); }

bool isVisibleToTools(Class* klass) {
  Class* element = klass->elementClass();
  return !klass->isPrimitive() && !awaitsAdoption(element) && !withholding::isWithheld(element);
}

void forEachClass(FunctionRef<void(Class*)> visit) {
  unloading::Pause pause{unloading::Pause::AtOnce{}};
  std::vector<Class*> classes;
  {
    std::lock_guard guard(tableLock);
    for (auto& chunk : loaders->allClasses) classes.insert(classes.end(), chunk.begin(), chunk.end());
  }
  for (Class* klass : classes) visit(klass);
}

} // namespace jaot
