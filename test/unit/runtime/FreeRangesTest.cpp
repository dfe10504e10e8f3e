#include "runtime/memory/FreeRanges.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

namespace jaot::test {
namespace {

using Ranges = std::vector<std::pair<size_t, uintptr_t>>;

TEST_CASE("free ranges merge with both neighbours") {
  FreeRanges ranges;
  ranges.add(100, 10);
  ranges.add(130, 20);
  CHECK(ranges.atLeast(1) == Ranges{{10, 100}, {20, 130}});
  ranges.add(110, 20);
  CHECK(ranges.atLeast(1) == Ranges{{50, 100}});
  CHECK(ranges.total() == 50);
}

TEST_CASE("a range is taken from the end of the best fit") {
  FreeRanges ranges;
  ranges.add(100, 50);
  ranges.add(200, 20);
  ranges.add(300, 10);
  CHECK(ranges.take(15) == 205);
  CHECK(ranges.smallest() == 5);
  CHECK(ranges.largest() == 50);
  CHECK(ranges.take(51) == 0);
  CHECK(ranges.take(50) == 100);
  CHECK(ranges.atLeast(6) == Ranges{{10, 300}});
}

TEST_CASE("free ranges agree with a map of every address") {
  constexpr size_t kAddresses = 200;
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must be repeatable
  FreeRanges ranges;
  // Addresses 0 and kAddresses are never free.
  std::vector<bool> isFree(kAddresses + 1);
  for (int step = 0; step < 2000; ++step) {
    size_t start = 1 + random() % (kAddresses - 1), most = 1 + random() % 20, size = 0;
    bool wasFree = isFree[start];
    for (; size < most && start + size < kAddresses && isFree[start + size] == wasFree; ++size)
      isFree[start + size] = !wasFree;
    wasFree ? ranges.remove(start, size) : ranges.add(start, size);

    Ranges expected;
    for (size_t address = 1; address < kAddresses; ++address) {
      if (isFree[address] && !isFree[address - 1]) expected.emplace_back(0, address);
      if (isFree[address]) ++expected.back().first;
    }
    std::ranges::sort(expected);
    REQUIRE(ranges.atLeast(1) == expected);
    REQUIRE(ranges.total() == static_cast<size_t>(std::count(isFree.begin(), isFree.end(), true)));
  }
}

} // namespace
} // namespace jaot::test
