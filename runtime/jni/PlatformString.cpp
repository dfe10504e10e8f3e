#include "runtime/jni/PlatformString.h"

#include "runtime/Strings.h"
#include "runtime/classes/Known.h"
#include "runtime/classes/Loading.h"
#include "runtime/jni/Libjava.h"
#include "runtime/jni/References.h"

#include <cstdlib>

namespace jaot {

Result<Object*> newPlatformString(std::string_view bytes) {
  if (isAscii(bytes)) return newString(bytes);
  auto* decode = TRY(jni::libjavaFunction<jstring(JNIEnv*, const char*)>("JNU_NewStringPlatform"));
  jni::NativeFrame frame;
  jstring string = nullptr;
  TRY(frame.run([&] { string = decode(frame.env(), std::string(bytes).c_str()); }));
  return jni::resolve(string);
}

Result<Array*> newPlatformStringArray(std::span<const std::string> texts) {
  Array* array = TRY(heap::allocateArray(TRY(arrayClassOf(known::string)), static_cast<int32_t>(texts.size())));
  for (size_t i = 0; i < texts.size(); ++i) array->setObjectAt(i, TRY(newPlatformString(texts[i])));
  return array;
}

Result<std::string> toPlatformBytes(Object* string) {
  std::string text = toModifiedUtf8(string);
  if (isAscii(text)) return text;
  auto* encode = TRY(jni::libjavaFunction<char*(JNIEnv*, jobject, jboolean*)>("JNU_GetStringPlatformChars"));
  jni::NativeFrame frame;
  jobject reference = jni::newLocal(string);
  char* bytes = nullptr;
  TRY(frame.run([&] { bytes = encode(frame.env(), reference, nullptr); }));
  text = bytes;
  std::free(bytes);
  return text;
}

} // namespace jaot
