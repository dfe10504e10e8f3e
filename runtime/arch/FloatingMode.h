#pragma once

#include <FloatingModeImpl.h>

namespace jaot::processor {

// The thread's floating-point control register.
inline uint32_t floatingMode();
inline void setFloatingMode(uint32_t mode);
/// Java's mode, and the bits of the register that only record which exceptions have happened.
extern const uint32_t kStandardFloatingMode, kFloatingStatusBits;

/// While one exists, the thread rounds to nearest, keeps subnormal numbers and traps on nothing, as Java requires.
/// Afterwards it has the mode that it had before, whatever was set meanwhile.
class StandardFloatingMode {
public:
  StandardFloatingMode() { change(outer_, kStandardFloatingMode); }
  ~StandardFloatingMode() { change(floatingMode(), outer_); }
  StandardFloatingMode(const StandardFloatingMode&) = delete;
  StandardFloatingMode& operator=(const StandardFloatingMode&) = delete;

private:
  static void change(uint32_t from, uint32_t to) {
    if ((from ^ to) & ~kFloatingStatusBits) [[unlikely]]
      setFloatingMode(to);
  }

  uint32_t outer_ = floatingMode();
};

} // namespace jaot::processor
