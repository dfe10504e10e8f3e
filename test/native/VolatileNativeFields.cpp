// The native half of programs/VolatileNativeFields.java.
#include <jni.h>

extern "C" JNIEXPORT void JNICALL Java_VolatileNativeFields_copyFrom(JNIEnv* env, jobject self, jobject source) {
  jclass holder = env->GetObjectClass(self);
#define COPY(Name, descriptor)                                                                                         \
  {                                                                                                                    \
    jfieldID field = env->GetFieldID(holder, "a" #Name, descriptor);                                                   \
    env->Set##Name##Field(self, field, env->Get##Name##Field(source, field));                                          \
  }
  COPY(Boolean, "Z")
  COPY(Byte, "B")
  COPY(Char, "C")
  COPY(Short, "S")
  COPY(Int, "I")
  COPY(Long, "J")
  COPY(Float, "F")
  COPY(Double, "D")
  COPY(Object, "Ljava/lang/Object;")
}
