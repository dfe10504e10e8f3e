#include "runtime/arch/DynamicCall.h"

#include <bit>
#include <cstring>

namespace jaot {

/// The System V ABI copies a large structure to where stack arguments go, and a callee ignores surplus arguments. So
/// one prototype that fills every register and passes such a structure fits every function.
template <unsigned Words>
[[clang::no_sanitize("function"), gnu::noinline]] DynamicCall::Returned
DynamicCall::callWithStack(void* function) const {
  struct Stack {
    uint64_t words[Words];
  } stack;
  std::memcpy(stack.words, stack_, sizeof stack);
  using Function = Returned (*)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, double, double, double,
                                double, double, double, double, double, Stack);
  auto vector = [&](unsigned index) { return std::bit_cast<double>(floatings_[index]); };
  return reinterpret_cast<Function>(function)(integers_[0], integers_[1], integers_[2], integers_[3], integers_[4],
                                              integers_[5], vector(0), vector(1), vector(2), vector(3), vector(4),
                                              vector(5), vector(6), vector(7), stack);
}

[[clang::no_sanitize("function")]] DynamicCall::Returned
DynamicCall::callWithRegisters(void* function, const uint64_t* integers, const uint64_t* floatings) {
  using Function = Returned (*)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, double, double, double,
                                double, double, double, double, double);
  auto vector = [&](unsigned index) { return std::bit_cast<double>(floatings[index]); };
  return reinterpret_cast<Function>(function)(integers[0], integers[1], integers[2], integers[3], integers[4],
                                              integers[5], vector(0), vector(1), vector(2), vector(3), vector(4),
                                              vector(5), vector(6), vector(7));
}

DynamicCall::Returned DynamicCall::call(void* function) const {
  return stackCount_ <= kUsualWords ? callWithStack<kUsualWords>(function) : callWithStack<kStackWords>(function);
}

} // namespace jaot
