// Calls a C function whose signature is known only at run time.
#pragma once

#include "runtime/arch/Registers.h"

#include <cstddef>
#include <cstdint>

namespace jaot {

/// The C convention fills integer and floating-point registers independently, and puts the remaining arguments on the
/// stack, in order and a word each.
class DynamicCall {
public:
  /// Whichever register the function's type uses holds its result.
  struct Returned {
    uint64_t integer;
    double floating;
  };

  /// How many zeroed words the stack arguments of such a call need.
  static unsigned stackWordsFor(size_t argumentCount) {
    return argumentCount <= kIntegerArgumentRegisters + kUsualWords ? kUsualWords : kStackWords;
  }
  /// The caller allocates only as many words as it needs: unused ones could hold stale references for the collector.
  explicit DynamicCall(uint64_t* stackWords) : stack_(stackWords) {}

  void addInteger(uint64_t bits) {
    (integerCount_ < kIntegerArgumentRegisters ? integers_[integerCount_++] : stack_[stackCount_++]) = bits;
  }
  /// A float is the low half of the bits.
  void addFloating(uint64_t bits) {
    (floatingCount_ < kFloatingArgumentRegisters ? floatings_[floatingCount_++] : stack_[stackCount_++]) = bits;
  }

  Returned call(void* function) const;

  /// For a function with no arguments on the stack. It gets every register, and ignores the surplus.
  static Returned callWithRegisters(void* function, const uint64_t* integers, const uint64_t* floatings);

private:
  /// A Java method has at most 255 arguments. The smaller size is an estimate of what covers nearly all natives.
  static constexpr unsigned kUsualWords = 8, kStackWords = 256;

  template <unsigned Words> Returned callWithStack(void* function) const;

  unsigned integerCount_ = 0, floatingCount_ = 0, stackCount_ = 0;
  uint64_t integers_[kIntegerArgumentRegisters] = {}, floatings_[kFloatingArgumentRegisters] = {};
  uint64_t* stack_;
};

} // namespace jaot
