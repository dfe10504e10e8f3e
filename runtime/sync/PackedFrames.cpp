#include "runtime/sync/PackedFrames.h"

#include <utility>

namespace jaot::packedFrames {
namespace {

enum Kind : uint8_t { Zero, Narrow, NearOrigin, Wide };
constexpr unsigned kKindBits = 2, kWordsPerGroup = 16;

Kind kindOf(uint64_t word, uintptr_t origin) {
  if (word <= UINT32_MAX) return word ? Narrow : Zero;
  return std::in_range<int32_t>(static_cast<int64_t>(word - origin)) ? NearOrigin : Wide;
}

} // namespace

std::vector<uint32_t> pack(std::span<const uint64_t> words, uintptr_t origin) {
  std::vector<uint32_t> cells;
  cells.reserve(words.size());
  for (size_t i = 0, kinds = 0; i < words.size(); ++i) {
    if (i % kWordsPerGroup == 0) kinds = cells.size(), cells.push_back(0);
    Kind kind = kindOf(words[i], origin);
    cells[kinds] |= uint32_t{kind} << (i % kWordsPerGroup * kKindBits);
    if (kind != Zero) cells.push_back(kind == NearOrigin ? words[i] - origin : words[i]);
    if (kind == Wide) cells.push_back(words[i] >> 32);
  }
  return cells;
}

void unpack(std::span<const uint32_t> cells, uintptr_t origin, std::span<uint64_t> words) {
  const uint32_t* next = cells.data();
  uint32_t kinds = 0;
  for (size_t i = 0; i < words.size(); ++i, kinds >>= kKindBits) {
    if (i % kWordsPerGroup == 0) kinds = *next++;
    auto kind = static_cast<Kind>(kinds % (1 << kKindBits));
    uint32_t low = kind == Zero ? 0 : *next++;
    words[i] = kind == NearOrigin ? origin + static_cast<int32_t>(low) : low;
    if (kind == Wide) words[i] |= uint64_t{*next++} << 32;
  }
}

} // namespace jaot::packedFrames
