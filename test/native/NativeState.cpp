// The native half of programs/NativeState.java.
#include <jni.h>
#include <pthread.h>
#include <xmmintrin.h>

#include <barrier>
#include <csignal>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#define NATIVE(Type, name) extern "C" JNIEXPORT Type JNICALL Java_NativeState_##name

namespace {

JavaVM* vmOf(JNIEnv* env) {
  JavaVM* vm = nullptr;
  env->GetJavaVM(&vm);
  return vm;
}

template <class Work> void whileAttached(JavaVM* vm, const Work& work) {
  JNIEnv* env = nullptr;
  vm->AttachCurrentThread(reinterpret_cast<void**>(&env), nullptr);
  work(env);
  vm->DetachCurrentThread();
}

} // namespace

NATIVE(void, lockAndDetach)(JNIEnv* env, jclass, jobject lock) {
  jobject shared = env->NewGlobalRef(lock);
  std::jthread([&, vm = vmOf(env)] {
    whileAttached(vm, [&](JNIEnv* own) {
      for (int i = 0; i < 3; ++i) own->MonitorEnter(shared);
      own->MonitorExit(shared);
    });
  }).join();
}

NATIVE(jint, distinctLocalsInWalk)(JNIEnv* env, jclass, jobject start, jint steps) {
  std::set<jobject> seen;
  for (jobject current = env->NewLocalRef(start); steps > 0; --steps) {
    env->DeleteLocalRef(std::exchange(current, env->NewLocalRef(current)));
    // A reference of an inner frame must not take the place that this left.
    env->PushLocalFrame(1);
    env->NewStringUTF("inner");
    env->PopLocalFrame(nullptr);
    if (!env->IsSameObject(current, start)) return steps + 1000;
    seen.insert(current);
  }
  return static_cast<jint>(seen.size());
}

NATIVE(jlong, sumOfRegions)(JNIEnv* env, jclass, jstring text, jint piece) {
  jlong sum = 0;
  std::vector<jchar> chars(piece);
  std::vector<char> bytes(3 * piece + 1);
  for (jsize at = 1; at + piece <= env->GetStringLength(text); at += piece) {
    env->GetStringRegion(text, at, piece, chars.data());
    env->GetStringUTFRegion(text, at, piece, bytes.data());
    sum += chars.front() + 3 * chars.back() + bytes.front();
  }
  return sum;
}

NATIVE(jboolean, isOnReportedStack)(JNIEnv*, jclass) {
  pthread_attr_t attributes;
  void* bottom = nullptr;
  size_t size = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<uintptr_t>(&size) - reinterpret_cast<uintptr_t>(bottom) < size;
}

NATIVE(jboolean, keepsSignalStack)(JNIEnv* env, jclass) {
  std::vector<char> room(1 << 16);
  stack_t own{.ss_sp = room.data(), .ss_size = room.size()}, during{}, after{};
  std::jthread([&, vm = vmOf(env)] {
    sigaltstack(&own, nullptr);
    whileAttached(vm, [&](JNIEnv*) { sigaltstack(nullptr, &during); });
    sigaltstack(nullptr, &after);
  }).join();
  return during.ss_sp == own.ss_sp && after.ss_sp == own.ss_sp;
}

NATIVE(void, fillFromThreads)(JNIEnv* env, jclass, jarray array) {
  auto* shared = static_cast<jarray>(env->NewGlobalRef(array));
  jsize count = env->GetArrayLength(array);
  std::barrier together(count);
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (jint index = 0; index < count; ++index) {
    threads.emplace_back([&, index, vm = vmOf(env)] {
      whileAttached(vm, [&](JNIEnv* own) {
        // Attaching allocates, which must not wait for another thread's critical region.
        together.arrive_and_wait();
        auto* elements = static_cast<jint*>(own->GetPrimitiveArrayCritical(shared, nullptr));
        together.arrive_and_wait();
        elements[index] = index + 1;
        own->ReleasePrimitiveArrayCritical(shared, elements, 0);
      });
    });
  }
}

NATIVE(jboolean, holdsManyCritical)(JNIEnv* env, jclass, jint count) {
  jintArray array = env->NewIntArray(count);
  std::vector<jint*> views(count);
  for (jint*& view : views) view = static_cast<jint*>(env->GetPrimitiveArrayCritical(array, nullptr));
  for (jint i = 0; i < count; ++i) views[i][i] = 1;
  for (jint* view : views) env->ReleasePrimitiveArrayCritical(array, view, 0);
  std::vector<jint> values(count);
  env->GetIntArrayRegion(array, 0, count, values.data());
  return values == std::vector<jint>(count, 1);
}

NATIVE(jstring, criticalCopyOf)(JNIEnv* env, jclass, jstring text) {
  jsize length = env->GetStringLength(text);
  const jchar* chars = env->GetStringCritical(text, nullptr);
  std::vector<jchar> copy(chars, chars + length);
  env->ReleaseStringCritical(text, chars);
  return env->NewString(copy.data(), length);
}

/// 0 unless Java keeps subnormal numbers, and then gives this code its mode back.
NATIVE(jlong, halveWhileFlushing)(JNIEnv* env, jclass type) {
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  jlong bits = env->CallStaticLongMethod(type, env->GetStaticMethodID(type, "halve", "()J"));
  bool stillFlushes = _MM_GET_FLUSH_ZERO_MODE() == _MM_FLUSH_ZERO_ON;
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
  return stillFlushes ? bits : 0;
}
