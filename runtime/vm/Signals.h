// The process's signals: those that Java code handles, thread dumps and crashes.
#pragma once

#include "frontend/support/Support.h"

namespace jaot::signals {

/// Installs the handlers of faults and broken pipes.
void catchFaults();
/// Installs the handler for thread dumps, and those that `recordHandler` saved.
void startDispatching();

/// Under -Xrs no signal comes from tools, so they are served from the start. The class library is up.
void standInForDispatcher();
/// For a thread whose mask is not the VM's choice. The system kills a process that faults with the signal blocked.
void unblockFaults();

// How jdk.internal.misc.Signal names handlers. Any other value is the address of a C function.
constexpr int64_t kRefused = -1, kDefault = 0, kIgnore = 1, kJava = 2;

/// Returns the handler that the signal had, or kRefused.
int64_t setHandler(int number, int64_t handler);
/// The same for a build, which installs nothing: the handler is saved for each restored VM.
int64_t recordHandler(int number, int64_t handler);

/// The number of the signal with this name, which has no "SIG" in front, or -1.
int numberOf(std::string_view name);

} // namespace jaot::signals
