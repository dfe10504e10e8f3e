// The fields that only a platform thread has. In releases with virtual threads, they lie in Thread.FieldHolder.
#pragma once

#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/Known.h"

namespace jaot::jdk {

inline constinit KnownClass fieldHolderClass{"java/lang/Thread$FieldHolder"};
inline constinit KnownField<Object*> fieldHolder{known::thread, "holder"};

/// Null for a virtual thread, and for one whose constructor has yet to make it.
inline Object* platformPartOf(Object* javaThread) {
  return traits().hasVirtualThreads ? fieldHolder.get(javaThread) : javaThread;
}

template <class T> class PlatformField {
public:
  constexpr explicit PlatformField(std::string_view name) : own_(known::thread, name), held_(fieldHolderClass, name) {}

  T get(Object* javaThread) {
    Object* part = platformPartOf(javaThread);
    return part ? field().get(part) : T{};
  }
  /// Does nothing if there is no such part.
  void set(Object* javaThread, T value) {
    if (Object* part = platformPartOf(javaThread)) field().set(part, value);
  }

private:
  KnownField<T>& field() { return traits().hasVirtualThreads ? held_ : own_; }

  KnownField<T> own_, held_;
};

} // namespace jaot::jdk
