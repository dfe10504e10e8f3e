// The few general tools that every layer uses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace jaot {

using Bytes = std::span<const uint8_t>;

inline uint16_t readBig16(const uint8_t* at) { return at[0] << 8 | at[1]; }
inline uint32_t readBig32(const uint8_t* at) { return uint32_t{readBig16(at)} << 16 | readBig16(at + 2); }

template <class T> constexpr T alignUp(T value, size_t alignment) {
  return (value + alignment - 1) & ~T(alignment - 1);
}

/// Joins strings, characters and numbers.
template <class... Parts> std::string concat(const Parts&... parts) {
  std::string text;
  auto append = [&]<class Part>(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>)
      text += std::to_string(part);
    else
      text += part;
  };
  (append(parts), ...);
  return text;
}

/// Ends the process because jaot itself is wrong, or lacks the named feature.
[[noreturn]] void fatal(std::string_view message);

/// A callable that is borrowed for the length of one call.
template <class Signature> class FunctionRef;
template <class R, class... Parameters> class FunctionRef<R(Parameters...)> {
public:
  template <class Callable>
    requires std::is_invocable_r_v<R, const Callable&, Parameters...>
  FunctionRef(const Callable& callable)
      : callable_(reinterpret_cast<const void*>(&callable)),
        invoke_([](const void* target, Parameters... arguments) -> R {
          return (*reinterpret_cast<const Callable*>(const_cast<void*>(target)))(
              std::forward<Parameters>(arguments)...);
        }) {}
  R operator()(Parameters... arguments) const { return invoke_(callable_, std::forward<Parameters>(arguments)...); }

private:
  const void* callable_;
  R (*invoke_)(const void*, Parameters...);
};

/// A value or a failure. `return {};` is success where there is no value.
template <class T, class E> class [[nodiscard]] Expected {
public:
  template <class U = T>
    requires std::is_convertible_v<U&&, T>
  Expected(U&& value) : value_(std::forward<U>(value)), ok_(true) {}
  Expected(E error) : error_(std::move(error)) {}
  bool ok() const { return ok_; }
  T& operator*() { return value_; }
  T* operator->() { return &value_; }
  T take() { return std::move(value_); }
  E& error() { return error_; }

private:
  T value_{};
  [[no_unique_address]] E error_{};
  bool ok_ = false;
};

template <class E> class [[nodiscard]] Expected<void, E> {
public:
  Expected() : ok_(true) {}
  Expected(E error) : error_(std::move(error)) {}
  bool ok() const { return ok_; }
  void take() {}
  E& error() { return error_; }

private:
  [[no_unique_address]] E error_{};
  bool ok_ = false;
};

/// Yields the value of an Expected, or returns its failure from the enclosing function.
#define TRY(...)                                                                                                       \
  ({                                                                                                                   \
    auto tried = (__VA_ARGS__);                                                                                        \
    if (!tried.ok()) [[unlikely]]                                                                                      \
      return std::move(tried.error());                                                                                 \
    tried.take();                                                                                                      \
  })

/// What is wrong with some input. The kind chooses the Java error, where one is thrown for it.
struct Error {
  enum class Kind : uint8_t {
    Other,
    ClassFormat,
    UnsupportedVersion,
    Verify,
    /// The compiler leaves this method as bytecode by design.
    Declined,
    /// An assumption broke while the method was being compiled.
    Stale,
  };
  std::string message;
  Kind kind = Kind::Other;
};

template <class T = void> using Checked = Expected<T, Error>;

} // namespace jaot
