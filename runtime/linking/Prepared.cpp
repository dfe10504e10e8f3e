#include "runtime/linking/Prepared.h"

#include "runtime/java/CallByName.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/java/Urls.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Lookup.h"
#include "runtime/linking/Modules.h"
#include "runtime/linking/Placeholder.h"
#include "runtime/linking/Policy.h"
#include "runtime/linking/Seals.h"
#include "runtime/sync/Monitor.h"
#include "runtime/threads/Thread.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace jaot {
namespace {

/// Loading, linking and compiling all recurse through supertypes. A class with more levels is left to the loader.
/// The limit is an estimate: far deeper than real hierarchies, and shallow enough for the stack.
constexpr unsigned kMostLevels = 200;

/// The application loader looks for a class only in the module that has its package, if one has.
bool isFoundIn(const PreparedSource& source, std::string_view name) {
  return moduleNameOfPackage(applicationLoader(), packageOf(name)) == source.module;
}

/// One loader's share of the program's classes, while they are prepared.
class ProgramLoader {
public:
  ProgramLoader(Loader* loader, std::span<const PreparedSource> sources) : loader_(loader) {
    for (const PreparedSource& source : sources)
      for (const std::string& name : source.classes)
        if (isFoundIn(source, name)) untried_.emplace(name, &source);
    current = this;
  }
  ~ProgramLoader() { current = nullptr; }
  ProgramLoader(const ProgramLoader&) = delete;
  ProgramLoader& operator=(const ProgramLoader&) = delete;

  static Result<Class*> loadFor(Loader* loader, std::string_view name) {
    return current && current->loader_ == loader ? current->load(name) : nullptr;
  }

private:
  /// Each class is tried once, so that one which many others need fails only once.
  Result<Class*> load(std::string_view name) {
    auto found = nesting_ < kMostLevels ? untried_.extract(name) : decltype(untried_)::node_type();
    if (!found) return nullptr;
    Checked<std::vector<uint8_t>> bytes = found.mapped()->read(name);
    if (!bytes.ok()) return nullptr;
    ++nesting_;
    Result<Class*> derived = deriveClass({.loader = loader_, .name = name, .bytes = *bytes}, /*isFromImage=*/false);
    --nesting_;
    Class* klass = TRY(derived);
    unsigned below = levels_[klass->super.get()];
    for (Class* interface : klass->interfaces) below = std::max(below, levels_[interface]);
    if (below >= kMostLevels) return nullptr;
    levels_[klass] = below + 1;
    klass->awaitsDefinition = !loader_->isPlaceholder;
    return registerClass(klass);
  }

  static inline ProgramLoader* current = nullptr;
  Loader* loader_;
  std::unordered_map<std::string_view, const PreparedSource*> untried_;
  std::unordered_map<const Class*, unsigned> levels_;
  unsigned nesting_ = 0;
};

GuardedPackages guardedInSnapshot = GuardedPackages::None;

constinit KnownMethod findClass{known::classLoader, "findClass", "(Ljava/lang/String;)Ljava/lang/Class;"},
    loadingLock{known::classLoader, "getClassLoadingLock"},
    defineInModule{known::classLoader, "definePackage", "(Ljava/lang/String;Ljava/lang/Module;)Ljava/lang/Package;"},
    definePackageMethod{known::classLoader, "definePackage",
                        "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;"
                        "Ljava/lang/String;Ljava/lang/String;Ljava/net/URL;)Ljava/lang/Package;"};

/// The loader would do this when it defined the package's first class.
Result<> definePackage(std::string_view package, std::span<const PreparedSource> classPath,
                       const PreparedSource& source) {
  Object *loader = applicationLoader()->object.get(), *packageName = TRY(newString(dottedName(package)));
  if (!source.module.empty())
    return call(defineInModule, loader, packageName, moduleObject(moduleOfPackage(applicationLoader(), package)));
  auto text = [&](std::string_view name) -> Result<Object*> {
    std::optional<std::string> value = source.attribute(package, name);
    return value ? newString(*value) : nullptr;
  };
  // Any URL gives the package room for the one that a run will find.
  Object* sealBase = source.seals(package) ? TRY(newFileUrl(TRY(newString("/")))) : nullptr;
  Object* defined = TRY(call<Object*>(definePackageMethod, loader, packageName, TRY(text("Specification-Title")),
                                      TRY(text("Specification-Version")), TRY(text("Specification-Vendor")),
                                      TRY(text("Implementation-Title")), TRY(text("Implementation-Version")),
                                      TRY(text("Implementation-Vendor")), sealBase));
  if (sealBase) seals::add(defined, classPath, source);
  return {};
}

/// Drops the pending exception if a faulty class explains it. Any other error is the VM's, and stops the build.
Result<> excuseClass() {
  if (!pendingExceptionIs("java/lang/LinkageError") && !pendingExceptionIs("java/lang/SecurityException"))
    return Thrown{};
  takePendingException();
  return {};
}

/// Null if it cannot be loaded, or if the loader gets it from elsewhere.
Result<Class*> loadOwnClass(Loader* loader, const PreparedSource& source, std::string_view name) {
  if (!isFoundIn(source, name)) return nullptr;
  Result<Class*> loaded = loadClassOrNull(loader, name);
  if (!loaded.ok()) TRY(excuseClass());
  Class* klass = loaded.ok() ? *loaded : nullptr;
  return klass && klass->loader == loader ? klass : nullptr;
}

Result<> link(Class* klass, PreparedClasses& prepared) {
  if (linkClass(klass).ok()) {
    prepared.linked.push_back(klass);
    return {};
  }
  if (pendingExceptionIs("java/lang/VerifyError") || pendingExceptionIs("java/lang/ClassFormatError"))
    prepared.unverifiable.emplace_back(klass, toModifiedUtf8(detailMessage(Thread::current().pendingException.get())));
  return excuseClass();
}

/// Whether the application loader might consult a security manager before it loads this class.
bool mayBeGuarded(std::string_view name) {
  bool isUsuallyGuarded = name.starts_with("sun/misc/") || name.starts_with("sun/reflect/");
  if (!linkingPolicy.asksLoaders) return isUsuallyGuarded && guardedInSnapshot != GuardedPackages::None;
  static Field* manager = known::system->findField("security");
  return manager && (isUsuallyGuarded || known::system->mirror()->get<Object*>(manager->offset));
}

} // namespace

Result<Class*> loadWithoutLoader(Loader* loader, std::string_view name) {
  if (loader == placeholder::loader()) {
    Class* klass = TRY(loadClassOrNull(applicationLoader(), name));
    return klass ? klass : ProgramLoader::loadFor(loader, name);
  }
  if (loader != applicationLoader() && loader != platformLoader()) return nullptr;
  if (loader == applicationLoader() && mayBeGuarded(name)) return nullptr;
  // These loaders send a package of the boot layer straight to the loader of its module.
  for (Loader* owner : {bootLoader(), platformLoader(), applicationLoader()}) {
    if (moduleNameOfPackage(owner, packageOf(name)).empty()) continue;
    if (!owner->isBoot() && linkingPolicy.asksLoaders) return findLoadedClass(owner, name);
    Class* klass = TRY(loadFromImage(owner, name));
    return klass ? klass : ProgramLoader::loadFor(owner, name);
  }
  return ProgramLoader::loadFor(loader, name);
}

Result<PreparedClasses> prepareClasses(std::span<const PreparedSource> classPath, GuardedPackages guarded,
                                       const std::set<std::string>& leading) {
  guardedInSnapshot = guarded;
  PreparedClasses prepared;
  std::set<std::string_view> packages;
  ProgramLoader loader(applicationLoader(), classPath);
  for (const PreparedSource& source : classPath)
    for (const std::string& name : source.classes)
      if (leading.contains(name)) TRY(loadOwnClass(applicationLoader(), source, name));
  for (const PreparedSource& source : classPath)
    for (const std::string& name : source.classes) {
      Class* klass = TRY(loadOwnClass(applicationLoader(), source, name));
      if (!klass) continue;
      if (std::string_view package = packageOf(klass->name); !package.empty() && packages.insert(package).second)
        TRY(definePackage(package, classPath, source));
      TRY(link(klass, prepared));
    }
  std::ranges::for_each(prepared.linked, initializeIfTrivial);
  return prepared;
}

Result<PreparedClasses> prepareForAdoption(const PreparedSource& source) {
  PreparedClasses prepared;
  ProgramLoader loader(TRY(placeholder::create()), {&source, 1});
  for (const std::string& name : source.classes)
    if (Class* klass = TRY(loadOwnClass(placeholder::loader(), source, name))) TRY(link(klass, prepared));
  return prepared;
}

Result<> forgetPreparedClassPath() {
  forgetClasses(applicationLoader(), [](const Class* klass) { return !klass->module->isNamed(); });
  Object* packages = KnownField<Object*>{known::classLoader, "packages"}.get(applicationLoader()->object.get());
  return callByName<void>(packages, "clear");
}

Result<> ensureDefined(Class* klass) {
  // Opening the jar may ask for the access control context, and so for the domains of the classes on the stack.
  // That context does not matter, so the nested request is ignored.
  static constinit thread_local bool isDefining = false;
  if (!klass->awaitsDefinition || !linkingPolicy.asksLoaders || isDefining) return {};
  if (klass->isHidden) {
    TRY(ensureDefined(klass->nestHost));
    klass->protectionDomain.set(klass->nestHost->protectionDomain.get());
    klass->awaitsDefinition = false;
    return {};
  }
  Object* loader = klass->loader->object.get();
  Object* name = TRY(newString(klass->externalName()));
  Object* lock = TRY(callVirtual<Object*>(loadingLock, loader, name));
  monitor::enter(lock);
  isDefining = true;
  Result<> defined = klass->awaitsDefinition ? callVirtual(findClass, loader, name) : Result<>{};
  isDefining = false;
  TRY(monitor::exit(lock));
  return defined;
}

} // namespace jaot
