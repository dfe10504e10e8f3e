// Calls a C function whose signature is known only at run time.
#pragma once

#include <cstddef>
#include <cstdint>

namespace jaot {

/// The System V ABI fills integer and vector registers independently and puts what is left on the stack, in order.
/// A callee ignores the rest, so one prototype that fills every register and passes a block of memory fits them all.
class SystemVCall {
public:
  /// Whichever register the function's type uses holds its result.
  struct Returned {
    uint64_t integer;
    double floating;
  };

  /// How many zeroed words the stack arguments of such a call need.
  static unsigned stackWordsFor(size_t argumentCount) {
    return argumentCount <= kIntegerRegisters + kUsualWords ? kUsualWords : kStackWords;
  }
  /// The caller has the words, so that a usual call leaves no large hole of old references on its stack.
  explicit SystemVCall(uint64_t* stackWords) : stack_(stackWords) {}

  void addInteger(uint64_t bits) {
    (integerCount_ < kIntegerRegisters ? integers_[integerCount_++] : stack_[stackCount_++]) = bits;
  }
  /// A float is the low half of the bits.
  void addFloating(uint64_t bits) {
    (floatingCount_ < kFloatingRegisters ? floatings_[floatingCount_++] : stack_[stackCount_++]) = bits;
  }

  Returned call(void* function) const;

private:
  /// A Java method has at most 255 arguments.
  static constexpr unsigned kIntegerRegisters = 6, kFloatingRegisters = 8, kUsualWords = 8, kStackWords = 256;

  template <unsigned Words> Returned callWithStack(void* function) const;

  unsigned integerCount_ = 0, floatingCount_ = 0, stackCount_ = 0;
  uint64_t integers_[kIntegerRegisters] = {}, floatings_[kFloatingRegisters] = {};
  uint64_t* stack_;
};

} // namespace jaot
