// A thread's frames as tools see them, with what can be known of their locals and locks. All of it needs
// `heap::inspect`, and its pointers to objects last only until that ends.
#pragma once

#include "runtime/frames/Stack.h"
#include "runtime/threads/ThreadRecord.h"

#include <vector>

namespace jaot {

struct CompiledCode;

struct InspectedFrame : JavaFrame {
  /// Null in a native method and in LLVM's code.
  Slot* locals = nullptr;
  /// Null unless it is compiled.
  CompiledCode* code = nullptr;
  /// What an interpreted frame of a synchronized method has locked.
  Object* lock = nullptr;
  uint32_t lockId = 0;
  /// Its index in `InspectedStack::objects`. Inlined frames share that of their caller.
  size_t group = 0;
};

struct InspectedStack {
  /// Newest first.
  std::vector<InspectedFrame> frames;
  /// The objects that each machine frame may refer to.
  std::vector<std::vector<Object*>> objects;
};

enum class StackDetail : uint8_t { Frames, FramesAndObjects };

/// Looks up what the functions here need, which may load classes. It comes before the world is stopped.
void prepareToInspectThreads();

bool isVirtual(const Object* javaThread);
/// The thread that runs a java.lang.Thread: its own, or the carrier of a mounted virtual one. Else null.
ThreadRecord* runnerOf(Object* javaThread);
/// The virtual thread on whose stack a thread runs, or null.
Object* mountedOn(const Thread& thread);
/// Visits the live platform threads.
void forEachJavaThread(FunctionRef<void(Object* javaThread, ThreadRecord&)> visit);

InspectedStack inspectStack(Object* javaThread, StackDetail detail);

} // namespace jaot
