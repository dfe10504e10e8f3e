#include "runtime/memory/PackedRows.h"

#include "test/unit/runtime/BareVm.h"

#include <doctest/doctest.h>

#include <random>

namespace jaot::test {
namespace {

TEST_CASE_FIXTURE(AttachedThread, "packed rows give back columns of every width, whatever lies beside them") {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure should repeat
  Arena arena;
  for (unsigned width = 0; width <= 32; ++width)
    for (unsigned before = 0; before <= 32; ++before) {
      auto number = [&](unsigned bits) { return static_cast<uint32_t>(uint64_t{random()} >> (32 - bits)); };
      std::vector<PackedRows<3>::Row> rows(1 + width);
      for (auto& row : rows) row = {number(before), number(width), number(32 - width)};
      const PackedRows<3>& packed = *PackedRows<3>::make(rows, arena);
      REQUIRE(packed.size() == rows.size());
      for (size_t index = 0; index < rows.size(); ++index) CHECK(packed[index] == rows[index]);
    }
  arena.releaseAll();
}

TEST_CASE_FIXTURE(AttachedThread, "packed rows take only the bits of their largest values") {
  Arena arena;
  CHECK(PackedRows<3>::make({}, arena)->size() == 0);
  size_t before = arena.usedBytes();
  std::vector<PackedRows<3>::Row> rows(1000, {5, 0, 1});
  CHECK(PackedRows<3>::make(rows, arena)->firstColumnOf(999) == 5);
  CHECK(arena.usedBytes() - before <= 500 + 8);
  arena.releaseAll();
}

} // namespace
} // namespace jaot::test
