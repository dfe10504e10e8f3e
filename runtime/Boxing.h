#pragma once

#include "runtime/heap/Heap.h"

namespace jaot {

/// A new Integer, Long and so on. A reference stays itself, and void gives null.
Result<Object*> box(BasicType type, Slot value);
/// The primitive type that a class wraps, or Reference if it is no wrapper.
BasicType boxedType(Class* klass);
/// The value of a wrapper object.
Slot unbox(Object* wrapper);

} // namespace jaot
