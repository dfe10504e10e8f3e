// A thread's Java frames, of whatever kind.
#pragma once

#include "runtime/model/Class.h"
#include "runtime/threads/Thread.h"

namespace jaot {

struct JavaFrame {
  Method* method;
  /// 0 in a native method.
  unsigned bci;
};

/// Visits frames from the newest, inlined, hidden and native ones too, until `visit` returns false.
/// The thread is the current one, or is stopped. If it carries a virtual thread, the frames are that one's.
void walkStack(Thread& thread, FunctionRef<bool(JavaFrame)> visit);
/// The same for the platform thread's own frames.
void walkPlatformStack(Thread& thread, FunctionRef<bool(JavaFrame)> visit);
/// The same for one stack. False if `visit` ended the walk.
bool walkFrames(FrameRecord* top, FunctionRef<bool(JavaFrame)> visit);

} // namespace jaot
