#include "runtime/Exceptions.h"
#include "runtime/StackTrace.h"
#include "runtime/classes/Known.h"
#include "runtime/invoke/MemberName.h"
#include "runtime/natives/Builtin.h"

namespace jaot {
namespace {

constinit KnownClass frameInfoClass{"java/lang/StackFrameInfo"};
constinit KnownField<Object*> memberNameField{frameInfoClass, "memberName"};
constinit KnownField<int32_t> bciField{frameInfoClass, "bci"};

Result<> initFromThrowable(Array* elements, Object* throwable) {
  if (!elements || !throwable) return throwNullPointer();
  std::vector<JavaFrame> frames = backtraceOf(throwable);
  if (frames.size() != static_cast<size_t>(elements->length)) return throwNew("java/lang/IndexOutOfBoundsException");
  for (size_t i = 0; i < frames.size(); ++i) TRY(fillStackTraceElement(elements->objectAt(i), frames[i]));
  return {};
}

Result<> initFromFrameInfo(Object* element, Object* info) {
  Method* method = methodOfMemberName(memberNameField.get(info));
  return fillStackTraceElement(element, {method, static_cast<unsigned>(bciField.get(info))});
}

constexpr Builtin kBuiltins[] = {
    builtin<initFromThrowable>("initStackTraceElements"),
    builtin<initFromFrameInfo>("initStackTraceElement"),
};
const BuiltinClass registration{"java/lang/StackTraceElement", kBuiltins};

} // namespace
} // namespace jaot
