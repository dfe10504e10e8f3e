// The formats are those of cgroups(7) and proc_pid_mountinfo(5).
#include "runtime/os/ControlGroup.h"

#include "runtime/base/Options.h"

#include <algorithm>
#include <charconv>
#include <climits>
#include <fcntl.h>
#include <unistd.h>

namespace jaot {
namespace {

/// Empty if the file cannot be read.
std::string readText(const std::string& path) {
  std::string text;
  int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return text;
  char buffer[4096];
  for (ssize_t size = 0; (size = read(file, buffer, sizeof buffer)) > 0;) text.append(buffer, size);
  close(file);
  return text;
}

/// Removes the text's first field, and returns it.
std::string_view takeField(std::string_view& text, std::string_view separator) {
  std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), field.size() + separator.size()));
  return field;
}

bool listHas(std::string_view list, std::string_view name) {
  while (!list.empty())
    if (takeField(list, ",") == name) return true;
  return false;
}

/// The number that the text starts with. "max", -1 and a missing file all stand for no limit.
size_t limitIn(std::string_view text) {
  size_t limit = SIZE_MAX;
  std::from_chars(text.begin(), text.end(), limit);
  return limit;
}

/// The root becomes empty, so that each component has one slash before it.
std::string pathOf(std::string_view text) { return std::string(text == "/" ? "" : text); }

/// A path in mountinfo has three octal digits for a space and the like.
std::string unescape(std::string_view text) {
  constexpr size_t kDigits = 3;
  std::string path = pathOf(takeField(text, "\\"));
  while (text.size() >= kDigits) {
    uint8_t code = 0;
    std::from_chars(text.begin(), text.begin() + kDigits, code, 8);
    text.remove_prefix(kDigits);
    path += concat(static_cast<char>(code), takeField(text, "\\"));
  }
  return path;
}

struct Group {
  std::string path;
  bool isVersion1 = false;
};

/// A controller belongs to the hierarchy of version 1 that names it, or else to that of version 2.
std::optional<Group> groupFor(std::string_view controller) {
  std::optional<Group> unified;
  [[clang::no_destroy]] static const std::string text = readText("/proc/self/cgroup");
  for (std::string_view lines = text; !lines.empty();) {
    std::string_view line = takeField(lines, "\n"), hierarchy = takeField(line, ":");
    if (listHas(takeField(line, ":"), controller)) return Group{pathOf(line), true};
    if (hierarchy == "0") unified = Group{pathOf(line)};
  }
  return unified;
}

/// Shows the group `root`, and those below it, at `point`.
struct Mount {
  std::string root, point;
};

std::vector<Mount> mountsOf(std::string_view controller, bool isVersion1) {
  constexpr int kFieldsBeforeRoot = 3;
  std::vector<Mount> mounts;
  [[clang::no_destroy]] static const std::string text = readText("/proc/self/mountinfo");
  for (std::string_view lines = text; !lines.empty();) {
    std::string_view line = takeField(lines, "\n"), place = takeField(line, " - ");
    if (takeField(line, " ") != (isVersion1 ? "cgroup" : "cgroup2")) continue;
    if (isVersion1 && !listHas(line.substr(line.rfind(' ') + 1), controller)) continue;
    for (int field = 0; field < kFieldsBeforeRoot; ++field) takeField(place, " ");
    std::string root = unescape(takeField(place, " "));
    mounts.push_back({root, unescape(takeField(place, " "))});
  }
  return mounts;
}

struct Hierarchy {
  /// Of the process's group and then of its ancestors, as far as they are mounted.
  std::vector<std::string> folders;
  bool isVersion1 = false;
};

Hierarchy hierarchyOf(std::string_view controller) {
  std::optional<Group> group = vmOptions.followsControlGroup ? groupFor(controller) : std::nullopt;
  if (!group) return {};
  std::vector<std::string> folders;
  std::vector<Mount> mounts = mountsOf(controller, group->isVersion1);
  for (const Mount& mount : mounts) {
    if (!(group->path + '/').starts_with(mount.root + '/')) continue;
    for (std::string below = group->path.substr(mount.root.size());; below.resize(below.rfind('/'))) {
      folders.push_back(mount.point + below);
      if (below.empty()) break;
    }
  }
  // No mount matches in a container that has only its own group's folder, while the path is as the host names it.
  if (folders.empty() && !mounts.empty()) folders.push_back(mounts.back().point);
  return {folders, group->isVersion1};
}

size_t processorsIn(const std::string& folder, bool isVersion1) {
  std::string text = readText(folder + (isVersion1 ? "/cpu.cfs_quota_us" : "/cpu.max"));
  std::string_view rest = text;
  size_t quota = limitIn(takeField(rest, " "));
  if (quota == SIZE_MAX) return SIZE_MAX;
  size_t period = isVersion1 ? limitIn(readText(folder + "/cpu.cfs_period_us")) : limitIn(rest);
  return quota && period && period != SIZE_MAX ? (quota - 1) / period + 1 : SIZE_MAX;
}

} // namespace

size_t controlGroup::memoryLimit() {
  auto [folders, isVersion1] = hierarchyOf("memory");
  size_t least = SIZE_MAX;
  for (const std::string& folder : folders)
    least = std::min(least, limitIn(readText(folder + (isVersion1 ? "/memory.limit_in_bytes" : "/memory.max"))));
  if (!isVersion1 || folders.empty()) return least;
  // memory.stat also covers the ancestors that are not mounted.
  std::string text = readText(folders.front() + "/memory.stat");
  std::string_view inherited = text;
  takeField(inherited, "hierarchical_memory_limit ");
  return std::min(least, limitIn(inherited));
}

unsigned controlGroup::processorQuota() {
  auto [folders, isVersion1] = hierarchyOf("cpu");
  size_t least = UINT_MAX;
  for (const std::string& folder : folders) least = std::min(least, processorsIn(folder, isVersion1));
  return least;
}

} // namespace jaot
