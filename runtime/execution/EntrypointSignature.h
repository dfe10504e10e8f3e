// Whether a C++ function has the signature that Entrypoints.def gives compiled code for it.
#pragma once

#include "runtime/base/Result.h"
#include "runtime/code/Entrypoints.h"
#include "runtime/model/Object.h"

#include <algorithm>
#include <array>

namespace jaot::entrypointSignature {

using enum EntrypointType;

template <class T> constexpr bool kPointsToObject = false;
template <class T>
  requires std::is_class_v<T> && std::is_convertible_v<T*, const Object*>
constexpr bool kPointsToObject<T*> = true;

/// End for a type that compiled code cannot pass.
template <class T> consteval EntrypointType typeOf() {
  if constexpr (std::is_void_v<T>)
    return Void;
  else if constexpr (std::is_same_v<T, Ref>)
    return Obj;
  else if constexpr (std::is_pointer_v<T>)
    return kPointsToObject<T> ? End : Ptr;
  else if constexpr (std::is_floating_point_v<T>)
    return sizeof(T) == 4 ? F32 : sizeof(T) == 8 ? F64 : End;
  else if constexpr (std::is_integral_v<T> || std::is_same_v<T, Slot>)
    return sizeof(T) == 4 ? I32 : sizeof(T) == 8 ? I64 : End;
  else
    return End;
}

template <class R> struct Returning {
  static consteval EntrypointType type() { return typeOf<R>(); }
  /// A stub that may stop passes on no value but a Result's.
  static consteval bool suits(EntrypointKind kind) {
    return isLeaf(kind) || (kind <= EntrypointKind::Stops && std::is_void_v<R>);
  }
};

template <class T> struct Returning<Result<T>> {
  /// The stub compresses the reference.
  static consteval EntrypointType type() { return kPointsToObject<T> ? Obj : typeOf<T>(); }
  static consteval bool suits(EntrypointKind kind) { return kind == EntrypointKind::Throws; }
};

template <> struct Returning<Thrown> {
  static consteval EntrypointType type() { return Void; }
  static consteval bool suits(EntrypointKind kind) { return kind == EntrypointKind::Raises; }
};

/// `types` has the result and then the parameters.
template <class R, class... Parameters>
consteval bool matches(R (* /*function*/)(Parameters...), EntrypointKind kind,
                       std::initializer_list<EntrypointType> types) {
  return Returning<R>::suits(kind) &&
         std::ranges::equal(types, std::array{Returning<R>::type(), typeOf<Parameters>()...});
}

} // namespace jaot::entrypointSignature
