#include "runtime/java/Strings.h"

#include "runtime/base/Utf8.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/Known.h"
#include "runtime/model/Upcalls.h"

#include <algorithm>

namespace jaot {
namespace {

constexpr int8_t kLatin1 = 0, kUtf16 = 1;
constexpr char16_t kReplacementCharacter = 0xfffd;

constinit KnownField<Array*> valueField{known::string, "value"};
constinit KnownField<int8_t> coderField{known::string, "coder"};

template <class Stored, class Text> Result<Object*> allocateString(Text text) {
  auto size = static_cast<int32_t>(text.size() * sizeof(Stored));
  Array* value = TRY(heap::allocateArray(primitiveArrayClass(BasicType::Byte), size));
  std::ranges::copy(text, value->data<Stored>());
  Object* string = TRY(heap::allocateInstance(known::string));
  valueField.set(string, value);
  coderField.set(string, sizeof(Stored) == 1 ? kLatin1 : kUtf16);
  return string;
}

template <class Unit> std::string encode(std::span<const Unit> units) {
  std::string text;
  text.reserve(units.size());
  for (unsigned unit : units) {
    if (unit != 0 && unit < 0x80) {
      text += static_cast<char>(unit);
      continue;
    }
    if (unit < 0x800) {
      text += static_cast<char>(0xc0 | unit >> 6);
    } else {
      text += static_cast<char>(0xe0 | unit >> 12);
      text += static_cast<char>(0x80 | (unit >> 6 & 0x3f));
    }
    text += static_cast<char>(0x80 | (unit & 0x3f));
  }
  return text;
}

std::span<const char16_t> wideUnits(Bytes bytes) {
  return {reinterpret_cast<const char16_t*>(bytes.data()), bytes.size() / sizeof(char16_t)};
}

} // namespace

/// Modified UTF-8 differs from the standard's only in forms that this accepts too: two bytes for a zero, and
/// three for each surrogate.
std::u16string decodeUtf8(std::string_view text) {
  std::u16string units;
  units.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    auto lead = static_cast<uint8_t>(text[at++]);
    int length = std::countl_one(lead), missing = std::max(length - 1, 0);
    uint32_t code = lead & (0x7f >> length);
    for (; missing && at < text.size() && (text[at] & 0xc0) == 0x80; --missing) code = code << 6 | (text[at++] & 0x3f);
    if (missing || length == 1 || length > 4 || code > 0x10ffff) {
      units += kReplacementCharacter;
    } else if (code > 0xffff) {
      units += static_cast<char16_t>(0xd800 + ((code - 0x10000) >> 10));
      units += static_cast<char16_t>(0xdc00 + (code & 0x3ff));
    } else {
      units += static_cast<char16_t>(code);
    }
  }
  return units;
}

bool isAscii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return static_cast<uint8_t>(byte) < 0x80; });
}

StringContents contentsOf(Object* string) {
  bool isLatin1 = coderField.get(string) == kLatin1;
  return {valueField.get(string)->elements<uint8_t>(), isLatin1};
}

Result<Object*> newString(std::string_view text) {
  return isAscii(text) ? allocateString<uint8_t>(text) : newString(decodeUtf8(text));
}

Result<Object*> newString(std::u16string_view text) {
  bool fitsLatin1 = std::ranges::all_of(text, [](char16_t unit) { return unit <= 0xff; });
  return fitsLatin1 ? allocateString<uint8_t>(text) : allocateString<char16_t>(text);
}

std::string toModifiedUtf8(Object* string) {
  auto [bytes, isLatin1] = contentsOf(string);
  return isLatin1 ? encode(bytes) : encode(wideUnits(bytes));
}

std::u16string toUtf16(Object* string) {
  auto [bytes, isLatin1] = contentsOf(string);
  if (isLatin1) return {bytes.begin(), bytes.end()};
  std::span<const char16_t> units = wideUnits(bytes);
  return {units.data(), units.size()};
}

int32_t stringLength(Object* string) {
  auto [bytes, isLatin1] = contentsOf(string);
  return static_cast<int32_t>(isLatin1 ? bytes.size() : wideUnits(bytes).size());
}

Result<Array*> newStringArray(std::span<const std::string> texts) {
  return mapToArray(known::string, texts, [](std::string_view text) { return newString(text); });
}

} // namespace jaot
