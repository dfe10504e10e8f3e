#include "runtime/os/Processors.h"

#include "runtime/base/Options.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/os/ControlGroup.h"

#include <algorithm>
#include <sched.h>
#include <unistd.h>

namespace jaot {
namespace {

constexpr unsigned kSnapshotProcessors = 2;

int32_t availableProcessors(Object* /*runtime*/) { return static_cast<int32_t>(processorCount()); }

constexpr Builtin kBuiltins[] = {builtin<availableProcessors>("availableProcessors")};
const BuiltinClass registration{"java/lang/Runtime", kBuiltins};

} // namespace

unsigned processorCount() {
  if (makingSnapshot) return kSnapshotProcessors;
  if (vmOptions.processorCount) return vmOptions.processorCount;
  static const unsigned quota = controlGroup::processorQuota();
  cpu_set_t allowed;
  long count =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
  return std::min(static_cast<unsigned>(count), quota);
}

} // namespace jaot
