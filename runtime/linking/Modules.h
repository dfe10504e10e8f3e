// The VM's view of the module graph, which the class library defines through java.lang.Module's natives.
#pragma once

#include "runtime/java/Locations.h"
#include "runtime/linking/Loading.h"
#include "runtime/model/Module.h"

namespace jaot {

/// The module of a class that a loader defines in a package. Until java.base is defined, every boot class is in it.
/// Never a safepoint.
Module* moduleOfPackage(Loader* loader, std::string_view package);
/// The named module that the loader has this package in; empty if none. Unlike the above, it adds no package.
std::string_view moduleNameOfPackage(Loader* loader, std::string_view package);
/// Null for java.base until it is defined; defining it sets `module` in the mirrors made before.
Object* moduleObject(Module* module);
/// Whether the boot loader may look for a package in the module image: only java.base's until the module system
/// is up, and then those of the modules defined to it.
bool isVisibleToBootLoader(std::string_view package, std::string_view moduleInImage);

struct ModuleDefinition {
  Object* object = nullptr;
  std::string name, version, location;
  bool isOpen = false;
  /// Internal names.
  std::vector<std::string> packages;
};

Result<> defineModule(const ModuleDefinition& definition);
void setBootUnnamedModule(Object* object);
/// The Module of a java.lang.Module; null for a named one that was never defined.
Result<Module*> moduleOf(Object* object);
/// A null `to` stands for every unnamed module.
void addReads(Module* from, Module* to);

enum class ExportScope : uint8_t { OneModule, AllUnnamed, All };
/// `to` counts only for OneModule.
Result<> addExport(Module* from, std::string_view package, ExportScope scope, Module* to = nullptr);

/// Whether any other module may use the package.
bool isExportedAtAll(Module* module, std::string_view package);

/// The packages in which the boot loader has defined a class, sorted.
std::vector<std::string> bootPackageNames();
/// Where the module of such a package came from ("jrt:/java.base"); empty for any other package.
std::string_view bootPackageLocation(std::string_view package);
/// For a package of the unnamed module that has a class. The first call counts.
void setBootPackageLocation(std::string_view package, std::string_view location);

/// Why `from` may not use the public class `to`, in HotSpot's words; empty if it may (JVMS §5.4.4).
std::string moduleAccessFailure(Class* from, Class* to);

/// ", parent loader 'app'", which follows a location in a LinkageError; empty for the JDK's three loaders.
std::string describeParentLoader(Loader* loader);

/// Drops the modules of dead loaders from the graph, and frees what they have outside their arenas.
void forgetModules(DeathTest isDead);

} // namespace jaot
