// Virtual and interface tables, which hold the results of method selection (JVMS §5.4.6) in advance.
//
// A class's interfaces sit in a hash table whose mask is widened until none collide. So an interface call and a
// test for an interface each take one probe and have no slow path.
#include "runtime/linking/Creation.h"
#include "runtime/linking/Lookup.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/linking/Modules.h"
#include "runtime/linking/Speculative.h"

#include <algorithm>

namespace jaot {
namespace {

bool isDispatched(const MemberInfo& method) { return !method.is(kAccStatic | kAccPrivate) && method.name != "<init>"; }

/// JVMS §5.4.5. Overriding is transitive, so any method that ever held the slot counts.
bool canOverrideSlot(Class* super, size_t slot, Loader* loader, std::string_view package) {
  for (; super && slot < super->vtableLength; super = super->super) {
    Method* inherited = super->vtable()[slot];
    if (inherited->is(kAccPublic | kAccProtected)) return true;
    if (inherited->holder->loader == loader && packageOf(inherited->holder->name) == package) return true;
  }
  return false;
}

bool overridesSlot(const MemberInfo& method, Class* super, size_t slot, Loader* loader, std::string_view className) {
  const Method* inherited = super->vtable()[slot];
  return inherited->name == method.name && inherited->descriptor == method.descriptor &&
         canOverrideSlot(super, slot, loader, packageOf(className));
}

Method* failedSelection(Class* klass, const Method& resolved, MethodKind kind) {
  auto* method = klass->owner->arena.make<Method>();
  method->name = resolved.name;
  method->descriptor = resolved.descriptor;
  method->access = kAccPublic;
  describeMethod(*method, klass->owner->arena);
  method->holder = klass;
  method->kind = kind;
  return method;
}

Method* selectForInterface(Class* klass, Method& resolved, Method* inherited, bool addsInterfaces) {
  // What the superclass selected still holds, unless this class overrides it or brings new default methods.
  bool inheritedHolds =
      inherited && (!addsInterfaces || (inherited->kind == MethodKind::Bytecode && !inherited->holder->isInterface()));
  for (Class* holder = klass; holder; holder = holder->super) {
    Method* declared = holder->findMethod(resolved.name, resolved.descriptor);
    if (declared && isDispatched(*declared))
      return declared->is(kAccPublic) ? declared : failedSelection(klass, resolved, MethodKind::Inaccessible);
    if (inheritedHolds) return inherited;
  }
  std::vector<Method*> defaults = maximallySpecificMethods(klass, resolved.name, resolved.descriptor);
  Method* anyAbstract = defaults.front();
  std::erase_if(defaults, [](Method* method) { return method->is(kAccAbstract); });
  if (defaults.size() > 1) return failedSelection(klass, resolved, MethodKind::ConflictingDefaults);
  return defaults.empty() ? anyAbstract : defaults.front();
}

uint32_t perfectMask(const std::vector<Class*>& interfaces) {
  for (uint32_t size = std::bit_ceil(interfaces.size());; size *= 2) {
    std::vector<bool> taken(size);
    auto collides = [&](Class* interface) {
      auto place = taken[interface->interfaceId & (size - 1)];
      bool wasTaken = place;
      place = true;
      return wasTaken;
    };
    if (std::ranges::none_of(interfaces, collides)) return size - 1;
  }
}

} // namespace

Result<> checkFinalMethods(Class* super, std::span<const MethodInfo> methods, Loader* loader,
                           std::string_view className) {
  for (size_t slot = 0; slot < super->vtableLength; ++slot) {
    const Method* inherited = super->vtable()[slot];
    if (!inherited->is(kAccFinal)) continue;
    for (const MethodInfo& method : methods)
      if (overridesSlot(method, super, slot, loader, className) && isDispatched(method))
        return failLinkage(
            "IncompatibleClassChangeError",
            concat("class ", dottedName(className), " overrides final method ", inherited->qualifiedName()));
  }
  return {};
}

std::vector<Method*> buildVirtualTable(Class* super, std::span<Method> methods, Loader* loader,
                                       std::string_view className) {
  std::vector<Method*> table;
  if (super) table.assign(super->vtable(), super->vtable() + super->vtableLength);
  for (Method& method : methods) {
    if (!isDispatched(method)) continue;
    for (size_t slot = 0; super && slot < super->vtableLength; ++slot) {
      if (!overridesSlot(method, super, slot, loader, className)) continue;
      table[slot] = &method;
      method.tableIndex = static_cast<int32_t>(slot);
    }
    if (method.tableIndex < 0) {
      method.tableIndex = static_cast<int32_t>(table.size());
      table.push_back(&method);
    }
  }
  return table;
}

Result<> buildInterfaceTable(Class* klass) {
  Class* super = klass->super;
  std::vector<Class*> interfaces = super ? allInterfaces(super) : std::vector<Class*>{};
  size_t inheritedCount = interfaces.size();
  auto add = [&](Class* interface) {
    if (!super || !super->isSubtypeOf(interface)) interfaces.push_back(interface);
  };
  for (Class* direct : klass->interfaces) std::ranges::for_each(allInterfaces(direct), add);
  // An interface is in its own table, so that one probe answers for any pair of classes.
  if (klass->isInterface()) add(klass);
  std::ranges::sort(std::span(interfaces).subspan(inheritedCount), {}, &Class::interfaceId);
  interfaces.erase(std::unique(interfaces.begin(), interfaces.end()), interfaces.end());

  Arena& arena = klass->owner->arena;
  klass->interfaceMask = perfectMask(interfaces);
  // At worst, every selection fails.
  size_t mostBytes = (size_t{klass->interfaceMask} + 1) * sizeof(InterfaceEntry);
  for (Class* interface : interfaces) mostBytes += interface->methods.size_bytes();
  metaspace::Reservation reservation(mostBytes);
  if (mostBytes > kMiB) TRY(metaspace::requireRoom());
  klass->interfaceTable = arena.makeArray<InterfaceEntry>(klass->interfaceMask + 1).data();
  for (Class* interface : interfaces) klass->interfaceEntry(interface).interface = interface;

  if (klass->isInterface()) {
    int32_t count = 0;
    for (Method& method : klass->methods)
      if (isDispatched(method)) method.tableIndex = count++;
    return {};
  }
  for (size_t i = 0; i < interfaces.size(); ++i) {
    Class* interface = interfaces[i];
    auto selected = arena.makeArray<MetaPtr<Method>>(std::ranges::count_if(interface->methods, isDispatched));
    for (Method& method : interface->methods) {
      if (method.tableIndex < 0) continue;
      Method* inherited = i < inheritedCount ? selectMethod(super, &method) : nullptr;
      selected[method.tableIndex] = selectForInterface(klass, method, inherited, interfaces.size() > inheritedCount);
    }
    klass->interfaceEntry(interface).methods = selected.data();
  }
  return {};
}

} // namespace jaot
