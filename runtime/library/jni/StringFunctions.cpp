// JNI's functions for strings. Native code mostly gets a copy, since most strings are stored as Latin-1.
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jni/Functions.h"

#include <algorithm>
#include <cstdlib>

namespace jaot::jni {
namespace {

Result<Object*> fromChars(const jchar* chars, jsize length) {
  if (length < 0) return throwNegativeArraySize(length);
  return newString(std::u16string_view(reinterpret_cast<const char16_t*>(chars), length));
}

Result<Object*> fromUtf(const char* text) { return text ? newString(text) : nullptr; }

template <auto Convert> void* copyText(Object* string, jboolean* isCopy) {
  reportCopy(isCopy, true);
  auto text = Convert(string);
  size_t size = (text.size() + 1) * sizeof text[0];
  void* copy = std::malloc(size);
  return copy ? std::memcpy(copy, text.c_str(), size) : nullptr;
}

template <class Char> void freeText(JNIEnv* /*env*/, jstring /*string*/, const Char* text) {
  std::free(const_cast<Char*>(text));
}

constinit KnownField<Array*> valueField{known::string, "value"};

const void* getCritical(Object* string, jboolean* isCopy) {
  if (contentsOf(string).isLatin1) return copyText<toUtf16>(string, isCopy);
  reportCopy(isCopy, false);
  return enterCritical(valueField.get(string));
}

void releaseCritical(Object* string, const jchar* chars) {
  if (contentsOf(string).isLatin1)
    std::free(const_cast<jchar*>(chars));
  else
    leaveCritical(valueField.get(string));
}

Result<> checkRegion(Object* string, jsize start, jsize length) {
  if (start < 0 || length < 0 || start > stringLength(string) - length)
    return throwNew("java/lang/StringIndexOutOfBoundsException");
  return {};
}

template <class Unit> void copyRegion(Object* string, jsize start, jsize length, Unit* buffer) {
  auto [bytes, isLatin1] = contentsOf(string);
  if (isLatin1)
    std::copy_n(bytes.data() + start, length, buffer);
  else
    std::copy_n(reinterpret_cast<const Unit*>(bytes.data()) + start, length, buffer);
}

Result<> getRegion(Object* string, jsize start, jsize length, jchar* buffer) {
  TRY(checkRegion(string, start, length));
  copyRegion(string, start, length, buffer);
  return {};
}

Result<> getUtfRegion(Object* string, jsize start, jsize length, char* buffer) {
  TRY(checkRegion(string, start, length));
  if (length != stringLength(string)) {
    std::u16string region(length, 0);
    copyRegion(string, start, length, region.data());
    string = TRY(newString(region));
  }
  std::string text = toModifiedUtf8(string);
  if (buffer) std::memcpy(buffer, text.c_str(), text.size() + 1);
  return {};
}

} // namespace

void addStringFunctions(FunctionTable& table) {
  table.NewString = exported<fromChars>;
  table.NewStringUTF = exported<fromUtf>;
  table.GetStringLength = exported<stringLength>;
  constexpr auto kUtfLength = [](Object* string) { return toModifiedUtf8(string).size(); };
  table.GetStringUTFLength = exported<kUtfLength>;
  table.GetStringUTFLengthAsLong = exported<kUtfLength>;
  table.GetStringChars = exported<copyText<toUtf16>>;
  table.GetStringCritical = exported<getCritical>;
  table.GetStringUTFChars = exported<copyText<toModifiedUtf8>>;
  table.ReleaseStringChars = freeText<jchar>;
  table.ReleaseStringCritical = exported<releaseCritical>;
  table.ReleaseStringUTFChars = freeText<char>;
  table.GetStringRegion = exported<getRegion>;
  table.GetStringUTFRegion = exported<getUtfRegion>;
}

} // namespace jaot::jni
