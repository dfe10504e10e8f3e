#include "runtime/os/Processors.h"

#include "runtime/base/Options.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/os/ControlGroup.h"

#include <algorithm>
#include <sched.h>
#include <unistd.h>

namespace jaot {
namespace {

/// Overrides the options and the system, unless it is 0.
unsigned fixedCount = 0;
// What the library derives from the count is saved, and must not depend on the machine that builds.
const SnapshotHook fixCount{SnapshotEvent::BuildStarts, [] { fixedCount = 2; }};

} // namespace

unsigned processorCount() {
  if (fixedCount) return fixedCount;
  if (vmOptions.processorCount) return vmOptions.processorCount;
  static const unsigned quota = controlGroup::processorQuota();
  cpu_set_t allowed;
  long count =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
  return std::min(static_cast<unsigned>(count), quota);
}

} // namespace jaot
