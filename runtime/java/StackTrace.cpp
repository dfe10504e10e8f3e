// Most traces are never looked at, so a Throwable's `backtrace` is only an int[] of Method addresses and offsets.
// Where those methods could be unloaded, it is an Object[] of that int[] and then their loaders. Once any
// class has been redefined, the int[] ends with the `redefinitionCount`.
#include "runtime/java/StackTrace.h"

#include "runtime/heap/Heap.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Strings.h"
#include "runtime/model/ClassHistory.h"
#include "runtime/model/Module.h"

#include <algorithm>

namespace jaot {
namespace {

/// The default of HotSpot's -XX:MaxJavaStackTraceDepth.
constexpr size_t kMaximumDepth = 1024;

struct PackedFrame {
  MetaPtr<Method> method;
  uint16_t bci;
  /// Whether the throwable was made in this frame, and not in a hidden one that it called.
  uint16_t isOrigin;
};
constexpr size_t kIntsPerFrame = sizeof(PackedFrame) / sizeof(int32_t);

constinit KnownField<Array*> backtraceField{known::throwable, "backtrace"};
constinit KnownField<int32_t> depthField{known::throwable, "depth"};
constinit KnownField<Object*> loaderNameField{known::classLoader, "name"};

constinit KnownClass elementClass{"java/lang/StackTraceElement"};
constinit KnownField<Object*> classObjectField{elementClass, "declaringClassObject"},
    classLoaderNameField{elementClass, "classLoaderName"}, moduleNameField{elementClass, "moduleName"},
    moduleVersionField{elementClass, "moduleVersion"}, classNameField{elementClass, "declaringClass"},
    methodNameField{elementClass, "methodName"}, fileNameField{elementClass, "fileName"};
constinit KnownField<int32_t> lineNumberField{elementClass, "lineNumber"};

Array* intsOf(Array* backtrace) {
  return backtrace->klass->kind == ClassKind::ObjectArray ? backtrace->objectAt<Array>(0) : backtrace;
}

std::span<const PackedFrame> packedFrames(Array* backtrace) {
  if (!backtrace) return {};
  return {intsOf(backtrace)->data<PackedFrame>(), intsOf(backtrace)->length / kIntsPerFrame};
}

JavaFrame unpack(PackedFrame frame, Array* backtrace) {
  std::span<int32_t> ints = intsOf(backtrace)->elements<int32_t>();
  return {versionAt(frame.method, ints.size() % kIntsPerFrame ? ints.back() : 0), frame.bci};
}

Result<Array*> newBacktrace(std::span<const PackedFrame> frames) {
  int32_t redefinitions = redefinitionCount.load(std::memory_order_relaxed);
  auto length = static_cast<int32_t>(frames.size() * kIntsPerFrame + (redefinitions != 0));
  Array* packed = TRY(heap::allocateArray(primitiveArrayClass(BasicType::Int), length));
  if (redefinitions) packed->elements<int32_t>().back() = redefinitions;
  std::memcpy(packed->data<std::byte>(), frames.data(), frames.size_bytes());
  std::vector<Loader*> loaders;
  for (const PackedFrame& frame : frames)
    if (Loader* loader = frame.method->holder->loader; loader->isCollectable && !std::ranges::count(loaders, loader))
      loaders.push_back(loader);
  if (loaders.empty()) return packed;
  Array* backtrace = TRY(newArrayOf(known::object, 1 + loaders.size()));
  backtrace->setObjectAt(0, packed);
  for (size_t i = 0; i < loaders.size(); ++i) backtrace->setObjectAt(1 + i, loaders[i]->object.get());
  return backtrace;
}

Result<> setUnlessEmpty(KnownField<Object*>& field, Object* element, std::string_view text) {
  if (!text.empty()) field.set(element, TRY(internString(text)));
  return {};
}

} // namespace

void captureBacktrace(Object* throwable) {
  enum class Stage : uint8_t { Filling, Constructing, Origin, Callers } stage = Stage::Filling;
  Class* thrown = throwable->klass;
  // Left uninitialised, because clearing it would cost more than most walks.
  alignas(PackedFrame) std::byte storage[kMaximumDepth * sizeof(PackedFrame)];
  auto* frames = reinterpret_cast<PackedFrame*>(storage);
  size_t depth = 0;
  walkStack(Thread::current(), [&](JavaFrame frame) {
    Method* method = frame.method;
    if (stage == Stage::Filling) {
      if (method->name == "fillInStackTrace" && thrown->isSubtypeOf(method->holder)) return true;
      stage = Stage::Constructing;
    }
    if (stage == Stage::Constructing) {
      if (method->isConstructor && thrown->isSubtypeOf(method->holder)) return true;
      stage = Stage::Origin;
    }
    if (!method->isHidden) frames[depth++] = {method, static_cast<uint16_t>(frame.bci), stage == Stage::Origin};
    stage = Stage::Callers;
    return depth < kMaximumDepth;
  });

  Result<Array*> backtrace = newBacktrace({frames, depth});
  if (!backtrace.ok()) {
    takePendingException();
    depth = 0;
  }
  backtraceField.set(throwable, backtrace.ok() ? *backtrace : nullptr);
  depthField.set(throwable, static_cast<int32_t>(depth));
}

Array* backtraceOf(Object* throwable) { return backtraceField.get(throwable); }

std::vector<JavaFrame> framesOfBacktrace(Array* backtrace) {
  std::vector<JavaFrame> frames;
  for (const PackedFrame& frame : packedFrames(backtrace)) frames.push_back(unpack(frame, backtrace));
  return frames;
}

std::optional<JavaFrame> originOf(Object* throwable) {
  std::span<const PackedFrame> frames = packedFrames(backtraceOf(throwable));
  if (frames.empty() || !frames[0].isOrigin) return std::nullopt;
  return unpack(frames[0], backtraceOf(throwable));
}

std::string_view sourceFileOf(Class* klass) {
  std::optional<Bytes> attribute = klass->findAttribute("SourceFile");
  return attribute ? klass->pool.utf8(readBig16(attribute->data())) : std::string_view{};
}

int lineNumberOf(JavaFrame frame) {
  if (!frame.method->code().bytecode) return -2;
  auto [code, pool] = debugInfoOf(frame.method);
  return code.lineAt(pool, frame.bci);
}

std::string describeFrame(JavaFrame frame, std::string_view prefix) {
  Class* holder = frame.method->holder;
  std::string place{sourceFileOf(holder)};
  if (int line = lineNumberOf(frame); !frame.method->code().bytecode)
    place = "Native Method";
  else if (place.empty())
    place = "Unknown Source";
  else if (line >= 0)
    place += concat(':', line);
  return concat(holder->externalName(), '.', frame.method->name, '(', prefix, place, ')');
}

Result<> fillStackTraceElement(Object* element, JavaFrame frame) {
  Class* holder = frame.method->holder;
  classObjectField.set(element, holder->mirror());
  classNameField.set(element, TRY(classNameOf(holder)));
  methodNameField.set(element, TRY(internString(frame.method->name)));
  if (Object* loader = holder->loader->object.get()) classLoaderNameField.set(element, loaderNameField.get(loader));
  TRY(setUnlessEmpty(moduleNameField, element, holder->module->name));
  TRY(setUnlessEmpty(moduleVersionField, element, holder->module->version));
  TRY(setUnlessEmpty(fileNameField, element, sourceFileOf(holder)));
  lineNumberField.set(element, lineNumberOf(frame));
  return {};
}

Result<Array*> stackTraceElements(std::span<const JavaFrame> frames) {
  TRY(initializeClass(elementClass));
  return mapToArray(elementClass, frames, [](JavaFrame frame) -> Result<Object*> {
    Object* element = TRY(heap::allocateInstance(elementClass));
    TRY(fillStackTraceElement(element, frame));
    return element;
  });
}

} // namespace jaot
