#include "runtime/tools/state/Stacks.h"

#include "runtime/base/ReleaseTraits.h"
#include "runtime/baseline/Baseline.h"
#include "runtime/code/CompiledCode.h"
#include "runtime/heap/Walk.h"
#include "runtime/java/Known.h"
#include "runtime/sync/Fibers.h"
#include "runtime/sync/JavaThread.h"

namespace jaot {
namespace {

constinit KnownClass virtualThreadClass{"java/lang/VirtualThread"};
constinit KnownField<Object*> continuationField{virtualThreadClass, "cont"};

class Inspection final : public StackVisitor {
public:
  explicit Inspection(StackDetail detail) : detail_(detail) { stack.objects.emplace_back(); }

  void scan(const StoppedStack& stopped, uint32_t lockId) {
    lockId_ = lockId;
    scanStack(stopped, *this);
  }

  InspectedStack stack;

private:
  void visitMethod(const Method* method) override {
    if (method->kind != MethodKind::Bytecode) add({{const_cast<Method*>(method), 0}}, /*startsGroup=*/true);
  }

  /// The objects of a frame that goes on in another tier count for the frame that has taken over.
  void visitInterpreted(InterpretedFrame& frame, Slot* locals) override {
    if (!frame.replacedFrames) add({{frame.method, frame.bci()}, locals, nullptr, frame.lock.get()}, true);
  }

  void visitCompiled(const CodePosition& position, unsigned skipped, const FrameLink* frame) override {
    CompiledCode* code = position.code;
    Slot* locals = code->tier == Tier::Baseline ? baseline::localsOf(code->method, frame) : nullptr;
    unsigned depth = 0;
    code->walkScopes(position.site, [&](const InlineScope& scope) {
      if (depth++ >= skipped) add({{scope.method, scope.bci}, locals, code}, depth == skipped + 1);
      return true;
    });
  }

  void visitCell(uint32_t bits) override { consider(uintptr_t{bits} << referenceShift); }

  void visitWords(std::span<const uint64_t> words) override {
    if (detail_ == StackDetail::Frames) return;
    for (uint64_t word : words) {
      consider(word);
      visitCell(word);
      visitCell(word >> 32);
    }
  }

  void add(InspectedFrame frame, bool startsGroup) {
    if (startsGroup && !stack.frames.empty() && detail_ != StackDetail::Frames) stack.objects.emplace_back();
    frame.group = stack.objects.size() - 1;
    frame.lockId = lockId_;
    stack.frames.push_back(frame);
  }

  void consider(uintptr_t address) {
    if (detail_ == StackDetail::Frames) return;
    if (Object* object = heap::objectStartingAt(address)) stack.objects.back().push_back(object);
  }

  StackDetail detail_;
  uint32_t lockId_ = 0;
};

} // namespace

void prepareToInspectThreads() {
  threads::startDeferred();
  if (jdk::traits().hasVirtualThreads) continuationField.field();
}

bool isVirtual(const Object* javaThread) {
  return jdk::traits().hasVirtualThreads && javaThread->klass == virtualThreadClass.get();
}

Object* mountedOn(const Thread& thread) {
  for (const FiberStack* fiber = thread.fiber; fiber; fiber = fiber->other.fiber)
    if (fiber->pinned.virtualThread) return fiber->pinned.virtualThread;
  return nullptr;
}

ThreadRecord* runnerOf(Object* javaThread) {
  if (!isVirtual(javaThread)) return threads::recordOf(javaThread);
  ThreadRecord* carrier = nullptr;
  threads::forEach([&](Thread& thread) {
    if (mountedOn(thread) == javaThread) carrier = &static_cast<ThreadRecord&>(thread);
  });
  return carrier;
}

void forEachJavaThread(FunctionRef<void(Object*, ThreadRecord&)> visit) {
  threads::forEach([&](Thread& thread) {
    Object* javaThread = thread.javaThread.get();
    if (javaThread && threads::statusOf(javaThread) != ThreadStatus::Terminated)
      visit(javaThread, static_cast<ThreadRecord&>(thread));
  });
}

InspectedStack inspectStack(Object* javaThread, StackDetail detail) {
  Inspection inspection(detail);
  auto scan = [&](const StoppedStack& stack, uint32_t lockId) { inspection.scan(stack, lockId); };
  if (ThreadRecord* runner = runnerOf(javaThread))
    fibers::forEachStackOf(*runner, /*isOfCarrier=*/!isVirtual(javaThread), scan);
  else if (isVirtual(javaThread))
    fibers::withParkedStack(continuationField.get(javaThread), scan);
  return std::move(inspection.stack);
}

} // namespace jaot
