#include "runtime/execution/Interpreter.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/Boxing.h"
#include "runtime/java/Exceptions.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Loading.h"

namespace jaot {
namespace {

Result<Array*> asArray(Object* object) {
  if (!object) return throwNullPointer();
  if (!object->klass->isArray()) return throwIllegalArgument("Argument is not an array");
  return static_cast<Array*>(object);
}

Result<Array*> asPrimitiveArray(Object* object) {
  Array* array = TRY(asArray(object));
  if (array->klass->kind != ClassKind::PrimitiveArray)
    return throwIllegalArgument("Argument is not an array of primitive type");
  return array;
}

BasicType elementTypeOf(Array* array) { return array->klass->component->basicType(); }

Result<size_t> offsetOf(Array* array, int32_t index) {
  if (index < 0 || index >= array->length) return throwNew("java/lang/ArrayIndexOutOfBoundsException");
  return kArrayDataOffset + (static_cast<size_t>(index) << sizeShift(elementTypeOf(array)));
}

Result<int32_t> getLength(Object* object) { return TRY(asArray(object))->length; }

Result<Object*> get(Object* object, int32_t index) {
  Array* array = TRY(asArray(object));
  BasicType type = elementTypeOf(array);
  return box(type, loadValue(array, TRY(offsetOf(array, index)), type));
}

template <class T, BasicType Type> Result<T> getPrimitive(Object* object, int32_t index) {
  Array* array = TRY(asPrimitiveArray(object));
  Slot element = loadValue(array, TRY(offsetOf(array, index)), elementTypeOf(array));
  Slot widened = TRY(widen(element, elementTypeOf(array), Type));
  return widened.as<T>();
}

Result<> set(Object* object, int32_t index, Object* value) {
  Array* array = TRY(asArray(object));
  BasicType type = elementTypeOf(array);
  if (type != BasicType::Reference && !value) return throwIllegalArgument();
  size_t offset = TRY(offsetOf(array, index));
  if (type != BasicType::Reference)
    storeValue(array, offset, type, TRY(unboxAs(value, type)));
  else if (!value || value->klass->isSubtypeOf(array->klass->component))
    array->set(offset, value);
  else
    return throwIllegalArgument("array element type mismatch");
  return {};
}

template <class T, BasicType Type> Result<> setPrimitive(Object* object, int32_t index, T value) {
  Array* array = TRY(asPrimitiveArray(object));
  size_t offset = TRY(offsetOf(array, index));
  storeValue(array, offset, elementTypeOf(array), TRY(widen(Slot::of(value), Type, elementTypeOf(array))));
  return {};
}

Result<Array*> allocate(Mirror* component, std::span<const int32_t> lengths) {
  if (!component) return throwNullPointer();
  if (lengths.empty() || lengths.size() > kMostDimensions) return throwIllegalArgument();
  for (int32_t length : lengths)
    if (length < 0) return throwNegativeArraySize(length);
  Class* klass = component->reflected;
  if (klass->basicType() == BasicType::Void || klass->name.find_first_not_of('[') + lengths.size() > kMostDimensions)
    return throwIllegalArgument();
  for (size_t i = 0; i < lengths.size(); ++i) klass = TRY(arrayClassOf(klass));
  return allocateMultiArray(klass, lengths);
}

Result<Array*> newArray(Mirror* component, int32_t length) { return allocate(component, {&length, 1}); }

Result<Array*> multiNewArray(Mirror* component, Array* dimensions) {
  if (!dimensions) return throwNullPointer();
  std::span<int32_t> lengths = dimensions->elements<int32_t>();
  return allocate(component, std::vector(lengths.begin(), lengths.end()));
}

constexpr Builtin kBuiltins[] = {
    builtin<getLength>("getLength"),
    builtin<get>("get"),
    builtin<getPrimitive<bool, BasicType::Boolean>>("getBoolean"),
    builtin<getPrimitive<int8_t, BasicType::Byte>>("getByte"),
    builtin<getPrimitive<uint16_t, BasicType::Char>>("getChar"),
    builtin<getPrimitive<int16_t, BasicType::Short>>("getShort"),
    builtin<getPrimitive<int32_t, BasicType::Int>>("getInt"),
    builtin<getPrimitive<int64_t, BasicType::Long>>("getLong"),
    builtin<getPrimitive<float, BasicType::Float>>("getFloat"),
    builtin<getPrimitive<double, BasicType::Double>>("getDouble"),
    builtin<set>("set"),
    builtin<setPrimitive<bool, BasicType::Boolean>>("setBoolean"),
    builtin<setPrimitive<int8_t, BasicType::Byte>>("setByte"),
    builtin<setPrimitive<uint16_t, BasicType::Char>>("setChar"),
    builtin<setPrimitive<int16_t, BasicType::Short>>("setShort"),
    builtin<setPrimitive<int32_t, BasicType::Int>>("setInt"),
    builtin<setPrimitive<int64_t, BasicType::Long>>("setLong"),
    builtin<setPrimitive<float, BasicType::Float>>("setFloat"),
    builtin<setPrimitive<double, BasicType::Double>>("setDouble"),
    builtin<newArray>("newArray"),
    builtin<multiNewArray>("multiNewArray"),
};
const BuiltinClass registration{"java/lang/reflect/Array", kBuiltins};

} // namespace
} // namespace jaot
