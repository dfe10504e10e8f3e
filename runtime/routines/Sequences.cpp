// Comparing, searching and hashing strings and arrays.
#include "runtime/arch/Processor.h"
#include "runtime/routines/Routines.h"

#include <algorithm>
#include <array>

namespace jaot::routines {
namespace {

template <class T> std::span<T> elementsOf(Ref array) { return static_cast<Array*>(array.get())->elements<T>(); }

/// The index of the first byte that differs, or `size`.
size_t firstDifference(const uint8_t* first, const uint8_t* second, size_t size) {
  // memcmp is fast but does not say where the difference is, so it gets blocks. Their size is an estimate.
  constexpr size_t kBlock = 256;
  size_t at = 0;
  while (size - at >= kBlock && std::memcmp(first + at, second + at, kBlock) == 0) at += kBlock;
  for (uint64_t left = 0, right = 0; size - at >= sizeof left; at += sizeof left) {
    std::memcpy(&left, first + at, sizeof left);
    std::memcpy(&right, second + at, sizeof right);
    if (left != right) return at + std::countr_zero(left ^ right) / 8;
  }
  while (at < size && first[at] == second[at]) ++at;
  return at;
}

int32_t indexOrMinusOne(size_t index) { return index == std::string_view::npos ? -1 : static_cast<int32_t>(index); }

/// Tests a vector of places at once for the pattern's first and last letters, and compares the rest only where both
/// match. A pointer is null if its array is too short.
template <class Letter, class PatternLetter>
int32_t findPattern(const Letter* text, int32_t length, const PatternLetter* pattern, int32_t patternLength,
                    int32_t start) {
  if (!text || !pattern || start < 0 || patternLength == 0) return kDeclined;
  constexpr int32_t kLanes = 16;
  using Letters [[clang::ext_vector_type(kLanes)]] = Letter;
  using Matches = bool __attribute__((ext_vector_type(kLanes)));
  Letter first = pattern[0], last = pattern[patternLength - 1];
  auto startsAt = [&](int32_t at) { return std::equal(pattern, pattern + patternLength, text + at); };
  int32_t places = length - patternLength + 1;
  for (Letters firsts, lasts; start < places && places - start >= kLanes; start += kLanes) {
    std::memcpy(&firsts, text + start, sizeof firsts);
    std::memcpy(&lasts, text + start + patternLength - 1, sizeof lasts);
    Matches matches = __builtin_convertvector((firsts == first) & (lasts == last), Matches);
    for (unsigned lanes = __builtin_bit_cast(uint16_t, matches); lanes; lanes &= lanes - 1)
      if (int32_t at = start + std::countr_zero(lanes); startsAt(at)) return at;
  }
  for (; start < places; ++start)
    if (text[start] == first && startsAt(start)) return start;
  return -1;
}

/// The library's polynomial in 31. Each lane takes every 32nd element, so the multiplications do not wait for each
/// other.
template <class T> [[gnu::always_inline]] int32_t polynomial(uint32_t hash, std::span<T> elements) {
  constexpr size_t kLanes = 32;
  static constexpr auto kPowers = [] {
    std::array<uint32_t, kLanes + 1> powers{};
    powers[kLanes] = 1;
    for (size_t i = kLanes; i-- > 0;) powers[i] = powers[i + 1] * 31;
    return powers;
  }();
  if (elements.size() >= kLanes) {
    using Lanes = uint32_t __attribute__((ext_vector_type(kLanes)));
    using Loaded = T __attribute__((ext_vector_type(kLanes)));
    Lanes lanes = 0, weights;
    lanes[kLanes - 1] = hash;
    for (Loaded loaded; elements.size() >= kLanes; elements = elements.subspan(kLanes)) {
      std::memcpy(&loaded, elements.data(), sizeof loaded);
      lanes = lanes * kPowers[0] + __builtin_convertvector(loaded, Lanes);
    }
    std::memcpy(&weights, &kPowers[1], sizeof weights);
    hash = __builtin_reduce_add(lanes * weights);
  }
#pragma clang loop vectorize(disable) unroll(disable)
  for (T element : elements) hash = hash * 31 + element;
  return static_cast<int32_t>(hash);
}

template <class T> int32_t hashOf(uint32_t first, std::span<T> elements) {
  return processor::withBestVectors([=] { return polynomial(first, elements); });
}

} // namespace

int32_t equalBytes(Ref first, Ref second) {
  if (!first.bits || !second.bits) return kDeclined;
  return std::ranges::equal(elementsOf<uint8_t>(first), elementsOf<uint8_t>(second));
}

int32_t compareLatin1(Ref first, Ref second) {
  if (!first.bits || !second.bits) return kDeclined;
  std::span left = elementsOf<uint8_t>(first), right = elementsOf<uint8_t>(second);
  size_t common = std::min(left.size(), right.size()), at = firstDifference(left.data(), right.data(), common);
  return at < common ? left[at] - right[at] : static_cast<int32_t>(left.size() - right.size());
}

int32_t compareUtf16(Ref first, Ref second, int32_t firstLength, int32_t secondLength) {
  const uint16_t *left = utf16RangeOf(first, 0, firstLength), *right = utf16RangeOf(second, 0, secondLength);
  if (!left || !right) return kDeclined;
  size_t common = std::min(firstLength, secondLength);
  size_t at =
      firstDifference(reinterpret_cast<const uint8_t*>(left), reinterpret_cast<const uint8_t*>(right), 2 * common) / 2;
  return at < common ? left[at] - right[at] : firstLength - secondLength;
}

/// Its callers have checked the ranges, which may lie outside the heap. -1 says that no element is left to compare.
int32_t findMismatch(Ref first, int64_t firstOffset, Ref second, int64_t secondOffset, int32_t count, int32_t shift) {
  auto addressOf = [](Ref base, int64_t offset) {
    return reinterpret_cast<const uint8_t*>(reinterpret_cast<uintptr_t>(base.get()) + offset);
  };
  size_t size = static_cast<size_t>(std::max(count, 0)) << shift;
  size_t at = firstDifference(addressOf(first, firstOffset), addressOf(second, secondOffset), size);
  return at == size ? -1 : static_cast<int32_t>(at >> shift);
}

int32_t findByte(Ref text, int32_t value, int32_t start, int32_t end) {
  const char* letters = rangeOf<char>(text, 0, end);
  if (!letters || start < 0 || value != static_cast<uint8_t>(value)) return kDeclined;
  return indexOrMinusOne(std::string_view(letters, end).find(static_cast<char>(value), start));
}

int32_t findBytes(Ref text, int32_t length, Ref wanted, int32_t wantedLength, int32_t start) {
  return findPattern(rangeOf<uint8_t>(text, 0, length), length, rangeOf<uint8_t>(wanted, 0, wantedLength), wantedLength,
                     start);
}

int32_t findChar(Ref text, int32_t value, int32_t start, int32_t end) {
  auto letter = static_cast<uint16_t>(value);
  return letter == value ? findPattern(utf16RangeOf(text, 0, end), end, &letter, 1, start) : kDeclined;
}

int32_t findChars(Ref text, int32_t length, Ref wanted, int32_t wantedLength, int32_t start) {
  return findPattern(utf16RangeOf(text, 0, length), length, utf16RangeOf(wanted, 0, wantedLength), wantedLength, start);
}

int32_t findBytesInChars(Ref text, int32_t length, Ref wanted, int32_t wantedLength, int32_t start) {
  return findPattern(utf16RangeOf(text, 0, length), length, rangeOf<uint8_t>(wanted, 0, wantedLength), wantedLength,
                     start);
}

int32_t hashLatin1(Ref text) { return text.bits ? hashOf(0, elementsOf<uint8_t>(text)) : kDeclined; }

int32_t hashUtf16(Ref text) {
  if (!text.bits) return kDeclined;
  std::span units = elementsOf<uint16_t>(text);
  return hashOf(0, units.first(units.size() / 2));
}

int32_t hashBytes(Ref array) { return array.bits ? hashOf(1, elementsOf<int8_t>(array)) : kDeclined; }
int32_t hashChars(Ref array) { return array.bits ? hashOf(1, elementsOf<uint16_t>(array)) : kDeclined; }
int32_t hashInts(Ref array) { return array.bits ? hashOf(1, elementsOf<int32_t>(array)) : kDeclined; }

} // namespace jaot::routines
