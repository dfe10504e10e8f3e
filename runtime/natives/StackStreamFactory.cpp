#include "runtime/Exceptions.h"
#include "runtime/Reflection.h"
#include "runtime/classes/Known.h"
#include "runtime/interpreter/Call.h"
#include "runtime/interpreter/Stack.h"
#include "runtime/invoke/MemberName.h"
#include "runtime/natives/Builtin.h"

namespace jaot {
namespace {

constexpr int64_t kClassesOnly = 0x2, kFindCaller = 0x4, kShowHidden = 0x20, kLiveFrames = 0x100;
constexpr std::string_view kWalkerName = "java/lang/StackStreamFactory$AbstractStackWalker";

constinit KnownClass factoryClass{"java/lang/StackStreamFactory"}, walkerClass{kWalkerName},
    frameInfoClass{"java/lang/StackFrameInfo"};
constinit KnownMethod doStackWalk{walkerClass, "doStackWalk"};
constinit KnownField<Object*> memberNameField{frameInfoClass, "memberName"};
constinit KnownField<int32_t> bciField{frameInfoClass, "bci"};

/// The frames below callStackWalk, which cannot change while it runs. Its address is the library's "anchor".
struct Walk {
  std::vector<JavaFrame> frames;
  size_t next = 0;
};

bool isWalkerFrame(Method* method) {
  return method->holder->name == "java/lang/StackWalker" || extendsBootClass(method->holder, kWalkerName);
}

/// Returns the index after the last one that it filled.
Result<int32_t> fillBatch(Walk& walk, int64_t mode, int32_t count, int32_t start, Array* buffer) {
  if (!buffer || start < 0 || count > buffer->length - start)
    return throwIllegalArgument("not enough space in buffers");
  int32_t index = start;
  for (; index < start + count && walk.next < walk.frames.size(); ++index) {
    auto [method, bci] = walk.frames[walk.next++];
    if (mode & kClassesOnly) {
      if (mode & kFindCaller && index == start && method->isCallerSensitive)
        return throwNew(
            "java/lang/UnsupportedOperationException",
            concat("StackWalker::getCallerClass called from @CallerSensitive ", method->externalName(), " method"));
      buffer->setObjectAt(index, method->holder->mirror());
    } else {
      Object* info = buffer->objectAt(index);
      TRY(initializeMemberName(memberNameField.get(info), method));
      bciField.set(info, static_cast<int32_t>(bci));
    }
  }
  return index;
}

Result<Object*> callStackWalk(Object* self, int64_t mode, int32_t skipped, int32_t count, int32_t start,
                              Array* buffer) {
  if (mode & kLiveFrames)
    return throwNew("java/lang/UnsupportedOperationException", "jaot does not support LiveStackFrame");
  bool showHidden = mode & kShowHidden && !(mode & kFindCaller), inWalker = true;
  Walk walk{.next = static_cast<size_t>(skipped)};
  walkStack(Thread::current(), [&](JavaFrame frame) {
    inWalker = inWalker && isWalkerFrame(frame.method);
    if (!inWalker && (showHidden || !frame.method->isHidden)) walk.frames.push_back(frame);
    return true;
  });
  int32_t end = TRY(fillBatch(walk, mode, count, start, buffer));
  return call<Object*>(doStackWalk, self, reinterpret_cast<int64_t>(&walk), skipped, count, start, end);
}

Result<int32_t> fetchStackFrames(Object* /*self*/, int64_t mode, int64_t anchor, int32_t count, int32_t start,
                                 Array* buffer) {
  return fillBatch(*reinterpret_cast<Walk*>(anchor), mode, count, start, buffer);
}

/// Whether the library's mode bits are the ones above.
bool checkStackWalkModes() {
  auto bit = [](std::string_view name) { return KnownField<int32_t>{factoryClass, name}.getStatic(); };
  return bit("FILL_CLASS_REFS_ONLY") == kClassesOnly && bit("GET_CALLER_CLASS") == kFindCaller &&
         bit("SHOW_HIDDEN_FRAMES") == kShowHidden && bit("FILL_LIVE_STACK_FRAMES") == kLiveFrames;
}

constexpr Builtin kFactoryBuiltins[] = {builtin<checkStackWalkModes>("checkStackWalkModes")};
const BuiltinClass factoryRegistration{"java/lang/StackStreamFactory", kFactoryBuiltins};

constexpr Builtin kBuiltins[] = {
    builtin<callStackWalk>("callStackWalk"),
    builtin<fetchStackFrames>("fetchStackFrames"),
};
const BuiltinClass registration{kWalkerName, kBuiltins};

} // namespace
} // namespace jaot
