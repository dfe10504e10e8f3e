// Calls for work that is done once, where a KnownMethod for each would only be clutter.
#pragma once

#include "runtime/java/Call.h"

namespace jaot {

/// The receiver's method of this name and number of parameters. With overloads, add the start of the descriptor.
Method* methodNamed(Class* klass, std::string_view signature, size_t parameters);

template <class R = Object*, class... Arguments>
Result<R> callByName(Object* receiver, std::string_view signature, Arguments... arguments) {
  return call<R>(methodNamed(receiver->klass, signature, sizeof...(Arguments)), receiver, arguments...);
}

template <class R = Object*, class... Arguments>
Result<R> callStaticByName(std::string_view className, std::string_view signature, Arguments... arguments) {
  return call<R>(methodNamed(TRY(loadClass(bootLoader(), className)), signature, sizeof...(Arguments)), arguments...);
}

template <class... Arguments>
Result<Object*> constructByName(std::string_view className, std::string_view parameters, Arguments... arguments) {
  Class* klass = TRY(loadClass(bootLoader(), className));
  return construct(methodNamed(klass, concat("<init>", parameters), sizeof...(Arguments)), arguments...);
}

} // namespace jaot
