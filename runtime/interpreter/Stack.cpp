#include "runtime/interpreter/Stack.h"

#include "runtime/code/CompiledCode.h"
#include "runtime/interpreter/Frames.h"
#include "runtime/threads/Fibers.h"

#include <algorithm>

namespace jaot {
namespace {

bool walkCompiledFrames(const ExitFrame* exit, FunctionRef<bool(JavaFrame)> visit) {
  bool skips = exit->isReplaced;
  for (const FrameLink* link = &exit->link; isCompiledCode(link->returnAddress); link = link->callerLink) {
    auto [code, site] = findReturnSite(link->returnAddress);
    for (unsigned index = site->scope; index != InlineScope::kOutermost; index = code->scopes[index].caller)
      if (!std::exchange(skips, false) && !visit({code->scopes[index].method, code->scopes[index].bci})) return false;
  }
  return true;
}

bool walkRecord(FrameRecord* record, FunctionRef<bool(JavaFrame)> visit) {
  if (record->kind == FrameRecord::Kind::Exit) return walkCompiledFrames(static_cast<ExitFrame*>(record), visit);
  if (record->kind == FrameRecord::Kind::Native) return visit({static_cast<NativeFrame*>(record)->method, 0});
  auto* frame = static_cast<InterpretedFrame*>(record);
  return frame->isReplaced || visit({frame->method, frame->bci()});
}

void walkToThreadsStart(FrameRecord* top, const Fiber* fiber, FunctionRef<bool(JavaFrame)> visit) {
  for (; walkFrames(top, visit) && fiber && !fiber->pinned.virtualThread; fiber = fiber->other.fiber)
    top = fiber->other.topFrame;
}

} // namespace

bool walkFrames(FrameRecord* top, FunctionRef<bool(JavaFrame)> visit) {
  for (FrameRecord* record = top; record; record = record->caller)
    if (!walkRecord(record, visit)) return false;
  return true;
}

void walkStack(Thread& thread, FunctionRef<bool(JavaFrame)> visit) {
  walkToThreadsStart(thread.topFrame, thread.fiber, visit);
}

void walkPlatformStack(Thread& thread, FunctionRef<bool(JavaFrame)> visit) {
  for (const Fiber* fiber = thread.fiber; fiber; fiber = fiber->other.fiber)
    if (fiber->pinned.virtualThread) return walkToThreadsStart(fiber->other.topFrame, fiber->other.fiber, visit);
  walkStack(thread, visit);
}

void forEachInterpreterSlot(Thread& thread, FunctionRef<void(Slot)> visit) {
  for (FrameRecord* record = thread.topFrame; record; record = record->caller) {
    if (record->kind != FrameRecord::Kind::Interpreted) continue;
    auto* frame = static_cast<InterpretedFrame*>(record);
    visit(Slot{frame->lock.bits});
    for (Slot local : std::span(frame->locals, frame->method->code.maxLocals)) visit(local);
    for (Slot* operand = frame->sp; operand > frame->stackBottom(); --operand) visit(*operand);
  }
}

Continuation unwind(ExitFrame* exit) {
  FrameLink* link = &exit->link;
  uintptr_t pc = link->returnAddress;
  while (isCompiledCode(pc)) {
    auto [code, site] = findReturnSite(pc);
    if (site->landingOffset) {
      pc = code->start + site->landingOffset;
      break;
    }
    link = link->callerLink;
    const auto* saved = reinterpret_cast<const uint64_t*>(link);
    for (unsigned i = 0; i < kCalleeSavedRegisters; ++i)
      if (code->savedRegisters >> i & 1) exit->registers[kCalleeSavedRegisters - 1 - i] = *--saved;
    pc = link->returnAddress;
  }
  exit->link.callerLink = link->callerLink;
  // Later frames would inherit the dead ones' references, and the program could not recover.
  if (isOutOfMemory(Thread::current().pendingException.get())) {
    std::fill(reinterpret_cast<uint64_t*>(exit + 1), reinterpret_cast<uint64_t*>(link + 1), 0);
    std::fill(static_cast<uint64_t*>(__builtin_frame_address(0)) + 2, reinterpret_cast<uint64_t*>(exit), 0);
    heap::wipeDeadStack();
  }
  return {pc, reinterpret_cast<uintptr_t>(link + 1)};
}

} // namespace jaot
