// The numbers are those of the class library's X86_64Architecture.
#pragma once

#include <cstdint>

namespace jaot::processor {

enum class StorageType : int8_t { Integer, Vector, X87, Stack, Placeholder };

/// rax to r9, and xmm0 to xmm7.
inline constexpr unsigned kForeignIntegerRegisters = 10, kForeignVectorRegisters = 8;

/// rax.
inline constexpr int32_t kVectorCountRegister = 0;

} // namespace jaot::processor
