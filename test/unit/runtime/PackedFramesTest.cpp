#include "runtime/sync/PackedFrames.h"

#include <doctest/doctest.h>

namespace jaot::test {
namespace {

constexpr uintptr_t kOrigin = 0x2000'0010'0c00;

TEST_CASE("packed frames come back word for word, whatever their length") {
  constexpr uint64_t kSamples[] = {0,
                                   1,
                                   UINT32_MAX,
                                   uint64_t{1} << 32,
                                   kOrigin,
                                   kOrigin - 8,
                                   kOrigin + INT32_MAX,
                                   kOrigin + INT32_MAX + 1,
                                   kOrigin + INT32_MIN,
                                   kOrigin + INT32_MIN - 1,
                                   UINT64_MAX};
  for (std::vector<uint64_t> words; words.size() < 70; words.push_back(kSamples[words.size() % std::size(kSamples)])) {
    std::vector<uint64_t> unpacked(words.size(), 7);
    packedFrames::unpack(packedFrames::pack(words, kOrigin), kOrigin, unpacked);
    CHECK(unpacked == words);
  }
}

TEST_CASE("a zero takes two bits when packed, and an address in the stack one more cell") {
  size_t spare = packedFrames::pack({}, kOrigin).size();
  CHECK(packedFrames::pack(std::vector<uint64_t>(32, 0), kOrigin).size() == spare + 2);
  CHECK(packedFrames::pack(std::vector<uint64_t>(32, kOrigin - 64), kOrigin).size() == spare + 2 + 32);
}

} // namespace
} // namespace jaot::test
