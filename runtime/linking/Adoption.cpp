#include "runtime/linking/Adoption.h"

#include "frontend/support/Hash.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/LoaderConstraints.h"
#include "runtime/linking/Modules.h"
#include "runtime/linking/Speculative.h"
#include "runtime/linking/Supertypes.h"

#include <algorithm>

namespace jaot {
namespace {

Adoptable* adoptableWith(uint64_t fileHash) {
  auto found = std::ranges::lower_bound(*adoptables, fileHash, {}, &Adoptable::fileHash);
  return found != adoptables->end() && found->fileHash == fileHash ? &*found : nullptr;
}

/// The build checked access, and imposed no constraints, as between classes of one loader.
bool isAsInBuild(const Class* found, const Class* expected, const Loader* loader) {
  return found == expected && (!isAdoptable(found) || found->loader == loader);
}

bool hasSupertypes(const Class* klass, const Supertypes& supertypes, const Loader* loader) {
  // A loader may have classes that the build took for another's, and then more methods could be overridden.
  for (const Class* ancestor = klass->super; ancestor; ancestor = ancestor->super)
    if (!isAdoptable(ancestor) && ancestor->loader == loader && packageOf(ancestor->name) == packageOf(klass->name))
      return false;
  auto isSame = [&](const Class* found, const Class* expected) { return isAsInBuild(found, expected, loader); };
  return isSame(supertypes.super, klass->super) && std::ranges::equal(supertypes.interfaces, klass->interfaces, isSame);
}

bool givesAll(Loader* loader, ClassList classes) {
  return std::ranges::all_of(classes, [&](Class* klass) {
    Result<Class*> found = loadClassOrNull(loader, klass->name);
    if (!found.ok()) takePendingException();
    return found.ok() && *found == klass;
  });
}

Result<bool> loadsAll(Class* user, ClassList classes) {
  for (Class* expected : classes)
    if (!isAsInBuild(TRY(loadClassFor(user, expected->name)), expected, user->loader)) return false;
  return true;
}

void handOver(Class* klass, Loader* loader, Module* module, Object* protectionDomain) {
  if (protectionDomain) klass->protectionDomain.set(protectionDomain);
  for (; klass; klass = klass->arrayClass) {
    klass->loader = loader;
    klass->module = module;
    setLoaderInMirror(klass);
  }
}

} // namespace

Result<Class*> adopt(const Definition& definition) {
  Loader* loader = definition.loader;
  if (adoptables->empty() || definition.isHidden || isJdkLoader(loader)) return nullptr;
  Adoptable* adoptable = adoptableWith(contentHash(definition.bytes));
  if (!adoptable) return nullptr;
  Class* klass = adoptable->klass;
  if (!awaitsAdoption(klass) || klass->fileSize != definition.bytes.size() ||
      (!definition.name.empty() && definition.name != klass->name))
    return nullptr;

  TRY(requireStack());
  if (!hasSupertypes(klass, TRY(loadSupertypes(definition, klass)), loader)) return nullptr;
  if (!givesAll(loader, adoptable->usedUntested)) return nullptr;
  Module* module = moduleOfPackage(loader, packageOf(klass->name));
  // Deriving the class anew will report what is wrong.
  if (module->isNamed() || findLoadedClass(loader, klass->name)) return nullptr;
  if (!checkLoadAgainstConstraints(loader, klass).ok()) return takePendingException(), nullptr;

  if (std::atomic_ref(adoptable->isClaimed).exchange(true)) return nullptr;
  handOver(klass, loader, module, definition.protectionDomain);
  if (registerAdopted(klass) != klass) return throwDuplicate(klass);
  klass->adopter = loader;
  return klass;
}

Result<bool> confirmVerification(Class* klass) {
  const Adoptable* adoptable = klass->isHidden ? nullptr : adoptableWith(klass->fileHash);
  return adoptable && adoptable->isVerified && TRY(loadsAll(klass, adoptable->verifiedWith));
}

Result<bool> confirmLink(Class* from, const PreparedLink& link) {
  if (!TRY(loadsAll(from, link.linkedWith))) return false;
  if (Class* generated = link.generated) {
    for (Class* interface : generated->interfaces) TRY(linkClass(interface));
    TRY(initializeInterfacesOf(generated));
    // Threads that race here all store the same.
    handOver(generated, from->loader, from->module, from->protectionDomain.get());
    generated->adopter = from->loader;
    generated->state = ClassState::Initialized;
  }
  return true;
}

} // namespace jaot
