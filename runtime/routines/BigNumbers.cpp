// BigInteger's multiplications, in digits of 64 bits, lowest first. BigInteger's own have 32 bits, highest first.
#include "runtime/routines/Routines.h"

#include <algorithm>

namespace jaot::routines {
namespace {

using Wide = unsigned __int128;
using Digits = std::span<uint64_t>;

/// The length of one factor. The digits lie on the stack, where a routine has only the reserve below the limit: the
/// largest routine takes 10 KB with this length.
constexpr int32_t kMostInts = 512;
constexpr size_t kMostDigits = kMostInts / 2;

/// Empty if the array lacks these ints, or they are too many.
Digits read(Ref array, int32_t length, uint64_t (&storage)[kMostDigits]) {
  const auto* ints = rangeOf<uint32_t>(array, 0, length);
  if (!ints || length > kMostInts) return {};
  size_t count = 0;
  for (int32_t low = length - 1; low >= 0; low -= 2)
    storage[count++] = ints[low] | (low ? uint64_t{ints[low - 1]} << 32 : 0);
  return {storage, count};
}

void write(const uint64_t* digits, uint32_t* ints, int32_t length) {
  for (int32_t i = 0; i < length; ++i) ints[length - 1 - i] = digits[i / 2] >> (i % 2 * 32);
}

/// A sum of products for one digit of a result, with the carries into the next two.
struct Column {
  Wide low = 0;
  uint64_t high = 0;

  void add(uint64_t left, uint64_t right) { high += __builtin_add_overflow(low, Wide{left} * right, &low); }
  /// Adds the products of digits whose places add up to `place`.
  void add(Digits left, Digits right, size_t place) {
    size_t first = place < right.size() ? 0 : place - right.size() + 1, end = std::min(place + 1, left.size());
    for (size_t i = first; i < end; ++i) add(left[i], right[place - i]);
  }
  uint64_t takeDigit() {
    auto digit = static_cast<uint64_t>(low);
    low = low >> 64 | Wide{std::exchange(high, 0)} << 64;
    return digit;
  }
};

bool isBelow(Digits first, Digits second) {
  return std::lexicographical_compare(first.rbegin(), first.rend(), second.rbegin(), second.rend());
}

void subtract(Digits from, Digits amount) {
  unsigned long borrow = 0;
  for (size_t i = 0; i < from.size(); ++i) from[i] = __builtin_subcl(from[i], amount[i], borrow, &borrow);
}

} // namespace

int32_t multiplyMagnitudes(Ref left, int32_t leftLength, Ref right, int32_t rightLength, Ref product) {
  uint64_t storage[2][kMostDigits], result[2 * kMostDigits];
  Digits first = read(left, leftLength, storage[0]), second = read(right, rightLength, storage[1]);
  auto* ints = rangeOf<uint32_t>(product, 0, int64_t{leftLength} + rightLength);
  if (first.empty() || second.empty() || !ints) return kDeclined;
  Column column;
  for (size_t place = 0; place < first.size() + second.size(); ++place) {
    column.add(first, second, place);
    result[place] = column.takeDigit();
  }
  write(result, ints, leftLength + rightLength);
  return 0;
}

int32_t squareMagnitude(Ref number, int32_t length, Ref product, int32_t productLength) {
  return productLength == 2 * length ? multiplyMagnitudes(number, length, number, length, product) : kDeclined;
}

/// Montgomery's product: each low digit is cancelled by adding a multiple of the modulus, and then dropped.
int32_t multiplyModulo(Ref left, Ref right, Ref modulus, int32_t length, int64_t inverse, Ref product) {
  uint64_t storage[5][kMostDigits];
  Digits first = read(left, length, storage[0]), second = read(right, length, storage[1]),
         divisor = read(modulus, length, storage[2]);
  auto* ints = rangeOf<uint32_t>(product, 0, length);
  if (first.empty() || second.empty() || divisor.empty() || !ints || length % 2) return kDeclined;
  size_t size = divisor.size();
  Digits multiples(storage[3], size), result(storage[4], size);
  Column column;
  for (size_t place = 0; place < 2 * size; ++place) {
    column.add(first, second, place);
    column.add(multiples.first(std::min(place, size)), divisor, place);
    if (place < size) {
      multiples[place] = static_cast<uint64_t>(column.low) * inverse;
      column.add(multiples[place], divisor[0]);
      column.takeDigit();
    } else {
      result[place - size] = column.takeDigit();
    }
  }
  if (column.low || !isBelow(result, divisor)) subtract(result, divisor);
  write(result.data(), ints, length);
  return 0;
}

int32_t squareModulo(Ref number, Ref modulus, int32_t length, int64_t inverse, Ref product) {
  return multiplyModulo(number, number, modulus, length, inverse, product);
}

} // namespace jaot::routines
