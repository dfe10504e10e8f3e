#pragma once

#include <cstdint>

namespace jaot::processor {

/// While one exists, the thread rounds to nearest, keeps subnormal numbers and traps on nothing, as Java requires.
/// Afterwards it has the mode that it had before, whatever was set meanwhile.
class StandardFloatingMode {
public:
  StandardFloatingMode() { change(outer_, kStandard); }
  ~StandardFloatingMode() { change(__builtin_ia32_stmxcsr(), outer_); }
  StandardFloatingMode(const StandardFloatingMode&) = delete;
  StandardFloatingMode& operator=(const StandardFloatingMode&) = delete;

private:
  /// Values of MXCSR. Its lowest bits only record what has happened.
  static constexpr uint32_t kStandard = 0x1f80, kStatusBits = 0x3f;

  static void change(uint32_t from, uint32_t to) {
    if ((from ^ to) & ~kStatusBits) [[unlikely]]
      __builtin_ia32_ldmxcsr(to);
  }

  uint32_t outer_ = __builtin_ia32_stmxcsr();
};

} // namespace jaot::processor
