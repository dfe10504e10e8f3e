// The functions that the JDK's libraries import from libjvm.so. They are called as native code, outside the VM.
#include "runtime/base/Options.h"
#include "runtime/java/Call.h"
#include "runtime/java/Known.h"
#include "runtime/library/jni/Functions.h"
#include "runtime/library/jni/PlatformString.h"
#include "runtime/linking/Loading.h"
#include "runtime/os/Futex.h"
#include "runtime/os/Processors.h"

#include <cstdio>
#include <dlfcn.h>
#include <mutex>

using namespace jaot;

namespace {

constinit KnownMethod getAllThreads{known::thread, "getThreads"};

} // namespace

extern "C" {

#define UNSUPPORTED(name)                                                                                              \
  void name() { fatal(#name " is not supported"); }
#include "runtime/library/jni/UnsupportedExports.def"

jlong JVM_CurrentTimeMillis(JNIEnv* /*env*/, jclass /*caller*/) { return nanosOn(CLOCK_REALTIME) / kNanosPerMilli; }
jlong JVM_NanoTime(JNIEnv* /*env*/, jclass /*caller*/) { return nanosOn(CLOCK_MONOTONIC); }
jint JVM_ActiveProcessorCount() { return static_cast<jint>(processorCount()); }
jboolean JVM_IsUseContainerSupport() { return vmOptions.followsControlGroup; }
jboolean JVM_PrintWarningAtDynamicAgentLoad() { return !vmOptions.allowsLateAgents.has_value(); }

jboolean JVM_IsStaticallyLinked() { return JNI_FALSE; }
void* JVM_FindLibraryEntry(void* library, const char* symbol) { return dlsym(library, symbol); }

/// Paths need no conversion on this system.
char* JVM_NativePath(char* path) { return path; }

void* JVM_RawMonitorCreate() { return new std::recursive_mutex(); }
void JVM_RawMonitorDestroy(void* monitor) { delete static_cast<std::recursive_mutex*>(monitor); }
jint JVM_RawMonitorEnter(void* monitor) { return static_cast<std::recursive_mutex*>(monitor)->lock(), JNI_OK; }
void JVM_RawMonitorExit(void* monitor) { static_cast<std::recursive_mutex*>(monitor)->unlock(); }

jclass JVM_FindClassFromBootLoader(JNIEnv* env, const char* name) {
  return jni::enterVm<jclass>(env, [&] { return loadClassOrNull(bootLoader(), name); });
}

jobjectArray JVM_GetVmArguments(JNIEnv* env) {
  return jni::enterVm<jobjectArray>(env, [] { return newPlatformStringArray(vmOptions.arguments); });
}

jobjectArray JVM_GetAllThreads(JNIEnv* env, jclass /*caller*/) {
  return jni::enterVm<jobjectArray>(env, [] { return call<Array*>(getAllThreads); });
}

/// Unlike vsnprintf, it gives -1 if the text does not fit.
int jio_vsnprintf(char* buffer, size_t size, const char* format, va_list arguments) {
  if (static_cast<ptrdiff_t>(size) <= 0) return -1;
  int length = std::vsnprintf(buffer, size, format, arguments);
  return static_cast<size_t>(length) < size ? length : -1;
}

int jio_snprintf(char* buffer, size_t size, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = jio_vsnprintf(buffer, size, format, arguments);
  va_end(arguments);
  return length;
}

int jio_vfprintf(FILE* file, const char* format, va_list arguments) { return std::vfprintf(file, format, arguments); }

int jio_fprintf(FILE* file, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = std::vfprintf(file, format, arguments);
  va_end(arguments);
  return length;
}
}
