#pragma once

namespace jaot {

/// Names all compiled code in /tmp/perf-PID.map, where Linux's perf looks for it. Called by a VM thread.
void writePerfMap();

} // namespace jaot
