// What is known to give the same result in a build as at any time in any run.
#pragma once

#include "runtime/model/Class.h"

namespace jaot::early {

/// Whether this field of an object, or of a class that is initialised, will always have its present value.
bool isConstant(const Field& field, Object* holder);
/// Whether nothing writes the elements of the array that such a field holds.
bool holdsConstantArray(const Field& field);
/// Whether the field only remembers what anyone would compute, so that it can be read and written at any time.
bool isCache(const Field& field);
/// Whether the field keeps the first object that is stored in it.
bool isFixed(const Field& field);
/// Whether a call of this method of the library need not be checked.
bool isHarmless(const Method* method);
/// Whether nothing that an instance refers to can be changed or reached from outside.
bool isSealedValue(const Class* klass);

/// What a native method does besides computing its result.
struct NativeEffects {
  /// The objects whose contents it reads and writes, or null.
  Object *read = nullptr, *written = nullptr;
  /// Whether it returns a new object, and of how many elements.
  bool allocates = false;
  int32_t length = 0;
  /// The class of that, if it is an instance.
  const Class* instantiated = nullptr;
};
/// Nothing if it may do more, or its result may depend on the run.
std::optional<NativeEffects> effectsOf(const Method* native, const Slot* arguments);

} // namespace jaot::early
