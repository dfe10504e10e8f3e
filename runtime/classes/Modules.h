// The VM's view of the module graph, which the class library defines through java.lang.Module's natives.
#pragma once

#include "runtime/classes/Loading.h"

namespace jaot {

/// The module of a class that a loader defines in a package. Until java.base is defined, every boot class is in it.
/// Never a safepoint.
Module* moduleOfPackage(Loader* loader, std::string_view package);
/// Null for java.base until it is defined; defining it sets `module` in the mirrors made before.
Object* moduleObject(Module* module);
/// Empty for an unnamed module.
std::string_view moduleName(Module* module);
/// Whether the boot loader may look for a package in the module image: only java.base's until the module system
/// is up, and then those of the modules defined to it.
bool isVisibleToBootLoader(std::string_view package, std::string_view moduleInImage);

/// Why `from` may not use the public class `to`, in HotSpot's words; empty if it may (JVMS §5.4.4).
std::string moduleAccessFailure(Class* from, Class* to);

/// "A and B are in unnamed module of loader 'app'", or each one's place apart, as HotSpot's messages have it.
std::string describeLocations(Class* first, Class* second);
/// "A is in module java.base of loader 'bootstrap'".
std::string describeLocation(Class* klass);
/// "'app'", "'bootstrap'", or a loader's name and identity.
std::string describeLoader(Loader* loader);

} // namespace jaot
