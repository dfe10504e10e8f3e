// JNI's functions for arrays.
#include "runtime/heap/Copying.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Exceptions.h"
#include "runtime/library/jni/Functions.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Loading.h"

#include <cstdlib>

namespace jaot::jni {
namespace {

Result<Array*> newObjectArray(jsize length, Class* component, Object* initial) {
  TRY(initializeClass(component->elementClass()));
  Array* array = TRY(heap::allocateArray(TRY(arrayClassOf(component)), length));
  if (initial)
    for (jsize i = 0; i < length; ++i) array->setObjectAt(i, initial);
  return array;
}

Result<> checkIndex(Array* array, jsize index) {
  if (index < 0 || index >= array->length) return throwIndexOutOfBounds(index, array->length);
  return {};
}

Result<Object*> getElement(Array* array, jsize index) {
  TRY(checkIndex(array, index));
  return array->objectAt(index);
}

Result<> setElement(Array* array, jsize index, Object* value) {
  TRY(checkIndex(array, index));
  if (value && !value->klass->isSubtypeOf(array->klass->component)) {
    std::string target = sourceTypeName(array->klass->name);
    target.insert(target.find(']'), concat(index));
    return throwNew("java/lang/ArrayStoreException",
                    concat("type mismatch: can not store ", value->klass->externalName(), " to ", target));
  }
  array->setObjectAt(index, value);
  return {};
}

template <BasicType Element> Result<Array*> newPrimitiveArray(jsize length) {
  return heap::allocateArray(primitiveArrayClass(Element), length);
}

size_t bytesOf(Array* array, jsize count) { return static_cast<size_t>(count) << array->klass->elementShift; }

Result<char*> regionOf(Array* array, jsize start, jsize length) {
  constexpr std::string_view kException = "java/lang/ArrayIndexOutOfBoundsException";
  if (length < 0) return throwNew(kException, concat("Length ", length, " is negative"));
  if (start < 0 || start > array->length - length)
    return throwNew(kException, concat("Array region ", start, "..", int64_t{start} + length,
                                       " out of bounds for length ", array->length));
  return array->data<char>() + bytesOf(array, start);
}

Result<> getRegion(Array* array, jsize start, jsize length, void* buffer) {
  char* region = TRY(regionOf(array, start, length));
  if (length) heap::copyValues(buffer, region, bytesOf(array, length));
  return {};
}

Result<> setRegion(Array* array, jsize start, jsize length, const void* buffer) {
  char* region = TRY(regionOf(array, start, length));
  if (length) heap::copyValues(region, buffer, bytesOf(array, length));
  return {};
}

void* copyElements(Array* array, jboolean* isCopy) {
  reportCopy(isCopy, true);
  size_t size = bytesOf(array, array->length);
  void* copy = std::malloc(size + 1);
  return copy ? heap::copyValues(copy, array->data<char>(), size) : nullptr;
}

void releaseCopy(Array* array, void* copy, jint mode) {
  if (mode != JNI_ABORT) heap::copyValues(array->data<char>(), copy, bytesOf(array, array->length));
  if (mode != JNI_COMMIT) std::free(copy);
}

void* getCritical(Array* array, jboolean* isCopy) {
  reportCopy(isCopy, false);
  return enterCritical(array);
}

/// As on HotSpot, the pointer and the mode are ignored.
void releaseCritical(Array* array, void* /*elements*/, jint /*mode*/) { leaveCritical(array); }

} // namespace

void addArrayFunctions(FunctionTable& table) {
  table.GetArrayLength = exported<[](Array* array) { return array->length; }>;
  table.NewObjectArray = exported<newObjectArray>;
  table.GetObjectArrayElement = exported<getElement>;
  table.SetObjectArrayElement = exported<setElement>;
  table.GetPrimitiveArrayCritical = exported<getCritical>;
  table.ReleasePrimitiveArrayCritical = exported<releaseCritical>;
#define ARRAYS(Name, Type)                                                                                             \
  table.New##Name##Array = exported<newPrimitiveArray<BasicType::Name>>;                                               \
  table.Get##Name##ArrayElements = exported<copyElements>;                                                             \
  table.Release##Name##ArrayElements = exported<releaseCopy>;                                                          \
  table.Get##Name##ArrayRegion = exported<getRegion>;                                                                  \
  table.Set##Name##ArrayRegion = exported<setRegion>;
  JAOT_JNI_PRIMITIVES(ARRAYS)
}

} // namespace jaot::jni
