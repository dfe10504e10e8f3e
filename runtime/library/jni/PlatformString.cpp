#include "runtime/library/jni/PlatformString.h"

#include "runtime/java/Arrays.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jni/Libjava.h"
#include "runtime/library/jni/References.h"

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
  return mapToArray(known::string, texts, newPlatformString);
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
