// Looking at every object, for tools.
#pragma once

#include "runtime/model/Object.h"

namespace jaot::heap {

/// Stops the world, and runs `work`, which may use the functions below and must not allocate.
void inspect(FunctionRef<void()> work);

/// Dead objects come too, unless a full collection has just freed them. All that they refer to is still there.
void forEachObject(FunctionRef<void(Object*)> visit);
void forEachImageObject(FunctionRef<void(Object*)> visit);

/// The object that starts at this address, which may be any number; else null.
Object* objectStartingAt(uintptr_t address);

/// Visits what the roots outside stacks keep alive whatever else happens, apart from objects of the image.
void forEachGlobalRoot(FunctionRef<void(Object*)> visit);

} // namespace jaot::heap
