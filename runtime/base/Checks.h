// Checks of the VM's own rules. The `checked` preset compiles them in; elsewhere they cost nothing.
#pragma once

#include "frontend/support/Support.h"

namespace jaot {

constexpr bool kChecksEnabled = JAOT_CHECKS;

[[noreturn]] void failCheck(const char* condition, const char* file, int line);

/// The condition is always compiled, and is evaluated only where checks are enabled.
#define ASSERT(...)                                                                                                    \
  (!::jaot::kChecksEnabled || (__VA_ARGS__) ? void() : ::jaot::failCheck(#__VA_ARGS__, __FILE__, __LINE__))

/// While one exists, its thread must not reach anything that could be a safepoint, whether or not it would stop there.
class NoSafepointScope {
public:
  NoSafepointScope() {
    if constexpr (kChecksEnabled) enter();
  }
  ~NoSafepointScope() {
    if constexpr (kChecksEnabled) leave();
  }
  NoSafepointScope(const NoSafepointScope&) = delete;
  NoSafepointScope& operator=(const NoSafepointScope&) = delete;

  static bool isActive();

private:
  friend class Mutex;
  static void enter();
  static void leave();
};

/// Goes at the start of whatever may stop for a collection, run Java code or throw.
#define ASSERT_MAY_SAFEPOINT() ASSERT(!::jaot::NoSafepointScope::isActive())

} // namespace jaot
