#pragma once

#include <cstdint>

namespace jaot {

/// How much work goes into compiling a method. docs/compiler.md has the rate of each.
enum class Tier : uint8_t {
  /// One pass without LLVM, which inlines nothing. Its code counts, and can gather the profile.
  Baseline,
  /// A few passes, and small methods inlined.
  Light,
  /// Inlining by loops and profile, and LLVM's loop transformations.
  Hot,
};

} // namespace jaot
