// The file /tmp/hsperfdata_<user>/<pid>, by which jps lists the process and jstat reads its counters.
#pragma once

#include "frontend/support/Support.h"

namespace jaot::counters {

/// A run that is shorter than this makes no file. An estimate: about as long as jps itself takes to start.
constexpr int64_t kDelayMilliseconds = 200;

/// Starts the thread that waits for what is left of that delay, makes the file and keeps it up to date, unless an
/// option forbids it. Where the file cannot be made, the process is just not listed. The caller need not be attached.
void startPublishing();

/// Maps the file of any process, to be read.
Checked<Bytes> mapFileOf(int32_t process);

} // namespace jaot::counters
