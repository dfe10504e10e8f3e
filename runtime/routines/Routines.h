// Faster forms of library methods, which compiled code calls with the methods' own arguments. None is a safepoint.
// One that meets anything unusual, or a processor that lacks its instructions, does nothing and gives kDeclined; the
// real method then runs, and throws whatever is due.
#pragma once

#include "runtime/model/Object.h"

namespace jaot::routines {

constexpr int32_t kDeclined = INT32_MIN;

/// `count` elements from the `start`th on; null unless the array has them.
template <class T> T* rangeOf(Ref reference, int32_t start, int64_t count) {
  auto* array = static_cast<Array*>(reference.get());
  bool fits = array && start >= 0 && count >= 0 && start + count <= array->length;
  return fits ? array->data<T>() + start : nullptr;
}

/// The same for the chars of a UTF-16 string, which lie in an array of bytes.
inline uint16_t* utf16RangeOf(Ref bytes, int32_t start, int64_t count) {
  auto* chars = rangeOf<uint16_t>(bytes, 0, 2 * (start + count));
  return chars && start >= 0 && count >= 0 ? chars + start : nullptr;
}

// Sequences.cpp
int32_t equalBytes(Ref first, Ref second);
int32_t compareLatin1(Ref first, Ref second);
int32_t compareUtf16(Ref first, Ref second, int32_t firstLength, int32_t secondLength);
int32_t findMismatch(Ref first, int64_t firstOffset, Ref second, int64_t secondOffset, int32_t count, int32_t shift);
int32_t findByte(Ref text, int32_t value, int32_t start, int32_t end);
int32_t findBytes(Ref text, int32_t length, Ref wanted, int32_t wantedLength, int32_t start);
int32_t findChar(Ref text, int32_t value, int32_t start, int32_t end);
int32_t findChars(Ref text, int32_t length, Ref wanted, int32_t wantedLength, int32_t start);
int32_t findBytesInChars(Ref text, int32_t length, Ref wanted, int32_t wantedLength, int32_t start);
int32_t hashLatin1(Ref text);
int32_t hashUtf16(Ref text);
int32_t hashBytes(Ref array);
int32_t hashChars(Ref array);
int32_t hashInts(Ref array);

// Coding.cpp
int32_t countPositives(Ref bytes, int32_t start, int32_t count);
int32_t hasNegatives(Ref bytes, int32_t start, int32_t count);
int32_t widenToChars(Ref source, int32_t sourceStart, Ref target, int32_t targetStart, int32_t count);
int32_t narrowChars(Ref source, int32_t sourceStart, Ref target, int32_t targetStart, int32_t count);
int32_t widenToUtf16(Ref source, int32_t sourceStart, Ref target, int32_t targetStart, int32_t count);
int32_t narrowUtf16(Ref source, int32_t sourceStart, Ref target, int32_t targetStart, int32_t count);
int32_t encodeAscii(Ref source, int32_t sourceStart, Ref target, int32_t targetStart, int32_t count);
int32_t encodeLatin1(Ref source, int32_t sourceStart, Ref target, int32_t targetStart, int32_t count);

// BigNumbers.cpp
int32_t multiplyMagnitudes(Ref left, int32_t leftLength, Ref right, int32_t rightLength, Ref product);
int32_t squareMagnitude(Ref number, int32_t length, Ref product, int32_t productLength);
int32_t multiplyModulo(Ref left, Ref right, Ref modulus, int32_t length, int64_t inverse, Ref product);
int32_t squareModulo(Ref number, Ref modulus, int32_t length, int64_t inverse, Ref product);

// Cryptography.cpp, in the processor's folder
int32_t updateCrc32(int32_t crc, Ref bytes, int32_t start, int32_t count);
/// Never declines.
int32_t updateCrc32ByByte(int32_t crc, int32_t byte);
int32_t updateCrc32c(int32_t crc, Ref bytes, int32_t start, int32_t end);
int32_t encryptAes(Ref keys, Ref source, int32_t sourceStart, Ref target, int32_t targetStart);
int32_t decryptAes(Ref keys, Ref source, int32_t sourceStart, Ref target, int32_t targetStart);
int32_t updateGhash(Ref bytes, int32_t start, int32_t blocks, Ref state, Ref key);
int32_t compressSha256(Ref state, Ref bytes, int32_t start);

// MathFunctions.cpp, which the interpreter uses too. These never decline.
/// Larger angles are left to StrictMath: there the C library's cosine and tangent were seen to miss by several ulps
/// near their zeros and poles.
constexpr double kLargestAngle = 1 << 20;
double sine(double x);
double cosine(double x);
double tangent(double x);
double exponential(double x);
double logarithm(double x);
double power(double base, double exponent);
/// Math.fma, for code that may not count on the instruction.
float fuseFloats(float first, float second, float addend);
double fuseDoubles(double first, double second, double addend);

} // namespace jaot::routines
