#pragma once

#include "runtime/heap/Heap.h"

namespace jaot {

/// A new Integer, Long and so on. A reference is returned unchanged, and void gives null.
Result<Object*> box(BasicType type, Slot value);
/// The primitive type that a class wraps, or Reference if it is no wrapper.
BasicType boxedType(Class* klass);
/// The value of a wrapper object.
Slot unbox(Object* wrapper);

/// An identity or widening primitive conversion (JLS §5.1.2). Any other is an IllegalArgumentException.
Result<Slot> widen(Slot value, BasicType from, BasicType to);
/// Unboxes and widens an argument, as reflection does.
Result<Slot> unboxAs(Object* wrapper, BasicType type);

} // namespace jaot
