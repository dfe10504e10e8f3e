#include "runtime/java/Exceptions.h"
#include "runtime/java/StackTrace.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/library/reflection/StackFrames.h"

namespace jaot {
namespace {

Result<> initFromBacktrace(Array* elements, Array* backtrace) {
  if (!elements) return throwNullPointer();
  std::vector<JavaFrame> frames = framesOfBacktrace(backtrace);
  if (frames.size() != static_cast<size_t>(elements->length)) return throwNew("java/lang/IndexOutOfBoundsException");
  for (size_t i = 0; i < frames.size(); ++i) TRY(fillStackTraceElement(elements->objectAt(i), frames[i]));
  return {};
}

Result<> initFromThrowable(Array* elements, Object* throwable) {
  return throwable ? initFromBacktrace(elements, backtraceOf(throwable)) : throwNullPointer();
}

Result<> initFromFrameInfo(Object* element, Object* info) { return fillStackTraceElement(element, frameOfInfo(info)); }

constexpr Builtin kBuiltins[] = {
    builtin<initFromThrowable>("initStackTraceElements", "([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;"),
    builtin<initFromBacktrace>("initStackTraceElements"),
    builtin<initFromFrameInfo>("initStackTraceElement"),
};
const BuiltinClass registration{"java/lang/StackTraceElement", kBuiltins};

} // namespace
} // namespace jaot
