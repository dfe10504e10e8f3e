// What native code holds in place of objects, and the state that JNI keeps for a thread.
//
// A jobject's low bits give its kind. An argument of a native method is the object's own address, which stays valid
// because the caller's stack holds it. A local reference is an index into its thread's list, and a global or weak
// one is the address of a cell. Everything here but NativeFrame::run's work needs a running thread.
#pragma once

#include "runtime/model/Class.h"
#include "runtime/threads/Thread.h"

#include <jni.h>
#include <queue>

namespace jaot {

namespace jni {
class NativeFrame;
}

struct JniState : JNIEnv {
  Thread* thread = nullptr;
  /// Deleted references are null.
  std::vector<Object*> locals;
  /// The indices of the deleted ones, highest first.
  std::priority_queue<size_t> freeLocals;
  /// Where each local frame starts in `locals`.
  std::vector<size_t> frameStarts;
  /// The arrays whose elements native code holds, once for each time that it asked.
  std::vector<Array*> criticalArrays;
  /// Null in a foreign thread that is not within a native method.
  jni::NativeFrame* nativeFrame = nullptr;
  /// Attached by AttachCurrentThread.
  bool isForeign = false;
  /// Started by RunAgentThread.
  bool isOfAgent = false;

  void pushFrame() { frameStarts.push_back(locals.size()); }
  void popFrame() {
    locals.erase(locals.begin() + static_cast<ptrdiff_t>(frameStarts.back()), locals.end());
    frameStarts.pop_back();
    while (!freeLocals.empty() && freeLocals.top() >= locals.size()) freeLocals.pop();
  }
};

namespace jni {

JniState& makeState(Thread& thread);
/// Makes the state on first use.
inline JniState& stateOf(Thread& thread) { return thread.jni ? *thread.jni : makeState(thread); }

Object* resolve(jobject reference);
jobjectRefType kindOf(jobject reference);

// Each gives null for null.
jobject newLocal(Object* object);
jobject newGlobal(Object* object);
jobject newWeak(Object* object);
void deleteLocal(jobject reference);
/// For a weak reference too.
void deleteGlobal(jobject reference);

/// For a thread dump.
std::pair<size_t, size_t> countGlobalAndWeak();

/// Gives an array's elements, which then stay in place until `leaveCritical`.
void* enterCritical(Array* array);
void leaveCritical(Array* array);

/// Valid for as long as a local variable holds the object.
inline jobject argumentReference(Object* object) { return reinterpret_cast<jobject>(object); }

/// One call of native code. The local references that it makes end with it.
class NativeFrame {
public:
  NativeFrame()
      : state_(stateOf(Thread::current())), outer_(std::exchange(state_.nativeFrame, this)),
        outerFrameCount_(state_.frameStarts.size()) {
    state_.pushFrame();
  }
  ~NativeFrame() {
    while (state_.frameStarts.size() > outerFrameCount_) state_.popFrame();
    state_.nativeFrame = outer_;
  }
  NativeFrame(const NativeFrame&) = delete;
  NativeFrame& operator=(const NativeFrame&) = delete;

  JNIEnv* env() { return &state_; }
  /// Runs native code, which may leave an exception pending.
  Result<> run(FunctionRef<void()> work);

private:
  JniState& state_;
  NativeFrame* outer_;
  size_t outerFrameCount_;
};

} // namespace jni
} // namespace jaot
