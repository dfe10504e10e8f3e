#pragma once

namespace jaot::codegen {

inline constexpr const char* kTriple = "x86_64-unknown-linux-gnu";
inline constexpr const char* kDataLayout =
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";

/// LLVM's space for unsigned 32-bit pointers, and its space for addresses from the base of %gs.
inline constexpr unsigned kReferenceSpace = 271, kThreadSpace = 256;

} // namespace jaot::codegen
