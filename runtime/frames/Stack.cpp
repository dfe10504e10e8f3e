#include "runtime/frames/Stack.h"

#include "runtime/frames/Frames.h"
#include "runtime/threads/FiberStack.h"

#include <cstring>

namespace jaot {
namespace {

bool walkCompiledFrames(const ExitFrame* exit, FunctionRef<bool(JavaFrame)> visit) {
  unsigned seen = 0;
  for (const FrameLink* link = &exit->link; isCompiledCode(link->returnAddress); link = link->callerLink) {
    auto [code, site] = findReturnSite(link->returnAddress);
    auto visitScope = [&](const InlineScope& scope) {
      return seen++ < exit->replacedFrames || visit({scope.method, scope.bci});
    };
    if (!code->walkScopes(site, visitScope)) return false;
  }
  return true;
}

bool walkRecord(FrameRecord* record, FunctionRef<bool(JavaFrame)> visit) {
  if (record->kind == FrameRecord::Kind::Exit) return walkCompiledFrames(static_cast<ExitFrame*>(record), visit);
  if (record->kind == FrameRecord::Kind::Native) return visit({static_cast<NativeFrame*>(record)->method, 0});
  if (record->kind != FrameRecord::Kind::Interpreted) return true;
  auto* frame = static_cast<InterpretedFrame*>(record);
  return frame->replacedFrames || visit({frame->method, frame->bci()});
}

void walkToThreadsStart(FrameRecord* top, const FiberStack* fiber, FunctionRef<bool(JavaFrame)> visit) {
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
  for (const FiberStack* fiber = thread.fiber; fiber; fiber = fiber->other.fiber)
    if (fiber->pinned.virtualThread) return walkToThreadsStart(fiber->other.topFrame, fiber->other.fiber, visit);
  walkStack(thread, visit);
}

Continuation unwind(ExitFrame* exit) {
  FrameLink* link = &exit->link;
  uintptr_t pc = link->returnAddress, stackPointer = reinterpret_cast<uintptr_t>(exit + 1);
  while (isCompiledCode(pc)) {
    auto [code, site] = findReturnSite(pc);
    if (site.landingOffset) {
      pc = code->start + site.landingOffset;
      break;
    }
    link = link->callerLink;
    exit->registers.restore(code->savedRegisters, link);
    stackPointer = processor::callerStackPointer(link, code->savedRegisters);
    pc = link->returnAddress;
  }
  exit->link.callerLink = link->callerLink;
  // The runtime's next frames would inherit the references of the abandoned ones, and keep them from being collected:
  // after an OutOfMemoryError, those that filled the heap.
  std::memset(static_cast<void*>(exit + 1), 0, stackPointer - reinterpret_cast<uintptr_t>(exit + 1));
  return {pc, stackPointer};
}

} // namespace jaot
