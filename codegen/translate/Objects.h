// The initialisation of classes, and the creation and locking of objects.
#pragma once

#include "codegen/translate/Emitter.h"

namespace jaot::codegen {

Value* isInitialized(Emitter& emitter, Class* klass);
/// Initialises the class unless that is done, or under way in this thread.
void requireInitialized(Emitter& emitter, Class* klass);

/// These leave initialisation to the caller.
Value* newInstance(Emitter& emitter, Class* klass);
Value* newArray(Emitter& emitter, Class* arrayClass, Value* length);
Value* newMultiArray(Emitter& emitter, Class* arrayClass, ArrayRef<Value*> lengths);
/// What Object's constructor does.
void registerIfFinalizable(Emitter& emitter, Value* object);
/// Orders the stores so far before any that publishes the object.
void freeze(Emitter& emitter, Value* object);

void lock(Emitter& emitter, Value* object);
void unlock(Emitter& emitter, Value* object);

} // namespace jaot::codegen
