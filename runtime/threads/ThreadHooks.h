// How the layers above learn what a thread does. Each hook runs on the thread that it concerns, which is running.
#pragma once

#include "runtime/base/Hook.h"
#include "runtime/threads/Thread.h"

namespace jaot {

enum class ThreadEvent : uint8_t {
  /// It has joined the VM, and has no Java frames yet.
  Attached,
  /// Follows Attached in the main thread and in those that native code started, whose signal masks the VM did not set.
  Adopted,
  /// It has reached a poll since `Thread::requestPollHooks`. The hook must not reach a safepoint.
  Polled,
  /// The present owner of its `lockId`, a java.lang.Thread or a fiber, is ending, and must leave no monitor locked.
  LockOwnerEnding,
  /// It is about to leave the VM.
  Detaching,
};

using ThreadHook = Hook<ThreadEvent, Thread&>;

} // namespace jaot
