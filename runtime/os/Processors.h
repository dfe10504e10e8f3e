#pragma once

namespace jaot {

/// How many processors the process may use: as `vmOptions` say, else by its affinity and its cgroup's quota.
/// It is a constant while a snapshot is made.
unsigned processorCount();

} // namespace jaot
