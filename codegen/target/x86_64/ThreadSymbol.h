#pragma once

namespace jaot::codegen::target {

/// LLVM's fast instruction selector gives up on address spaces, so quick code names the current thread by this symbol.
/// In finished machine code the symbol is replaced by %gs.
constexpr const char* kThreadSymbol = "jaot.thread";

} // namespace jaot::codegen::target
