// The allocating instructions' slow parts, which the interpreter and compiled code share.
#include "runtime/execution/Interpreter.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"

namespace jaot {

Result<Array*> allocateMultiArray(Class* arrayClass, std::span<const int32_t> lengths) {
  for (int32_t length : lengths)
    if (length < 0) return throwNegativeArraySize(length);
  Array* array = TRY(heap::allocateArray(arrayClass, lengths[0]));
  for (int32_t i = 0; lengths.size() > 1 && i < lengths[0]; ++i)
    array->setObjectAt(i, TRY(allocateMultiArray(arrayClass->component, lengths.subspan(1))));
  return array;
}

Result<Object*> instantiate(Class* klass) {
  if (klass->is(kAccAbstract | kAccInterface)) return throwNew("java/lang/InstantiationError", klass->externalName());
  TRY(initializeClass(klass));
  return heap::allocateInstance(klass);
}

Result<> registerFinalizer(Object* object) {
  static constinit KnownClass finalizer{"java/lang/ref/Finalizer"};
  static constinit KnownMethod add{finalizer, "register"};
  return call(add, object);
}

} // namespace jaot
