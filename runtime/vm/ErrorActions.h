// What the options ask for when the heap is full, or the process crashes.
#pragma once

#include "frontend/support/Support.h"

namespace jaot::errorActions {

/// Puts the process's number into the commands and the path, since a crashed process cannot allocate.
void prepare();

/// Before the VM throws OutOfMemoryError. It may end the process, and may be a safepoint.
void onOutOfMemory(std::string_view message);
/// In the signal's handler, after the report.
void onCrash();

} // namespace jaot::errorActions
