// What the options ask for when the heap is full, or the process crashes.
#pragma once

#include "frontend/support/Support.h"

namespace jaot::errorActions {

/// Until this is called there are no actions. It expands the commands and the path, since a crashed process cannot
/// allocate.
void enable();

/// Where a copy of a crash's report goes; empty for nowhere.
const std::string& crashReportPath();
/// In the signal's handler, after the report.
void onCrash();

} // namespace jaot::errorActions
