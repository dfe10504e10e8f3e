#include "runtime/heap/Copying.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/os/Clock.h"

namespace jaot {
namespace {

constinit KnownField<Object*> inField{known::system, "in"}, outField{known::system, "out"},
    errField{known::system, "err"};

Thrown throwStoreError(const std::string& message) {
  return throwNew("java/lang/ArrayStoreException", "arraycopy: " + message);
}

std::string elementsName(Class* arrayClass) {
  return arrayClass->kind == ClassKind::ObjectArray ? "object array" : arrayClass->component->externalName();
}

[[gnu::cold]] Thrown throwWrongKind(Class* from, Class* to) {
  if (!from->isArray()) return throwStoreError(concat("source type ", from->externalName(), " is not an array"));
  if (!to->isArray()) return throwStoreError(concat("destination type ", to->externalName(), " is not an array"));
  return throwStoreError(
      concat("type mismatch: can not copy ", elementsName(from), "[] into ", elementsName(to), "[]"));
}

[[gnu::cold]] Thrown throwWrongElement(Class* from, Class* to) {
  std::string fromName = from->externalName(), toName = to->externalName();
  if (!to->isSubtypeOf(from))
    return throwStoreError(concat("type mismatch: can not copy ", fromName, "[] into ", toName, "[]"));
  return throwStoreError(concat("element type mismatch: can not cast one of the elements of ", fromName,
                                "[] to the type of the destination array, ", toName));
}

[[gnu::cold]] Thrown throwBadRange(Array* from, int64_t fromIndex, Array* to, int64_t toIndex, int64_t length) {
  auto outside = [](const char* what, int64_t index, Array* array) {
    return concat(what, " index ", index, " out of bounds for ", elementsName(array->klass), "[", array->length, "]");
  };
  std::string message = fromIndex < 0                       ? outside("source", fromIndex, from)
                        : toIndex < 0                       ? outside("destination", toIndex, to)
                        : length < 0                        ? concat("length ", length, " is negative")
                        : fromIndex + length > from->length ? outside("last source", fromIndex + length, from)
                                                            : outside("last destination", toIndex + length, to);
  return throwNew("java/lang/ArrayIndexOutOfBoundsException", "arraycopy: " + message);
}

Result<> arraycopy(Array* from, int32_t fromIndex, Array* to, int32_t toIndex, int32_t length) {
  if (!from || !to) return throwNullPointer();
  Class *fromClass = from->klass, *toClass = to->klass;
  bool ofPrimitives = fromClass->kind == ClassKind::PrimitiveArray;
  if (ofPrimitives ? fromClass != toClass
                   : fromClass->kind != ClassKind::ObjectArray || toClass->kind != ClassKind::ObjectArray)
    return throwWrongKind(fromClass, toClass);
  if ((fromIndex | toIndex | length) < 0 || length > from->length - fromIndex || length > to->length - toIndex)
    return throwBadRange(from, fromIndex, to, toIndex, length);
  if (length == 0) return {};

  if (ofPrimitives) {
    auto bytes = [&](size_t count) { return count << fromClass->elementShift; };
    heap::copyValues(to->data<char>() + bytes(toIndex), from->data<char>() + bytes(fromIndex), bytes(length));
  } else if (fromClass->component->isSubtypeOf(toClass->component)) {
    heap::copyReferences(to->data<Ref>() + toIndex, from->data<Ref>() + fromIndex, length);
  } else {
    for (int32_t i = 0; i < length; ++i) {
      Object* element = from->objectAt(fromIndex + i);
      if (element && !element->klass->isSubtypeOf(toClass->component))
        return throwWrongElement(fromClass->component, toClass->component);
      to->setObjectAt(toIndex + i, element);
    }
  }
  return {};
}

using javaClock::currentTimeMillis, javaClock::nanoTime;

int32_t identityHashCode(Object* object) { return object ? heap::identityHash(object) : 0; }

template <KnownField<Object*>& Stream> void setStream(Object* stream) { Stream.setStatic(stream); }

Result<Object*> mapLibraryName(Object* name) {
  constexpr int32_t kMaxLength = 240;
  if (!name) return throwNullPointer();
  if (stringLength(name) > kMaxLength) return throwIllegalArgument("name too long");
  return newString(concat("lib", toModifiedUtf8(name), ".so"));
}

constexpr Builtin kBuiltins[] = {
    builtin<doNothing>("registerNatives"),           builtin<arraycopy>("arraycopy"),
    builtin<currentTimeMillis>("currentTimeMillis"), builtin<nanoTime>("nanoTime"),
    builtin<identityHashCode>("identityHashCode"),   builtin<setStream<inField>>("setIn0"),
    builtin<setStream<outField>>("setOut0"),         builtin<setStream<errField>>("setErr0"),
    builtin<mapLibraryName>("mapLibraryName"),
};
const BuiltinClass registration{"java/lang/System", kBuiltins};

} // namespace
} // namespace jaot
