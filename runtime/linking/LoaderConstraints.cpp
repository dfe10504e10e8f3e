#include "runtime/linking/LoaderConstraints.h"

#include "runtime/base/Mutex.h"
#include "runtime/linking/Lookup.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/linking/Modules.h"
#include "runtime/linking/Speculative.h"
#include "runtime/memory/MetaMap.h"
#include "runtime/threads/Thread.h"

#include <algorithm>

namespace jaot {
namespace {

/// Loaders that must agree on one name.
using Group = MetaVector<MetaPtr<Loader>>;
constinit Saved<MetaMap<std::string_view, MetaVector<Group>>> groupsByName{"loader constraints"};
constinit Mutex constraintLock{"loader constraints"};

Group* groupOf(MetaVector<Group>& groups, Loader* loader) {
  ASSERT(constraintLock.isHeld());
  auto found = std::ranges::find_if(
      groups, [&](Group& group) { return std::ranges::count(group, loader, &MetaPtr<Loader>::get); });
  return found == groups.end() ? nullptr : &*found;
}

/// The class that the loader has, or must get, for a name. Every loader of a group that has one has the same.
Class* agreedClass(const Group* group, Loader* loader, std::string_view name) {
  if (!group) return findLoadedClass(loader, name);
  for (Loader* member : *group)
    if (Class* klass = findLoadedClass(member, name)) return klass;
  return nullptr;
}

bool impose(std::string_view name, Loader* first, Loader* second) {
  std::lock_guard guard(constraintLock);
  // A loader's class for a name never changes, so two that already agree need no record.
  if (Class* known = findLoadedClass(first, name); known && known == findLoadedClass(second, name)) return true;
  auto entry = groupsByName->find(name);
  if (entry == groupsByName->end()) entry = groupsByName->try_emplace(metadata::copy(name)).first;
  MetaVector<Group>& groups = entry->second;
  Group *ours = groupOf(groups, first), *theirs = groupOf(groups, second);
  if (ours && ours == theirs) return true;
  Class *ourClass = agreedClass(ours, first, name), *theirClass = agreedClass(theirs, second, name);
  if (ourClass && theirClass && ourClass != theirClass) return false;
  if (ours && theirs) {
    ours->insert(ours->end(), theirs->begin(), theirs->end());
    groups.erase(groups.begin() + (theirs - groups.data()));
  } else if (ours || theirs) {
    (ours ? ours : theirs)->emplace_back(ours ? second : first);
  } else {
    groups.push_back({first, second});
  }
  return true;
}

/// The first name in a descriptor on which two loaders cannot agree, or nothing.
std::string_view violatedName(std::string_view descriptor, Loader* first, Loader* second) {
  for (size_t start = 0; first != second && (start = descriptor.find('L', start)) != std::string_view::npos;) {
    std::string_view name = descriptor.substr(start + 1, descriptor.find(';', start) - start - 1);
    // Only the JDK can define a class in java.*, so all loaders agree on those.
    if (!name.starts_with("java/") && !impose(name, first, second)) return name;
    start += name.size() + 2;
  }
  return {};
}

Thrown violation(std::string_view what) {
  return failLinkage("LinkageError", concat("loader constraint violation", what));
}

std::string bothLocations(Class* first, Class* second) {
  return concat(" (", describeLocation(first), "; ", describeLocation(second), ')');
}

Result<> constrainOverride(Class* klass, Method* selected, Method* overridden) {
  Class *ours = selected->holder, *theirs = overridden->holder;
  std::string_view name = violatedName(selected->descriptor, ours->loader, theirs->loader);
  if (name.empty()) return {};
  return violation(concat(" for class ", klass->externalName(), ": when selecting overriding method '",
                          selected->externalName(), "' the class loader ", describeLoader(ours->loader),
                          " of the selected method's type ", ours->externalName(), " and the class loader ",
                          describeLoader(theirs->loader), " for its super type ", theirs->externalName(),
                          " have different Class objects for the type ", dottedName(name), " used in the signature",
                          bothLocations(ours, theirs)));
}

} // namespace

Result<> constrainReference(Class* from, Class* holder, const MemberInfo& member) {
  if (from->loader->isCollectable && from->loader != holder->loader) TRY(metaspace::requireRoom(metaspace::User::Vm));
  std::string_view name = violatedName(member.descriptor, from->loader, holder->loader);
  if (name.empty()) return {};
  std::string loaders = concat(" the class loader ", describeLoader(from->loader), " of the current class, ",
                               from->name, ", and the class loader ", describeLoader(holder->loader));
  if (member.descriptor.starts_with('('))
    return violation(concat(
        ": when resolving method '", externalMethodName(holder->externalName(), member.name, member.descriptor), '\'',
        loaders, " for the method's defining class, ", holder->name, ", have different Class objects for the type ",
        name, " used in the signature", bothLocations(from, holder)));
  return violation(concat(": when resolving field \"", member.name, "\" of type ", dottedName(name), ',', loaders,
                          " for the field's defining class, ", holder->externalName(),
                          ", have different Class objects for type ", dottedName(name), bothLocations(from, holder)));
}

Result<> constrainOverrides(Class* klass) {
  if (klass->isInterface() || !klass->super) return {};
  for (size_t slot = 0; slot < klass->super->vtableLength; ++slot)
    TRY(constrainOverride(klass, klass->vtable()[slot], klass->super->vtable()[slot]));
  for (Class* interface : allInterfaces(klass))
    for (Method& method : interface->methods)
      if (Method* selected = selectMethod(klass, &method); selected->kind <= MethodKind::Native)
        TRY(constrainOverride(klass, selected, &method));
  return {};
}

Result<> checkLoadAgainstConstraints(Loader* loader, Class* klass) {
  if (klass->isHidden || klass->name.starts_with("java/")) return {};
  Class* agreed = nullptr;
  {
    std::lock_guard guard(constraintLock);
    auto entry = groupsByName->find(klass->name);
    if (Group* group = entry == groupsByName->end() ? nullptr : groupOf(entry->second, loader))
      agreed = agreedClass(group, loader, klass->name);
  }
  // A second definition by the same loader is another error, or a race that the first has won.
  if (!agreed || agreed == klass || findLoadedClass(loader, klass->name)) return {};
  return violation(concat(": loader ", describeLoader(loader), " wants to load ", kindWord(klass), ' ',
                          klass->externalName(), ". A different ", kindWord(agreed),
                          " with the same name was previously loaded by ", describeLoader(agreed->loader), ". (",
                          describeLocation(agreed), ')'));
}

void forgetConstraints(DeathTest isDead) {
  ASSERT(threads::isWorldStopped() || !linkingPolicy.asksLoaders);
  for (auto entry = groupsByName->begin(); entry != groupsByName->end();) {
    auto& [name, groups] = *entry;
    for (Group& group : groups) std::erase_if(group, [&](Loader* loader) { return isDead(loader); });
    std::erase_if(groups, [](const Group& group) { return group.size() < 2; });
    if (!groups.empty()) {
      ++entry;
      continue;
    }
    std::string_view key = name;
    entry = groupsByName->erase(entry);
    metadata::release(const_cast<char*>(key.data()), key.size());
  }
}

} // namespace jaot
