// The JNI function table. Its functions are written against the VM's own types, and `exported` makes from each the
// function that C code calls: it enters the VM, converts the arguments and the result, and leaves again.
#pragma once

#include "runtime/arch/FloatingMode.h"
#include "runtime/base/Options.h"
#include "runtime/library/jni/Checks.h"
#include "runtime/library/jni/References.h"
#include "runtime/threads/ThreadRecord.h"

namespace jaot::jni {

/// Adds the functions that JNI gained after JDK 17, whose jni.h this is compiled against.
struct FunctionTable : JNINativeInterface_ {
  jboolean (*IsVirtualThread)(JNIEnv*, jobject);
  jlong (*GetStringUTFLengthAsLong)(JNIEnv*, jstring);
};
static_assert(sizeof(JNINativeInterface_) == 234 * sizeof(void*), "JAOT_JDK must be release 17");

const FunctionTable& functionTable();
JavaVM* javaVm();
bool isSupportedVersion(jint version);

// Each file fills in its part of the table.
void addClassFunctions(FunctionTable& table);
void addMemberFunctions(FunctionTable& table);
void addArrayFunctions(FunctionTable& table);
void addStringFunctions(FunctionTable& table);

/// A java.nio.ByteBuffer over memory that it does not own.
Result<Object*> newDirectBuffer(const void* address, int64_t capacity);

/// Expands X(Name, C type) for the types that JNI has families of functions for.
#define JAOT_JNI_PRIMITIVES(X)                                                                                         \
  X(Boolean, jboolean)                                                                                                 \
  X(Byte, jbyte) X(Char, jchar) X(Short, jshort) X(Int, jint) X(Long, jlong) X(Float, jfloat) X(Double, jdouble)

/// A jclass becomes a Class*, any array an Array*, another reference an Object*, and an ID a Field* or a Method*.
template <class T> auto fromJni(T value) {
  if constexpr (std::is_same_v<T, jclass>) {
    auto* mirror = static_cast<Mirror*>(resolve(value));
    return mirror ? mirror->reflected.get() : nullptr;
  } else if constexpr (std::is_convertible_v<T, jarray>) {
    return static_cast<Array*>(resolve(value));
  } else if constexpr (std::is_convertible_v<T, jobject>) {
    return resolve(value);
  } else if constexpr (std::is_same_v<T, jfieldID>) {
    return reinterpret_cast<Field*>(value);
  } else if constexpr (std::is_same_v<T, jmethodID>) {
    return reinterpret_cast<Method*>(value);
  } else {
    return value;
  }
}

/// The reverse. Objects and classes become new local references.
template <class R, class T> R toJni(T value) {
  if constexpr (std::is_same_v<T, Class*>)
    return static_cast<R>(newLocal(value ? value->mirror() : nullptr));
  else if constexpr (std::is_convertible_v<T, Object*>)
    return static_cast<R>(newLocal(value));
  else if constexpr (std::is_same_v<T, Field*> || std::is_same_v<T, Method*>)
    return reinterpret_cast<R>(value);
  else
    return static_cast<R>(value);
}

template <class T> constexpr bool kIsResult = false;
template <class T> constexpr bool kIsResult<Result<T>> = true;

/// Runs `work` in the VM for native code, and converts its result. One that throws gives zero.
template <class R, class Work> R enterVm(JNIEnv* env, const Work& work) {
  using Value = decltype(work());
  const auto& state = *static_cast<JniState*>(env);
  if (vmOptions.checksJni) [[unlikely]]
    checkCall(state, kIsResult<Value>);
  auto& thread = static_cast<ThreadRecord&>(*state.thread);
  [[maybe_unused]] std::conditional_t<std::is_void_v<R>, int, R> converted{};
  thread.whileRunning([&] {
    if constexpr (kIsResult<Value>) {
      processor::StandardFloatingMode mode;
      // Careless native code goes on with an exception pending, which Java code must not see.
      Ref earlier = std::exchange(thread.pendingException, Ref());
      Value result = work();
      if (!result.ok()) return;
      thread.pendingException = earlier;
      if constexpr (!std::is_void_v<R>) converted = toJni<R>(*result);
    } else if constexpr (std::is_void_v<R>) {
      work();
    } else {
      converted = toJni<R>(work());
    }
  });
  return static_cast<R>(converted);
}

template <auto Function> struct Exported {
  template <class R, class... Parameters> using Pointer = R (*)(JNIEnv*, Parameters...);

  /// The table's entry gives the signature.
  template <class R, class... Parameters> operator Pointer<R, Parameters...>() const {
    return [](JNIEnv* env, Parameters... arguments) {
      return enterVm<R>(env, [&] { return Function(fromJni(arguments)...); });
    };
  }
};

template <auto Function> constexpr Exported<Function> exported{};

inline void reportCopy(jboolean* isCopy, bool copied) {
  if (isCopy) *isCopy = copied;
}

inline jint statusOf(Result<> result) { return result.ok() ? JNI_OK : JNI_ERR; }

} // namespace jaot::jni
