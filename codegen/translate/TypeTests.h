// Subtype tests, and the selection of methods. They mirror Class::isSubtypeOf and selectMethod.
#pragma once

#include "codegen/translate/Emitter.h"

namespace jaot::codegen {

/// Whether an object that is not null is an instance of the class.
Value* isInstanceOf(Emitter& emitter, Value* object, Class* klass);
/// As the instanceof instruction: false for null.
Value* isNonNullInstanceOf(Emitter& emitter, Value* reference, Class* klass);
/// For two classes known only at run time.
Value* isSubtype(Emitter& emitter, Value* klass, Value* supertype);
Value* isArrayClass(Emitter& emitter, Value* klass);
Value* isInterfaceClass(Emitter& emitter, Value* klass);
Value* isPrimitiveClass(Emitter& emitter, Value* klass);

/// Emits `fail`, which must not complete, for a reference that is neither null nor an instance of the class.
void requireInstance(Emitter& emitter, Value* reference, Class* klass, FunctionRef<void()> fail);
/// The check of aastore.
void requireStorable(Emitter& emitter, Value* array, Value* value);

/// The method that a receiver selects for `resolved`. With `required`, a receiver that does not implement that
/// interface is an IncompatibleClassChangeError.
Value* selectTarget(Emitter& emitter, Value* receiver, const Method* resolved, Class* required);
/// The same for a method known only at run time, whose holder the receiver is a subtype of.
Value* selectTarget(Emitter& emitter, Value* receiver, Value* resolved);
void requireInterface(Emitter& emitter, Value* receiver, Class* interface);

/// Emits what takes the place of `isInstanceOf` in these.
using InstanceTest = FunctionRef<Value*()>;
Value* isNonNullInstanceOf(Emitter& emitter, Value* reference, Class* klass, InstanceTest test);
void requireInstance(Emitter& emitter, Value* reference, Class* klass, InstanceTest test, FunctionRef<void()> fail);
void requireInterface(Emitter& emitter, Value* receiver, Class* interface, InstanceTest test);

} // namespace jaot::codegen
