#pragma once

#include <cstdint>

namespace jaot {

/// Why a build gave a method the code that it has, or none. It is only for the build's report.
enum class TierReason : uint8_t {
  NotReached,
  BusyInProfile,
  ExpectedHot,
  ExpectedWarm,
  Intrinsic,
  UserPasses,
  SeldomRuns,
  RunsOnce,
  TooLarge,
  OptimizerBudgetSpent,
  BudgetSpent,
  AwaitsLoader,
  Declined,
};

} // namespace jaot
