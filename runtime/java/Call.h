// Calls from C++ into Java code, whether it is interpreted, compiled or native.
#pragma once

#include "runtime/heap/Heap.h"
#include "runtime/model/Upcalls.h"

namespace jaot {

/// `invoke` with C++ values: objects, bool, int32_t, int64_t, float, double. A static method's holder is initialised.
template <class R = void, class... Arguments> Result<R> call(Method* method, Arguments... arguments) {
  Slot slots[(kSlotCount<Arguments> + ... + 1)] = {};
  [[maybe_unused]] Slot* next = slots;
  ((next += kSlotCount<Arguments>, next[-1] = Slot::of(arguments)), ...);
  if (method->isStatic()) TRY(initializeClass(method->holder));
  [[maybe_unused]] Slot result = TRY(invoke(method, slots));
  if constexpr (std::is_void_v<R>)
    return {};
  else
    return result.as<R>();
}

template <class R = void, class... Arguments> Result<R> callVirtual(Method* method, Object* receiver,
                                                                    Arguments... arguments) {
  return call<R>(selectMethod(receiver->klass, method), receiver, arguments...);
}

/// Initialises the constructor's class, and makes an instance.
template <class... Arguments> Result<Object*> construct(Method* constructor, Arguments... arguments) {
  TRY(initializeClass(constructor->holder));
  Object* object = TRY(heap::allocateInstance(constructor->holder));
  TRY(call(constructor, object, arguments...));
  return object;
}

} // namespace jaot
