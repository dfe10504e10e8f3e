// Those of HotSpot's -XX flags that have a meaning here, with their values, as tools ask for them by name.
#pragma once

#include "frontend/support/Support.h"

#include <variant>

namespace jaot {

struct Flag {
  using Value = std::variant<bool, int64_t, std::string>;

  std::string_view name;
  Value (*get)();
  /// Null unless it may change while the VM runs. False if the value is out of range.
  bool (*set)(const Value&) = nullptr;
  /// The start of another option that gives it.
  std::string_view alias;

  /// "-XX:+Name" or "-XX:Name=1".
  std::string asOption() const;
  bool isGivenAsOption() const;

  enum class Changer : uint8_t { None, Management, Attach };
  Changer changedBy() const;
  Checked<> change(const Value& value, Changer changer) const;
  /// From text, where a switch is 1, 0, true or false.
  Checked<> changeTo(std::string_view text) const;
};

std::span<const Flag> allFlags();
/// Null if there is none.
const Flag* findFlag(std::string_view name);

/// `vmOptions.heapDumpPath`, which another thread may be changing.
std::string heapDumpPath();

} // namespace jaot
