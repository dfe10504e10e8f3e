#include "runtime/sync/PackedFrames.h"

#include <algorithm>
#include <utility>

namespace jaot::packedFrames {
namespace {

enum Kind : uint8_t { Zero, Narrow, NearOrigin, Wide };
constexpr unsigned kKindBits = 2, kWordsPerGroup = 16;

constexpr uint8_t kCellsOf[] = {0, 1, 1, 2};

Kind kindOf(uint64_t word, uintptr_t origin) {
  bool isNear = std::in_range<int32_t>(static_cast<int64_t>(word - origin));
  return static_cast<Kind>(word <= UINT32_MAX ? word != 0 : Wide - isNear);
}

} // namespace

// The kinds cannot be predicted, so both loops move two cells for each word, and then count those that were needed.
// Two spare cells at the end allow that.
std::vector<uint32_t> pack(std::span<const uint64_t> words, uintptr_t origin) {
  std::vector<uint32_t> cells(words.size() * kCellsOf[Wide] + words.size() / kWordsPerGroup + 1 + kCellsOf[Wide]);
  uint32_t* next = cells.data();
  for (size_t first = 0; first < words.size(); first += kWordsPerGroup) {
    uint32_t *header = next++, kinds = 0;
    for (size_t i = first; i < std::min(first + kWordsPerGroup, words.size()); ++i) {
      Kind kind = kindOf(words[i], origin);
      kinds |= uint32_t{kind} << ((i - first) * kKindBits);
      next[0] = words[i] - (kind == NearOrigin ? origin : 0);
      next[1] = words[i] >> 32;
      next += kCellsOf[kind];
    }
    *header = kinds;
  }
  cells.resize(next - cells.data() + kCellsOf[Wide]);
  return cells;
}

void unpack(std::span<const uint32_t> cells, uintptr_t origin, std::span<uint64_t> words) {
  const uint32_t* next = cells.data();
  uint32_t kinds = 0;
  for (size_t i = 0; i < words.size(); ++i, kinds >>= kKindBits) {
    if (i % kWordsPerGroup == 0) kinds = *next++;
    unsigned kind = kinds % (1 << kKindBits);
    const uint64_t choices[] = {0, next[0], origin + static_cast<int32_t>(next[0]), uint64_t{next[1]} << 32 | next[0]};
    words[i] = choices[kind];
    next += kCellsOf[kind];
  }
}

} // namespace jaot::packedFrames
