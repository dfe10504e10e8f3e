// JNI's functions for calling methods and constructors, and for fields.
#include "runtime/heap/Heap.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/library/jni/Functions.h"

#include <alloca.h>
#include <atomic>

namespace jaot::jni {
namespace {

/// The VM's type for a JNI type.
template <class T> using Value = decltype(fromJni(T{}));

Slot toSlot(BasicType type, jvalue value) {
  switch (type) {
  case BasicType::Boolean: return Slot::of(value.z != 0);
  case BasicType::Byte: return Slot::of(value.b);
  case BasicType::Char: return Slot::of(value.c);
  case BasicType::Short: return Slot::of(value.s);
  case BasicType::Int: return Slot::of(value.i);
  case BasicType::Long: return Slot::of(value.j);
  case BasicType::Float: return Slot::of(value.f);
  case BasicType::Double: return Slot::of(value.d);
  default: return Slot::of(resolve(value.l));
  }
}

/// The arguments of a call, in either of the forms that C gives them.
class Arguments {
public:
  Arguments(const jvalue* array) : array_(array) {}
  Arguments(va_list list) : list_(list) {}

  Slot next(BasicType type) { return toSlot(type, list_ ? nextInList(type) : *array_++); }

private:
  jvalue nextInList(BasicType type) {
    switch (type) {
    case BasicType::Boolean: return {.z = va_arg(list_, jint) != 0};
    case BasicType::Long: return {.j = va_arg(list_, jlong)};
    case BasicType::Float: return {.f = static_cast<jfloat>(va_arg(list_, jdouble))};
    case BasicType::Double: return {.d = va_arg(list_, jdouble)};
    case BasicType::Reference: return {.l = va_arg(list_, jobject)};
    // The smaller integers are promoted, and lie in the low bytes.
    default: return {.i = va_arg(list_, jint)};
    }
  }

  const jvalue* array_ = nullptr;
  std::decay_t<va_list> list_ = nullptr;
};

enum class Dispatch : uint8_t { Virtual, Direct };

Result<Slot> invokeWith(Dispatch dispatch, Object* receiver, Method* method, Arguments arguments) {
  auto* slots = static_cast<Slot*>(alloca((method->argumentSlots + 1) * sizeof(Slot)));
  Slot* next = slots;
  std::span<const BasicType> types = method->argumentTypes;
  if (!method->isStatic()) {
    if (!receiver) return throwNullPointer();
    if (dispatch == Dispatch::Virtual) method = selectMethod(receiver->klass, method);
    *next++ = Slot::of(receiver);
    types = types.subspan(1);
  }
  for (BasicType type : types) {
    if (slotCount(type) == 2) *next++ = {};
    *next++ = arguments.next(type);
  }
  return invoke(method, slots);
}

template <class R> R callMethod(JNIEnv* env, Dispatch dispatch, jobject receiver, jmethodID id, Arguments arguments) {
  auto work = [&] { return invokeWith(dispatch, resolve(receiver), fromJni(id), arguments); };
  if constexpr (std::is_void_v<R>)
    enterVm<void>(env, work);
  else
    return enterVm<R>(env, [&]() -> Result<Value<R>> { return TRY(work()).template as<Value<R>>(); });
}

Result<Object*> allocateObject(Class* klass) {
  if (klass->is(kAccAbstract) || klass->isInterface() || klass->isArray() || klass->isPrimitive())
    return throwNew("java/lang/InstantiationException", klass->externalName());
  if (klass->kind == ClassKind::Mirror) return throwNew("java/lang/IllegalAccessException", klass->externalName());
  TRY(initializeClass(klass));
  return heap::allocateInstance(klass);
}

// The four kinds of call.

template <class R> R virtualCall(JNIEnv* env, jobject receiver, jmethodID id, Arguments arguments) {
  return callMethod<R>(env, Dispatch::Virtual, receiver, id, arguments);
}

template <class R> R directCall(JNIEnv* env, jobject receiver, jclass /*holder*/, jmethodID id, Arguments arguments) {
  return callMethod<R>(env, Dispatch::Direct, receiver, id, arguments);
}

template <class R> R staticCall(JNIEnv* env, jclass /*holder*/, jmethodID id, Arguments arguments) {
  return callMethod<R>(env, Dispatch::Direct, nullptr, id, arguments);
}

jobject constructorCall(JNIEnv* env, jclass klass, jmethodID id, Arguments arguments) {
  return enterVm<jobject>(env, [&]() -> Result<Object*> {
    Object* object = TRY(allocateObject(fromJni(klass)));
    TRY(invokeWith(Dispatch::Direct, object, fromJni(id), arguments));
    return object;
  });
}

/// Each kind has three entries, which take `...`, a va_list and an array.
template <auto Call, class R, class... Targets> struct CallForms {
  static R variadic(JNIEnv* env, Targets... targets, jmethodID id, ...) {
    struct List {
      va_list list;
      ~List() { va_end(list); }
    } arguments;
    va_start(arguments.list, id);
    return Call(env, targets..., id, arguments.list);
  }
  template <class Form> static R with(JNIEnv* env, Targets... targets, jmethodID id, Form arguments) {
    return Call(env, targets..., id, arguments);
  }
  static void fill(auto& dots, auto& list, auto& array) {
    dots = variadic;
    list = with<std::decay_t<va_list>>;
    array = with<const jvalue*>;
  }
};

/// A volatile field, as it lies in its object.
template <class T> auto atomicField(Object* object, const Field* field) {
  return std::atomic_ref(*object->at<std::conditional_t<std::is_pointer_v<T>, Ref, T>>(field->offset));
}

template <class T> Value<T> getField(Object* object, Field* field) {
  if (!field->is(kAccVolatile)) return object->get<Value<T>>(field->offset);
  if constexpr (std::is_pointer_v<T>)
    return atomicField<T>(object, field).load().get();
  else
    return atomicField<T>(object, field).load();
}

template <class T> void setField(Object* object, Field* field, Value<T> value) {
  if constexpr (std::is_same_v<T, jboolean>) value &= 1;
  if (!field->is(kAccVolatile)) return object->set(field->offset, value);
  atomicField<T>(object, field).store(value);
  if constexpr (std::is_pointer_v<T>) markCard(object->at<Ref>(field->offset));
}

template <class T> Value<T> getStatic(Class* /*klass*/, Field* field) {
  return getField<T>(field->holder->mirror(), field);
}

template <class T> void setStatic(Class* /*klass*/, Field* field, Value<T> value) {
  setField<T>(field->holder->mirror(), field, value);
}

} // namespace

void addMemberFunctions(FunctionTable& table) {
#define FORMS(name) fill(table.name, table.name##V, table.name##A)
#define CALLS(Name, Type)                                                                                              \
  CallForms<virtualCall<Type>, Type, jobject>::FORMS(Call##Name##Method);                                              \
  CallForms<directCall<Type>, Type, jobject, jclass>::FORMS(CallNonvirtual##Name##Method);                             \
  CallForms<staticCall<Type>, Type, jclass>::FORMS(CallStatic##Name##Method);
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define FIELDS(Name, Type)                                                                                             \
  table.Get##Name##Field = exported<getField<Type>>;                                                                   \
  table.Set##Name##Field = exported<setField<Type>>;                                                                   \
  table.GetStatic##Name##Field = exported<getStatic<Type>>;                                                            \
  table.SetStatic##Name##Field = exported<setStatic<Type>>;
  // NOLINTEND(bugprone-macro-parentheses)

  JAOT_JNI_PRIMITIVES(CALLS)
  CALLS(Object, jobject)
  CALLS(Void, void)
  JAOT_JNI_PRIMITIVES(FIELDS)
  FIELDS(Object, jobject)
  CallForms<constructorCall, jobject, jclass>::FORMS(NewObject);
  table.AllocObject = exported<allocateObject>;
}

} // namespace jaot::jni
