#include "runtime/java/Locations.h"

#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/model/Module.h"

namespace jaot {
namespace {

constinit KnownField<Object*> nameAndIdField{known::classLoader, "nameAndId"};

std::string describePlace(Class* klass) {
  Module* module = klass->module;
  std::string place = module->isNamed() ? concat("module ", module->name) : "unnamed module";
  bool isJdkModule = module->location.starts_with("jrt:/java.") ||
                     (module->location.starts_with("jrt:/jdk.") && isJdkLoader(module->loader));
  if (!module->version.empty() && !isJdkModule) place += concat('@', module->version);
  return concat(place, " of loader ", describeLoader(klass->loader));
}

} // namespace

bool isJdkLoader(Loader* loader) {
  return loader->isBoot() ||
         extendsBootClass(loader->object.get()->klass, "jdk/internal/loader/ClassLoaders$PlatformClassLoader");
}

std::string describeLocations(Class* first, Class* second) {
  if (first->module != second->module) return concat(describeLocation(first), "; ", describeLocation(second));
  return concat(first->externalName(), " and ", second->externalName(), " are in ", describePlace(first));
}

std::string describeLocation(Class* klass) { return concat(klass->externalName(), " is in ", describePlace(klass)); }

std::string describeLoader(Loader* loader) {
  if (loader->isBoot()) return "'bootstrap'";
  Object* nameAndId = nameAndIdField.get(loader->object.get());
  return nameAndId ? toModifiedUtf8(nameAndId) : loader->object.get()->klass->externalName();
}

} // namespace jaot
