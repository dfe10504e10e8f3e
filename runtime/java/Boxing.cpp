#include "runtime/java/Boxing.h"

#include "runtime/heap/Heap.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/model/Loader.h"
#include "runtime/model/Upcalls.h"

namespace jaot {
namespace {

struct Wrapper {
  constexpr Wrapper(BasicType type, std::string_view name, std::string_view widensTo)
      : type(type), name(name), widensTo(widensTo), klass(name) {}

  uint32_t valueOffset() {
    if (!offset) offset = findKnownField(klass, "value")->offset;
    return offset;
  }

  BasicType type;
  std::string_view name;
  /// The descriptor letters of the types that it widens to.
  std::string_view widensTo;
  KnownClass klass;
  uint32_t offset = 0;
};

constinit Wrapper wrappers[] = {
    {BasicType::Int, "java/lang/Integer", "JFD"},  {BasicType::Long, "java/lang/Long", "FD"},
    {BasicType::Boolean, "java/lang/Boolean", ""}, {BasicType::Double, "java/lang/Double", ""},
    {BasicType::Float, "java/lang/Float", "D"},    {BasicType::Char, "java/lang/Character", "IJFD"},
    {BasicType::Byte, "java/lang/Byte", "SIJFD"},  {BasicType::Short, "java/lang/Short", "IJFD"},
};

Wrapper* wrapperOf(BasicType type) {
  for (Wrapper& wrapper : wrappers)
    if (wrapper.type == type) return &wrapper;
  return nullptr;
}

} // namespace

Result<Object*> box(BasicType type, Slot value) {
  if (type == BasicType::Void) return nullptr;
  Wrapper* wrapper = wrapperOf(type);
  if (!wrapper) return value.as<Object*>();
  TRY(initializeClass(wrapper->klass));
  Object* object = TRY(heap::allocateInstance(wrapper->klass));
  storeValue(object, wrapper->valueOffset(), type, value);
  return object;
}

BasicType boxedType(Class* klass) {
  if (klass->loader->isBoot())
    for (const Wrapper& wrapper : wrappers)
      if (klass->name == wrapper.name) return wrapper.type;
  return BasicType::Reference;
}

Slot unbox(Object* wrapper) {
  BasicType type = boxedType(wrapper->klass);
  return loadValue(wrapper, wrapperOf(type)->valueOffset(), type);
}

Result<Slot> widen(Slot value, BasicType from, BasicType to) {
  if (from == to) return value;
  Wrapper* source = wrapperOf(from);
  if (!source || source->widensTo.find(static_cast<char>(to)) == std::string_view::npos)
    return throwIllegalArgument("argument type mismatch");
  if (from == BasicType::Float) return Slot::of<double>(value.as<float>());
  int64_t number = from == BasicType::Long ? value.as<int64_t>() : value.as<int32_t>();
  switch (to) {
  case BasicType::Long: return Slot::of(number);
  case BasicType::Float: return Slot::of(static_cast<float>(number));
  case BasicType::Double: return Slot::of(static_cast<double>(number));
  default: return value;
  }
}

Result<Slot> unboxAs(Object* wrapper, BasicType type) {
  if (!wrapper) return throwIllegalArgument();
  BasicType boxed = boxedType(wrapper->klass);
  return widen(boxed == BasicType::Reference ? Slot{} : unbox(wrapper), boxed, type);
}

} // namespace jaot
