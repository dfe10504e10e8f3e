// The register is MXCSR.
#pragma once

#include <cstdint>

namespace jaot::processor {

inline constexpr uint32_t kStandardFloatingMode = 0x1f80, kFloatingStatusBits = 0x3f;

inline uint32_t floatingMode() { return __builtin_ia32_stmxcsr(); }
inline void setFloatingMode(uint32_t mode) { __builtin_ia32_ldmxcsr(mode); }

} // namespace jaot::processor
