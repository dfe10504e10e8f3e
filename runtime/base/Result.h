#pragma once

#include "frontend/support/Support.h"

namespace jaot {

/// Says that a Java exception is pending in the current thread.
struct [[nodiscard]] Thrown {};

/// What a function returns if it can throw. Any such function may also run Java code and collect garbage.
template <class T = void> using Result = Expected<T, Thrown>;

} // namespace jaot
