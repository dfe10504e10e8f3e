// The frames that a Throwable remembers, and the StackTraceElements that describe them.
#pragma once

#include "runtime/frames/Stack.h"

namespace jaot {

/// Records the current thread's frames in a throwable, without those that are constructing it. Runs no Java code.
/// Where the heap has no room, the throwable is left without a trace.
void captureBacktrace(Object* throwable);
/// What holds the recorded frames; null if there are none.
Array* backtraceOf(Object* throwable);
/// Newest first.
std::vector<JavaFrame> framesOfBacktrace(Array* backtrace);
/// The frame that made the throwable, unless it is hidden or was not recorded.
std::optional<JavaFrame> originOf(Object* throwable);

/// Empty if the class does not say.
std::string_view sourceFileOf(Class* klass);
/// -1 if unknown and -2 in a native method, as StackTraceElement has it.
int lineNumberOf(JavaFrame frame);

/// "java.lang.Thread.run(Thread.java:840)". The prefix goes before the file.
std::string describeFrame(JavaFrame frame, std::string_view prefix = {});
Result<> fillStackTraceElement(Object* element, JavaFrame frame);
/// A StackTraceElement[] describing `frames`, in the same order. As in a thread dump, hidden frames stay.
Result<Array*> stackTraceElements(std::span<const JavaFrame> frames);

} // namespace jaot
