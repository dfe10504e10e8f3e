// What its bytecode says about whether and how to compile a method.
#pragma once

namespace jaot {

struct Method;

/// A longer method stays bytecode. The limit is an estimate of where LLVM's time gets out of hand, and it also lets a
/// Profile index its sites in 16 bits.
constexpr unsigned kMostCompiledBytecodes = 20'000;
/// The most bytecode that is inlined where a profile shows a call to be frequent. An estimate, near the 325 of
/// HotSpot's -XX:FreqInlineSize, which libraries are written to suit.
constexpr unsigned kFrequentSize = 320;

/// Whether any branch leads backward.
bool hasLoops(const Method* method);

} // namespace jaot
