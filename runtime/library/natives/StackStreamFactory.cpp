#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/library/reflection/StackFrames.h"
#include "runtime/sync/Fibers.h"

namespace jaot {
namespace {

constexpr int64_t kClassesOnly = 0x2, kFindCaller = 0x4, kShowHidden = 0x20, kLiveFrames = 0x100;
constexpr std::string_view kWalkerName = "java/lang/StackStreamFactory$AbstractStackWalker";

constinit KnownClass factoryClass{"java/lang/StackStreamFactory"}, walkerClass{kWalkerName};
constinit KnownMethod doStackWalk{walkerClass, "doStackWalk"};

/// The frames below callStackWalk, which cannot change while it runs. Its address is the library's "anchor".
struct Walk {
  int64_t mode;
  std::vector<JavaFrame> frames;
  size_t next = 0;
};

bool isWalkerFrame(Method* method) {
  return method->holder->name == "java/lang/StackWalker" || extendsBootClass(method->holder, kWalkerName);
}

/// Takes the frames of a continuation that has yielded or, if that is null, of the current thread.
void collectFrames(Walk& walk, Object* continuation) {
  bool showHidden = walk.mode & kShowHidden && !(walk.mode & kFindCaller), isLeading = true;
  auto add = [&](JavaFrame frame) {
    isLeading = isLeading && (continuation ? frame.method->name == "doYield" : isWalkerFrame(frame.method));
    if (!isLeading && (showHidden || !frame.method->isHidden)) walk.frames.push_back(frame);
    return true;
  };
  if (continuation)
    fibers::withFrames(continuation, [&](FrameRecord* top) { walkFrames(top, add); });
  else
    walkStack(Thread::current(), add);
}

/// Returns the index after the last one that it filled.
Result<int32_t> fillBatch(Walk& walk, int32_t start, int32_t end, Array* buffer) {
  if (!buffer || start < 0 || end > buffer->length) return throwIllegalArgument("not enough space in buffers");
  int32_t index = start;
  for (; index < end && walk.next < walk.frames.size(); ++index) {
    JavaFrame frame = walk.frames[walk.next++];
    if (!(walk.mode & kClassesOnly)) {
      TRY(fillFrameInfo(buffer->objectAt(index), frame));
    } else if (jdk::traits().walksClassFrames) {
      fillClassFrameInfo(buffer->objectAt(index), frame.method);
    } else if (walk.mode & kFindCaller && index == start && frame.method->isCallerSensitive) {
      return throwNew(
          "java/lang/UnsupportedOperationException",
          concat("StackWalker::getCallerClass called from @CallerSensitive ", frame.method->externalName(), " method"));
    } else {
      buffer->setObjectAt(index, frame.method->holder->mirror());
    }
  }
  return index;
}

Result<Object*> walkUpTo(Object* self, int64_t mode, int32_t skipped, Object* continuation, int32_t start, int32_t end,
                         Array* buffer) {
  if (mode & kLiveFrames)
    return throwNew("java/lang/UnsupportedOperationException", "jaot does not support LiveStackFrame");
  Walk walk{.mode = mode, .next = static_cast<size_t>(skipped)};
  collectFrames(walk, continuation);
  int32_t filled = TRY(fillBatch(walk, start, end, buffer));
  int32_t count = (jdk::traits().walksClassFrames ? filled : end) - start;
  return call<Object*>(doStackWalk, self, reinterpret_cast<int64_t>(&walk), skipped, count, start, filled);
}

// In releases where the mode is a long, the library passes a batch's size and expects its end index back. Where it is
// an int, the library passes the end index and expects the size.

Result<Object*> walkThread(Object* self, int64_t mode, int32_t skipped, int32_t count, int32_t start, Array* buffer) {
  return walkUpTo(self, mode, skipped, nullptr, start, start + count, buffer);
}

Result<Object*> walkByCount(Object* self, int64_t mode, int32_t skipped, Object* /*scope*/, Object* continuation,
                            int32_t count, int32_t start, Array* buffer) {
  return walkUpTo(self, mode, skipped, continuation, start, start + count, buffer);
}

Result<Object*> walkByEnd(Object* self, int32_t mode, int32_t skipped, Object* /*scope*/, Object* continuation,
                          int32_t end, int32_t start, Array* buffer) {
  return walkUpTo(self, mode, skipped, continuation, start, end, buffer);
}

Result<int32_t> fetchByCount(Object* /*self*/, int64_t /*mode*/, int64_t anchor, int32_t count, int32_t start,
                             Array* buffer) {
  return fillBatch(*reinterpret_cast<Walk*>(anchor), start, start + count, buffer);
}

Result<int32_t> fetchByEnd(Object* /*self*/, int32_t /*mode*/, int64_t anchor, int32_t /*lastCount*/, int32_t end,
                           int32_t start, Array* buffer) {
  return TRY(fillBatch(*reinterpret_cast<Walk*>(anchor), start, end, buffer)) - start;
}

void setContinuation(Object* /*self*/, int64_t anchor, Array* /*buffer*/, Object* continuation) {
  collectFrames(*reinterpret_cast<Walk*>(anchor), continuation);
}

/// Whether the library's mode bits are the ones above.
bool checkStackWalkModes() {
  auto agrees = [](std::string_view name, int64_t bit) {
    return !factoryClass->findField(name) || KnownField<int32_t>{factoryClass, name}.getStatic() == bit;
  };
  return agrees("FILL_CLASS_REFS_ONLY", kClassesOnly) && agrees("CLASS_INFO_ONLY", kClassesOnly) &&
         agrees("GET_CALLER_CLASS", kFindCaller) && agrees("SHOW_HIDDEN_FRAMES", kShowHidden) &&
         agrees("FILL_LIVE_STACK_FRAMES", kLiveFrames);
}

constexpr Builtin kInfoBuiltins[] = {builtin<expandFrameInfo>("expandStackFrameInfo")};
const BuiltinClass infoRegistration{"java/lang/StackFrameInfo", kInfoBuiltins};

constexpr Builtin kFactoryBuiltins[] = {builtin<checkStackWalkModes>("checkStackWalkModes")};
const BuiltinClass factoryRegistration{"java/lang/StackStreamFactory", kFactoryBuiltins};

constexpr Builtin kBuiltins[] = {
    builtin<walkThread>("callStackWalk", "(JII"),   builtin<walkByCount>("callStackWalk", "(JIL"),
    builtin<walkByEnd>("callStackWalk", "(IIL"),    builtin<fetchByCount>("fetchStackFrames", "(JJ"),
    builtin<fetchByEnd>("fetchStackFrames", "(IJ"), builtin<setContinuation>("setContinuation"),
};
const BuiltinClass registration{kWalkerName, kBuiltins};

} // namespace
} // namespace jaot
