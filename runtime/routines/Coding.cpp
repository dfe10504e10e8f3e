// Converting text between one and two bytes a character.
#include "runtime/arch/Processor.h"
#include "runtime/routines/Routines.h"

namespace jaot::routines {
namespace {

/// Elements are tested in vectorised blocks of this many. An estimate: a few vectors.
constexpr int32_t kBlock = 64;

/// How many elements come before the first that is above `highest`, which is one less than a power of two.
template <class T> [[gnu::always_inline]] int32_t lengthUpTo(const T* elements, int32_t count, T highest) {
  auto areAllLow = [&](int32_t start, int32_t length) {
    T bits = 0;
    for (int32_t i = 0; i < length; ++i) bits |= elements[start + i];
    return bits <= highest;
  };
  int32_t at = 0;
  while (count - at > kBlock && areAllLow(at, kBlock)) at += kBlock;
  if (count - at <= kBlock && areAllLow(at, count - at)) return count;
  while (at < count && elements[at] <= highest) ++at;
  return at;
}

template <class From, class To> [[gnu::always_inline]] void convert(const From* __restrict from, To* __restrict to,
                                                                    int32_t count) {
  for (int32_t i = 0; i < count; ++i) to[i] = static_cast<To>(from[i]);
}

// In these two, a pointer is null if its array is too short.

int32_t widen(const uint8_t* from, uint16_t* to, int32_t count) {
  if (!from || !to) return kDeclined;
  processor::withBestVectors([=] { convert(from, to, count); });
  return 0;
}

int32_t encode(const uint16_t* from, uint8_t* to, int32_t count, uint16_t highest) {
  if (!from || !to) return kDeclined;
  return processor::withBestVectors([=] {
    int32_t length = lengthUpTo(from, count, highest);
    convert(from, to, length);
    return length;
  });
}

} // namespace

int32_t countPositives(Ref bytes, int32_t start, int32_t count) {
  auto* range = rangeOf<uint8_t>(bytes, start, count);
  if (!range) return kDeclined;
  return processor::withBestVectors([=] { return static_cast<int32_t>(lengthUpTo<uint8_t>(range, count, INT8_MAX)); });
}

int32_t hasNegatives(Ref bytes, int32_t start, int32_t count) {
  int32_t positives = countPositives(bytes, start, count);
  return positives == kDeclined ? kDeclined : positives < count;
}

int32_t widenToChars(Ref source, int32_t sourceStart, Ref target, int32_t targetStart, int32_t count) {
  return widen(rangeOf<uint8_t>(source, sourceStart, count), rangeOf<uint16_t>(target, targetStart, count), count);
}

int32_t widenToUtf16(Ref source, int32_t sourceStart, Ref target, int32_t targetStart, int32_t count) {
  return widen(rangeOf<uint8_t>(source, sourceStart, count), utf16RangeOf(target, targetStart, count), count);
}

/// Updates of the JDK differ in what they give for text that does not fit, so that case is left to them.
int32_t narrowChars(Ref source, int32_t sourceStart, Ref target, int32_t targetStart, int32_t count) {
  return encodeLatin1(source, sourceStart, target, targetStart, count) == count ? count : kDeclined;
}

int32_t narrowUtf16(Ref source, int32_t sourceStart, Ref target, int32_t targetStart, int32_t count) {
  int32_t length =
      encode(utf16RangeOf(source, sourceStart, count), rangeOf<uint8_t>(target, targetStart, count), count, UINT8_MAX);
  return length == count ? count : kDeclined;
}

int32_t encodeAscii(Ref source, int32_t sourceStart, Ref target, int32_t targetStart, int32_t count) {
  return encode(rangeOf<uint16_t>(source, sourceStart, count), rangeOf<uint8_t>(target, targetStart, count), count,
                INT8_MAX);
}

int32_t encodeLatin1(Ref source, int32_t sourceStart, Ref target, int32_t targetStart, int32_t count) {
  return encode(rangeOf<uint16_t>(source, sourceStart, count), rangeOf<uint8_t>(target, targetStart, count), count,
                UINT8_MAX);
}

} // namespace jaot::routines
