#include "runtime/threads/Processors.h"

#include "runtime/natives/Builtin.h"
#include "runtime/vm/Options.h"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

namespace jaot {
namespace {

constexpr unsigned kSnapshotProcessors = 2, kUnlimited = UINT_MAX;

/// Empty if the file cannot be read.
std::string readSmallFile(const std::string& path) {
  int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  char text[kPageSize];
  ssize_t size = read(file, text, sizeof text);
  close(file);
  return {text, static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

/// From "quota period", in which no limit is "max" or -1.
unsigned processorsIn(const std::string& limit) {
  char* rest = nullptr;
  long quota = std::strtol(limit.c_str(), &rest, 10), period = std::strtol(rest, nullptr, 10);
  return quota > 0 && period > 0 ? (quota + period - 1) / period : kUnlimited;
}

/// The path that /proc/self/cgroup gives after `marker`, with no slash at its end.
std::optional<std::string> groupAfter(const std::string& groups, std::string_view marker) {
  size_t start = groups.find(marker);
  if (start == std::string::npos) return std::nullopt;
  start += marker.size();
  std::string path = groups.substr(start, groups.find('\n', start) - start);
  return path == "/" ? "" : path;
}

/// The tightest quota of the process's group and its ancestors. In a container the group's own folder is the root.
unsigned cgroupQuota() {
  std::string groups = "\n" + readSmallFile("/proc/self/cgroup");
  std::optional<std::string> version1 = groupAfter(groups, ":cpu,cpuacct:");
  if (!version1) version1 = groupAfter(groups, ":cpu:");
  std::string group = version1 ? *version1 : groupAfter(groups, "\n0::").value_or("");
  for (unsigned least = kUnlimited;; group.resize(group.rfind('/'))) {
    std::string folder = concat(version1 ? "/sys/fs/cgroup/cpu" : "/sys/fs/cgroup", group);
    std::string limit = version1
                            ? readSmallFile(folder + "/cpu.cfs_quota_us") + readSmallFile(folder + "/cpu.cfs_period_us")
                            : readSmallFile(folder + "/cpu.max");
    least = std::min(least, processorsIn(limit));
    if (!group.starts_with('/')) return least;
  }
}

int32_t availableProcessors(Object* /*runtime*/) { return static_cast<int32_t>(processorCount()); }

constexpr Builtin kBuiltins[] = {builtin<availableProcessors>("availableProcessors")};
const BuiltinClass registration{"java/lang/Runtime", kBuiltins};

} // namespace

unsigned processorCount() {
  if (makingSnapshot) return kSnapshotProcessors;
  if (vmOptions.processorCount) return vmOptions.processorCount;
  static const unsigned quota = cgroupQuota();
  cpu_set_t allowed;
  long count =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
  return std::min(static_cast<unsigned>(count), quota);
}

} // namespace jaot
