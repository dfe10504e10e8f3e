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

Result<Object*> classNameOf(Class* klass) {
  static constinit KnownField<Object*> className{known::classClass, "name"};
  if (Object* name = className.get(klass->mirror())) return name;
  Object* name = TRY(internString(klass->externalName()));
  className.set(klass->mirror(), name);
  return name;
}

} // namespace jaot
