// What -Xcheck:jni finds wrong with native code.
#pragma once

namespace jaot {
struct JniState;
}

namespace jaot::jni {

/// JNI's FatalError.
[[noreturn]] void fatalError(const char* message);

/// As a JNI function is entered.
void checkCall(const JniState& state, bool mayRunJava);

} // namespace jaot::jni
