#include "runtime/linking/Modules.h"

#include "runtime/base/Mutex.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/memory/MetaMap.h"
#include "runtime/threads/Thread.h"

#include <algorithm>
#include <charconv>
#include <set>

namespace jaot {

struct Package {
  MetaPtr<Module> module;
  ModuleList exportedTo;
  /// Only for one of the boot loader's appended class path.
  MetaPtr<std::string_view> location;
  bool isExportedToAll = false, isExportedToUnnamed = false, hasClasses = false;
};

/// A loader's named modules, and its packages: all of theirs, and those in which it has defined a class.
struct PackageTable {
  MetaMap<std::string_view, Package> packages;
  ModuleList modules;
};

namespace {

constexpr std::string_view kJavaBase = "java.base";

constinit KnownField<int32_t> vmModuleField{known::module, "vmModule"};
constinit KnownField<Object*> moduleLoaderField{known::module, "loader"}, moduleNameField{known::module, "name"},
    unnamedModuleField{known::classLoader, "unnamedModule"}, parentField{known::classLoader, "parent"},
    mirrorModuleField{known::classClass, "module"};

constinit Saved<Module> savedJavaBase{"java.base"};
/// Guards every table and list in this file.
constinit Mutex graphLock{"module graph"};
/// The lists that may name a module of a collectable loader, each with the module that it belongs to.
[[clang::no_destroy]] std::set<std::pair<const Module*, ModuleList*>> listsToPrune;

Module* javaBase() {
  Module* module = &*savedJavaBase;
  if (!module->isNamed()) {
    module->name = metadata::copy(kJavaBase);
    module->loader = bootLoader();
  }
  return module;
}

bool contains(const ModuleList& list, Module* module) {
  return std::ranges::any_of(list, [&](Module* member) { return member == module; });
}

void addOnce(const Module* holder, ModuleList& list, Module* module) {
  ASSERT(graphLock.isHeld());
  if (!contains(list, module)) list.emplace_back(module);
  if (module->loader->isCollectable) listsToPrune.emplace(holder, &list);
}

PackageTable& tableOf(Loader* loader) {
  ASSERT(graphLock.isHeld());
  if (!loader->packages) loader->packages = loader->arena.make<PackageTable>();
  return *loader->packages;
}

Package* findPackage(Loader* loader, std::string_view name) {
  auto& packages = tableOf(loader).packages;
  auto found = packages.find(name);
  return found == packages.end() ? nullptr : &found->second;
}

Package* addPackage(Module* module, std::string_view name) {
  Package& package = tableOf(module->loader).packages[module->loader->arena.copy(name)];
  package.module = module;
  return &package;
}

Module* makeModule(Loader* loader) {
  auto* module = loader->arena.make<Module>();
  module->loader = loader;
  return module;
}

Module* unnamedModuleOf(Loader* loader) {
  ASSERT(graphLock.isHeld());
  if (!loader->unnamedModule) loader->unnamedModule = makeModule(loader);
  return loader->unnamedModule;
}

/// The boot loader makes classes before their java.lang.Module exists.
void setModuleInMirrors(Module* module) {
  uint32_t offset = mirrorModuleField.field()->offset;
  forEachClass([&](Class* klass) {
    if (klass->module == module && klass->mirror()) klass->mirror()->set(offset, module->object.get());
  });
}

/// Why a loader cannot have this module beside those that it has; empty if it can.
std::string findConflict(Loader* loader, const ModuleDefinition& definition) {
  for (Module* module : tableOf(loader).modules)
    if (module->name == definition.name) return concat("Module ", definition.name, " is already defined");
  for (const std::string& name : definition.packages) {
    Package* package = findPackage(loader, name);
    if (!package || package->module->name == definition.name) continue;
    Module* owner = package->module;
    return concat("Package ", name, " for module ", definition.name, " is already in ",
                  owner->isNamed() ? concat("another module, ", owner->name, ',') : "the unnamed module",
                  " defined to the class loader");
  }
  return {};
}

Checked<Module*> addModule(Loader* loader, const ModuleDefinition& definition) {
  std::lock_guard guard(graphLock);
  if (std::string conflict = findConflict(loader, definition); !conflict.empty()) return Error{conflict};
  Module* module = definition.name == kJavaBase ? javaBase() : makeModule(loader);
  module->name = loader->arena.copy(std::string_view{definition.name});
  module->version = loader->arena.copy(std::string_view{definition.version});
  module->location = loader->arena.copy(std::string_view{definition.location});
  module->isOpen = definition.isOpen;
  module->object.set(definition.object);
  for (const std::string& name : definition.packages)
    if (!findPackage(loader, name)) addPackage(module, name);
  tableOf(loader).modules.emplace_back(module);
  return module;
}

Checked<> exportPackage(Module* from, std::string_view name, ExportScope scope, Module* to) {
  std::lock_guard guard(graphLock);
  Package* package = findPackage(from->loader, name);
  if (!package) return Error{concat("Package ", name, " not found in from_module ", from->name)};
  if (package->module != from)
    return Error{
        concat("Package: ", name, " found in module ", package->module->name, ", not in from_module: ", from->name)};
  switch (scope) {
  case ExportScope::OneModule: addOnce(from, package->exportedTo, to); break;
  case ExportScope::AllUnnamed: package->isExportedToUnnamed = true; break;
  case ExportScope::All: package->isExportedToAll = true; break;
  }
  return {};
}

bool reads(Module* from, Module* to) {
  if (!from->isNamed() || to == javaBase()) return true;
  std::lock_guard guard(graphLock);
  return (!to->isNamed() && from->readsAllUnnamed) || contains(from->reads, to);
}

bool exports(Module* owner, std::string_view name, Module* user) {
  // Before java.base is defined, nothing has been exported yet and everything is in it.
  if (!owner->isNamed() || owner->isOpen || !owner->object.get()) return true;
  std::lock_guard guard(graphLock);
  Package* package = findPackage(owner->loader, name);
  return package && (package->isExportedToAll || (package->isExportedToUnnamed && !user->isNamed()) ||
                     contains(package->exportedTo, user));
}

std::string_view locationOf(const Package& package) {
  return package.location ? *package.location : package.hasClasses ? package.module->location : "";
}

/// As Module.toString gives it.
std::string describeModule(Module* module) {
  if (module->isNamed()) return concat("module ", module->name);
  char digits[8];
  auto hash = static_cast<uint32_t>(heap::identityHash(moduleObject(module)));
  return concat("unnamed module @0x", std::string_view{digits, std::to_chars(digits, std::end(digits), hash, 16).ptr});
}

} // namespace

Module* moduleOfPackage(Loader* loader, std::string_view name) {
  NoSafepointScope noSafepoint;
  std::lock_guard guard(graphLock);
  Package* package = findPackage(loader, name);
  if (!package) {
    bool isBooting = loader->isBoot() && !javaBase()->object.get();
    package = addPackage(isBooting ? javaBase() : unnamedModuleOf(loader), name);
  }
  // Tested first, to keep a saved page clean.
  if (!package->hasClasses) package->hasClasses = true;
  return package->module;
}

std::string_view moduleNameOfPackage(Loader* loader, std::string_view name) {
  std::lock_guard guard(graphLock);
  Package* package = findPackage(loader, name);
  return package ? package->module->name : "";
}

Object* moduleObject(Module* module) {
  if (module->isNamed() || module->loader->isBoot()) return module->object.get();
  return unnamedModuleField.get(module->loader->object.get());
}

bool isVisibleToBootLoader(std::string_view name, std::string_view moduleInImage) {
  if (moduleInImage == kJavaBase) return true;
  std::lock_guard guard(graphLock);
  Package* package = findPackage(bootLoader(), name);
  return package && package->module->isNamed() && package->module->name == moduleInImage;
}

Result<> defineModule(const ModuleDefinition& definition) {
  Loader* loader = TRY(admitLoader(moduleLoaderField.get(definition.object)));
  size_t mostBytes = 0;
  for (std::string_view name : definition.packages) mostBytes += name.size() + 2 * sizeof(Package);
  metaspace::Reservation reservation(mostBytes);
  TRY(metaspace::requireRoom());
  if (definition.name == kJavaBase && !loader->isBoot())
    return throwIllegalArgument("Class loader must be the boot class loader");
  for (std::string_view name : definition.packages)
    if ((name == "java" || name.starts_with("java/")) && !isJdkLoader(loader))
      return throwIllegalArgument(concat("Class loader (instance of): ", loader->object.get()->klass->externalName(),
                                         " tried to define prohibited package name: ", dottedName(name)));
  Checked<Module*> module = addModule(loader, definition);
  if (!module.ok()) return throwNew("java/lang/IllegalStateException", module.error().message);
  vmModuleField.set(definition.object, static_cast<int32_t>(reinterpret_cast<uintptr_t>(*module)));
  if (*module == javaBase()) setModuleInMirrors(*module);
  return {};
}

void setBootUnnamedModule(Object* object) {
  Module* module = moduleOf(object).take();
  module->object.set(object);
  setModuleInMirrors(module);
}

Result<Module*> moduleOf(Object* object) {
  if (moduleNameField.get(object)) return reinterpret_cast<Module*>(static_cast<uintptr_t>(vmModuleField.get(object)));
  Loader* loader = TRY(admitLoader(moduleLoaderField.get(object)));
  std::lock_guard guard(graphLock);
  return unnamedModuleOf(loader);
}

void addReads(Module* from, Module* to) {
  if (!from->isNamed() || from == to) return;
  std::lock_guard guard(graphLock);
  if (to)
    addOnce(from, from->reads, to);
  else
    from->readsAllUnnamed = true;
}

Result<> addExport(Module* from, std::string_view package, ExportScope scope, Module* to) {
  if (!from->isNamed() || from->isOpen) return {};
  Checked<> exported = exportPackage(from, package, scope, to);
  if (!exported.ok()) return throwIllegalArgument(exported.error().message);
  return {};
}

void forgetModules(DeathTest isDead) {
  ASSERT(threads::isWorldStopped());
  std::erase_if(listsToPrune, [&](auto entry) { return isDead(entry.first); });
  for (auto [holder, list] : listsToPrune) std::erase_if(*list, [&](Module* module) { return isDead(module); });
  for (Loader* loader : collectableLoaders()) {
    if (!isDead(loader) || !loader->packages) continue;
    for (Module* module : loader->packages->modules) module->~Module();
    loader->packages->~PackageTable();
  }
}

std::vector<std::string> bootPackageNames() {
  std::lock_guard guard(graphLock);
  std::vector<std::string> names;
  for (const auto& [name, package] : tableOf(bootLoader()).packages)
    if (!locationOf(package).empty()) names.emplace_back(name);
  std::ranges::sort(names);
  return names;
}

std::string_view bootPackageLocation(std::string_view name) {
  std::lock_guard guard(graphLock);
  Package* package = findPackage(bootLoader(), name);
  return package ? locationOf(*package) : std::string_view{};
}

void setBootPackageLocation(std::string_view name, std::string_view location) {
  std::lock_guard guard(graphLock);
  Package* package = findPackage(bootLoader(), name);
  if (package->location) return;
  package->location = bootLoader()->arena.make<std::string_view>();
  *package->location = bootLoader()->arena.copy(location);
}

bool isExportedAtAll(Module* module, std::string_view package) {
  if (!module->isNamed() || module->isOpen) return true;
  std::lock_guard guard(graphLock);
  auto found = module->loader->packages->packages.find(package);
  return found != module->loader->packages->packages.end() &&
         (found->second.isExportedToAll || found->second.isExportedToUnnamed || !found->second.exportedTo.empty());
}

std::string moduleAccessFailure(Class* from, Class* to) {
  to = to->elementClass();
  Module *user = from->module, *owner = to->module;
  if (to->isPrimitive() || user == owner) return {};
  std::string_view package = packageOf(to->name);
  bool isRead = reads(user, owner);
  if (isRead && exports(owner, package, user)) return {};
  std::string userText = describeModule(user), ownerText = describeModule(owner);
  return concat("class ", from->externalName(), " (in ", userText, ") cannot access class ", to->externalName(),
                " (in ", ownerText, ") because ",
                isRead ? concat(ownerText, " does not export ", dottedName(package), " to ", userText)
                       : concat(userText, " does not read ", ownerText));
}

std::string describeParentLoader(Loader* loader) {
  Object* object = loader->object.get();
  if (!object || extendsBootClass(object->klass, "jdk/internal/loader/BuiltinClassLoader")) return {};
  return concat(", parent loader ", describeLoader(loaderOf(parentField.get(object))));
}

} // namespace jaot
