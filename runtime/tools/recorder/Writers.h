// Each thread's EventWriter, with which the library encodes events into memory that the VM provides.
#pragma once

#include "runtime/base/Result.h"
#include "runtime/model/Object.h"

namespace jaot::recorder::writers {

/// The current thread's, told which thread it now writes for; null if it has none yet.
Object* current();
Result<Object*> create();

/// Makes room for `wanted` bytes after the `used` ones of the event that is under way.
void makeRoom(Object* writer, int32_t used, int32_t wanted);
/// An event is complete up to this address.
void commit(int64_t end);

/// Moves every thread's complete events to the chunk. The caller holds `dataLock`.
void drainAll();

/// A thread that is excluded has no events.
void setExcluded(Object* javaThread, bool isExcluded);
/// The caller holds `dataLock`.
bool isExcluded(Object* javaThread);

} // namespace jaot::recorder::writers
