#include "runtime/linking/Hierarchy.h"

#include "runtime/code/Dependencies.h"

namespace jaot {

void addToHierarchy(Class* klass) {
  if (klass->is(kAccAbstract | kAccInterface)) return;
  dependencies::Change change("loaded ", klass);
  auto add = [&](auto& set, auto* member) { change.set(set.word, set.summaryWith(member)); };

  for (Class* ancestor = klass; ancestor; ancestor = ancestor->super) add(ancestor->concreteClasses, klass);
  for (size_t slot = 0; slot < klass->vtableLength; ++slot) {
    for (Class* ancestor = klass; ancestor && slot < ancestor->vtableLength;) {
      Method* resolved = ancestor->vtable()[slot];
      // What it overrides has many targets too, unless some of them are for another slot that it has in its package.
      if (resolved->targets.hasMany() && resolved->is(kAccPublic | kAccProtected)) break;
      add(resolved->targets, klass->vtable()[slot].get());
      ancestor = resolved->holder->super;
    }
  }
  for (const InterfaceEntry& entry : std::span(klass->interfaceTable.get(), size_t{klass->interfaceMask} + 1)) {
    if (!entry.interface) continue;
    add(entry.interface->concreteClasses, klass);
    for (Method& method : entry.interface->methods)
      if (method.tableIndex >= 0) add(method.targets, entry.methods[method.tableIndex].get());
  }
}

} // namespace jaot
