// The JavaVM interface, through which native code finds its JNIEnv and attaches threads of its own.
#include "runtime/library/jni/Invocation.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/Exceptions.h"
#include "runtime/library/jdk/Boot.h"
#include "runtime/library/jni/Functions.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/threads/Exit.h"
#include "runtime/threads/ThreadRecord.h"

namespace jaot::jni {
namespace {

jint getEnv(JavaVM* /*vm*/, void** env, jint version) {
  *env = nullptr;
  Thread* thread = Thread::attached;
  // The debugger's threads take a refusal for a fatal error, and would change the exit code of a VM that is ending.
  if (!thread || !(vmExists || (thread->jni && thread->jni->isOfAgent))) return JNI_EDETACHED;
  if (getToolInterface && version >> 28 == 3) return getToolInterface(env, version);
  if (!isSupportedVersion(version)) return JNI_EVERSION;
  // Native code runs within a NativeFrame or after attaching, and both make the state.
  *env = static_cast<JNIEnv*>(thread->jni);
  return *env ? JNI_OK : JNI_EDETACHED;
}

template <bool IsDaemon> jint attach(JavaVM* vm, void** env, void* options) {
  // While System.exit ends the process, any other thread that attaches blocks for ever, as on HotSpot.
  if (!vmExists || threads::endedVm) return JNI_ERR;
  if (Thread::attached) return getEnv(vm, env, JNI_VERSION_10);
  JavaVMAttachArgs arguments{};
  if (options && isSupportedVersion(static_cast<JavaVMAttachArgs*>(options)->version))
    arguments = *static_cast<JavaVMAttachArgs*>(options);
  stateOf(threads::attachForeign()).isForeign = true;
  bool bound = threads::bindForeign(arguments.name, resolve(arguments.group), IsDaemon).ok();
  if (!bound) takePendingException();
  threads::leaveForeign();
  if (bound) return getEnv(vm, env, JNI_VERSION_10);
  threads::detachForeign();
  return JNI_ERR;
}

jint detach(JavaVM* /*vm*/) {
  Thread* thread = Thread::attached;
  if (!thread) return JNI_OK;
  if (!thread->jni || !thread->jni->isForeign || thread->jni->nativeFrame) return JNI_ERR;
  threads::detachForeign();
  return JNI_OK;
}

jint destroy(JavaVM* vm) {
  void* env = nullptr;
  JavaVMAttachArgs arguments{JNI_VERSION_10, const_cast<char*>("DestroyJavaVM")};
  if (attach<false>(vm, &env, &arguments) != JNI_OK) return JNI_ERR;
  // Within a native method, Java's frames would be left with no VM to return to.
  ThreadRecord& thread = ThreadRecord::current();
  if (!thread.jni->isForeign || thread.jni->nativeFrame) return JNI_ERR;
  // Not `unblocked`: the thread is no longer attached afterwards, and so has no state to go back to.
  thread.startRunning();
  shutDownVm();
  return JNI_OK;
}

constexpr JNIInvokeInterface_ kInvokeInterface{
    .DestroyJavaVM = destroy,
    .AttachCurrentThread = attach<false>,
    .DetachCurrentThread = detach,
    .GetEnv = getEnv,
    .AttachCurrentThreadAsDaemon = attach<true>,
};

constinit JavaVM theVm{&kInvokeInterface};

} // namespace

void shutDownVm() {
  jdk::shutDown();
  vmExists = false;
}

JavaVM* javaVm() { return &theVm; }

bool isSupportedVersion(jint version) {
  for (jint supported : {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6, JNI_VERSION_1_8,
                         JNI_VERSION_9, JNI_VERSION_10})
    if (version == supported) return true;
  // Since 19, a version is the number of the release that brought it.
  for (jint release : {19, 20, 21, 24})
    if (version == release << 16) return version <= jdk::traits().jniVersion;
  return false;
}

} // namespace jaot::jni

extern "C" jint JNI_GetCreatedJavaVMs(JavaVM** vms, jsize capacity, jsize* count) {
  if (capacity > 0 && jaot::jni::vmExists) *vms = jaot::jni::javaVm();
  if (count) *count = jaot::jni::vmExists;
  return JNI_OK;
}
