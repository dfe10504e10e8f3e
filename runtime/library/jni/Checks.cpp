#include "runtime/library/jni/Checks.h"

#include "runtime/java/RawPrinting.h"
#include "runtime/library/jni/References.h"

#include <cstdio>
#include <cstdlib>
#include <unistd.h>

namespace jaot::jni {
namespace {

void report(const char* kind, const char* message) {
  std::printf("%s in native method: %s\n", kind, message);
  std::fflush(stdout);
  if (Thread::attached) Thread::current().unblocked([] { printFrames(STDOUT_FILENO, Thread::current()); });
}

} // namespace

void fatalError(const char* message) {
  report("FATAL ERROR", message);
  std::abort();
}

void checkCall(const JniState& state, bool mayRunJava) {
  if (!Thread::attached) fatalError("Using JNIEnv in non-Java thread");
  if (Thread::attached->jni != &state) fatalError("Using JNIEnv in the wrong thread");
  if (!mayRunJava) return;
  if (state.thread->pendingException.bits) report("WARNING", "JNI call made with exception pending");
  if (!state.criticalArrays.empty()) report("WARNING", "JNI call made within a critical region");
}

} // namespace jaot::jni
