// JNI's functions for strings. Native code always gets a copy, since most strings are stored as Latin-1.
#include "runtime/Exceptions.h"
#include "runtime/Strings.h"
#include "runtime/jni/Functions.h"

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

Result<std::u16string> regionOf(Object* string, jsize start, jsize length) {
  if (start < 0 || length < 0 || start > stringLength(string) - length)
    return throwNew("java/lang/StringIndexOutOfBoundsException");
  return toUtf16(string).substr(start, length);
}

Result<> getRegion(Object* string, jsize start, jsize length, jchar* buffer) {
  TRY(regionOf(string, start, length)).copy(reinterpret_cast<char16_t*>(buffer), length);
  return {};
}

Result<> getUtfRegion(Object* string, jsize start, jsize length, char* buffer) {
  if (start != 0 || length != stringLength(string)) string = TRY(newString(TRY(regionOf(string, start, length))));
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
  table.GetStringChars = table.GetStringCritical = exported<copyText<toUtf16>>;
  table.GetStringUTFChars = exported<copyText<toModifiedUtf8>>;
  table.ReleaseStringChars = table.ReleaseStringCritical = freeText<jchar>;
  table.ReleaseStringUTFChars = freeText<char>;
  table.GetStringRegion = exported<getRegion>;
  table.GetStringUTFRegion = exported<getUtfRegion>;
}

} // namespace jaot::jni
