#include "runtime/linking/Supertypes.h"

#include "runtime/linking/Access.h"
#include "runtime/linking/ClassRelations.h"
#include "runtime/linking/Modules.h"
#include "runtime/linking/PackageAccess.h"
#include "runtime/linking/Speculative.h"

namespace jaot {
namespace {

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

Result<Class*> loadSupertype(const Definition& definition, std::string_view name) {
  Loader* loader = definition.loader;
  if (Deriving::includes(loader, name) && !findLoadedClass(loader, name))
    return failLinkage("ClassCircularityError", name);
  Class* supertype = TRY(loadClass(loader, name));
  TRY(checkPackageAccess(loader, definition.protectionDomain, supertype));
  return supertype;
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

} // namespace

Result<Supertypes> loadSupertypes(const Definition& definition, const ClassFile& file, std::string_view name) {
  Deriving deriving(definition.loader, name);
  Supertypes supertypes;
  for (uint16_t index : file.interfaces)
    supertypes.interfaces.emplace_back(TRY(loadSupertype(definition, file.pool().text(index))));
  if (file.superClass) supertypes.super = TRY(loadSupertype(definition, file.pool().text(file.superClass)));
  return supertypes;
}

Result<Supertypes> loadSupertypes(const Definition& definition, const Class* prepared) {
  Deriving deriving(definition.loader, prepared->name);
  Supertypes supertypes;
  for (const Class* interface : prepared->interfaces)
    supertypes.interfaces.emplace_back(TRY(loadSupertype(definition, interface->name)));
  supertypes.super = TRY(loadSupertype(definition, prepared->super->name));
  return supertypes;
}

Result<> checkSupertypes(Class* klass, const Supertypes& supertypes) {
  if (supertypes.super) TRY(checkSupertype(klass, supertypes.super, /*asInterface=*/false));
  for (Class* interface : supertypes.interfaces) TRY(checkSupertype(klass, interface, /*asInterface=*/true));
  return {};
}

} // namespace jaot
