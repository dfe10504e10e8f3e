// Native methods that the VM implements itself, as typed C++ functions. They run like the rest of the runtime,
// with raw references and no change of thread state. A file for each Java class ends with its table:
//
//   constexpr Builtin kBuiltins[] = {builtin<hashCode>("hashCode"), builtin<wait>("wait", "(J)V")};
//   const BuiltinClass registration{"java/lang/Object", kBuiltins};
//
// A function takes the receiver, if there is one, and then the arguments: object pointers, bool, int8_t, uint16_t,
// int16_t, int32_t, int64_t, float or double. It returns one of those or void, alone or in a Result.
#pragma once

#include "runtime/model/Class.h"

#include <array>

namespace jaot {

using BuiltinFunction = Result<Slot> (*)(const Slot* arguments);

struct Builtin {
  /// The start of a descriptor is enough, and an empty one matches every overload.
  std::string_view name, descriptor;
  BuiltinFunction function;
};

/// Registers itself. Where two tables have the same method, the one that was constructed later wins.
struct BuiltinClass {
  BuiltinClass(std::string_view name, std::span<const Builtin> builtins);

  std::string_view name;
  std::span<const Builtin> builtins;
  const BuiltinClass* next;
};

namespace detail {

template <class T> Result<Slot> toSlot(T value) { return Slot::of(value); }
template <class T> Result<Slot> toSlot(Result<T> result) {
  if (!result.ok()) return Thrown{};
  if constexpr (std::is_void_v<T>)
    return Slot{};
  else
    return Slot::of(*result);
}

template <class R, class... Parameters> Result<Slot> callWithSlots(R (*function)(Parameters...),
                                                                   const Slot* arguments) {
  [[maybe_unused]] static constexpr auto kPositions = [] {
    [[maybe_unused]] unsigned end = 0;
    return std::array<unsigned, sizeof...(Parameters)>{((end += kSlotCount<Parameters>)-1)...};
  }();
  return [&]<size_t... I>(std::index_sequence<I...>) -> Result<Slot> {
    if constexpr (std::is_void_v<R>)
      return function(arguments[kPositions[I]].template as<Parameters>()...), Slot{};
    else
      return toSlot(function(arguments[kPositions[I]].template as<Parameters>()...));
  }(std::index_sequence_for<Parameters...>{});
}

} // namespace detail

template <auto Function> constexpr Builtin builtin(std::string_view name, std::string_view descriptor = {}) {
  return {name, descriptor, [](const Slot* arguments) { return detail::callWithSlots(Function, arguments); }};
}

/// For registerNatives, and other natives that have no work to do in this VM.
inline void doNothing() {}
template <auto Value> auto always() { return Value; }

} // namespace jaot
