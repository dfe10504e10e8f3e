// Where a collection starts. All of this needs the world stopped.
#pragma once

#include "runtime/heap/CollectorHooks.h"

namespace jaot::heap::roots {

/// Visits the objects that must stay in place: those that a stack may point to, and those that code names.
/// An object may come more than once. Settled stacks are left out and, unless `isFull`, so are some old objects.
void forEachPinned(bool isFull, FunctionRef<void(Object*)> visit, const OwnerTracer* owners = nullptr);
/// The same for one stack, old objects included.
void forEachPinnedBy(const StoppedStack& stack, FunctionRef<void(Object*)> visit);
bool codeNamesObjects();
/// Visits the old objects that code names. They must stay in place, but do not have to live.
void forEachNamedByCode(FunctionRef<void(Object*)> visit);

/// The same with the young ones.
void forEachConstantOfCode(FunctionRef<void(Object*)> visit);
/// Updates every exact strong root, in an order that does not depend on where objects are. Unless `isFull`, some
/// that point to old objects are left out.
/// With `owners`, the Roots of unloadable owners are deferred to it.
void updateStrong(bool isFull, RootSet::Visitor visit, OwnerTracer* owners = nullptr);
/// Updates all that `updateStrong` would if `isFull`, but in any order and some more than once.
void updateStrongUnordered(RootSet::Visitor visit, OwnerTracer* owners = nullptr);
/// Visits the exact strong roots that no unloadable owner has, and changes nothing.
void forEachUnconditional(FunctionRef<void(Object*)> visit);
/// Forgets the Roots of the owners that have not been reached.
void forgetDead(const OwnerTracer& owners);
void updateWeak(bool isFull, RootSet::Visitor visit);

/// After a collection: moves the Roots that no longer point to young objects off the list that young collections scan.
void reclassify();

} // namespace jaot::heap::roots
