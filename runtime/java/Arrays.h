// Java arrays made from C++ collections.
#pragma once

#include "runtime/heap/Heap.h"
#include "runtime/java/Known.h"
#include "runtime/model/Upcalls.h"

#include <algorithm>

namespace jaot {

inline Result<Array*> newArrayOf(Class* component, size_t length) {
  return heap::allocateArray(TRY(arrayClassOf(component)), static_cast<int32_t>(length));
}

inline Result<Array*> newByteArray(Bytes contents) {
  Array* array = TRY(newArrayOf(primitiveClass(BasicType::Byte), contents.size()));
  std::ranges::copy(contents, array->data<uint8_t>());
  return array;
}

/// An array of the Result<Object*> that `convert` gives for each item.
template <class Items, class Convert> Result<Array*> mapToArray(Class* component, const Items& items, Convert convert) {
  Array* array = TRY(newArrayOf(component, std::size(items)));
  for (size_t index = 0; const auto& item : items) {
    Object* element = TRY(convert(item));
    array->setObjectAt(index++, element);
  }
  return array;
}

inline Result<Array*> newClassArray(std::span<Class* const> classes) {
  return mapToArray(known::classClass, classes, [](Class* klass) -> Result<Object*> { return klass->mirror(); });
}

} // namespace jaot
