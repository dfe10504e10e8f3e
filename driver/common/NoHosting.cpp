// In jaot and in executables the VM exists before any native code runs, so none can create one. libjvm.so replaces
// these.

#include <jni.h>

extern "C" [[gnu::weak]] jint JNI_CreateJavaVM(JavaVM** /*vm*/, void** /*env*/, void* /*arguments*/) {
  return JNI_EEXIST;
}

extern "C" [[gnu::weak]] jint JNI_GetDefaultJavaVMInitArgs(void* /*arguments*/) { return JNI_EEXIST; }
