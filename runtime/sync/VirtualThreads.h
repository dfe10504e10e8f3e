// The VM's part in letting a virtual thread leave its carrier while it waits for a monitor. The VM sets the thread's
// state and yields; the library does the rest, and has a thread that schedules those that the VM hands back.
#pragma once

#include "runtime/sync/Fibers.h"

namespace jaot::virtualThreads {

/// The current fiber, if it is a virtual thread's that can be unmounted here; else null. May be a safepoint.
Fiber* unmountable();

// These return, perhaps early and on another carrier, once the thread is unblocked.
void block(Object* virtualThread);
/// Also ends on an interrupt, or after so many milliseconds unless they are 0.
void wait(Object* virtualThread, int64_t milliseconds);

/// Changes a waiting thread into a blocked one, which `unblock` resumes.
void notify(Object* virtualThread);
void forgetNotification(Object* virtualThread);
/// Never a safepoint.
void unblock(Object* virtualThread);

/// Waits for threads to unblock, and gives them linked through their `next`.
Object* takeUnblocked();

} // namespace jaot::virtualThreads
