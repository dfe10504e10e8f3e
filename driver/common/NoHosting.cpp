// In jaot and in executables, native code runs only once the process has its one VM. libjvm.so replaces these.

#include <jni.h>

extern "C" [[gnu::weak]] jint JNI_CreateJavaVM(JavaVM** /*vm*/, void** /*env*/, void* /*arguments*/) {
  return JNI_EEXIST;
}

extern "C" [[gnu::weak]] jint JNI_GetDefaultJavaVMInitArgs(void* /*arguments*/) { return JNI_EEXIST; }
