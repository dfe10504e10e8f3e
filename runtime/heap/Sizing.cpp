#include "runtime/heap/Sizing.h"

#include "runtime/threads/Futex.h"
#include "runtime/threads/Thread.h"
#include "runtime/vm/Options.h"

#include <cstdio>
#include <sys/mman.h>
#include <unistd.h>

namespace jaot::heap {
namespace {

constexpr size_t kSmallestHeap = 2 * kMiB, kSmallestNursery = 4 * kMiB, kSmallestOldGrowth = 16 * kMiB;
/// The nursery grows past this only in proportion to the old generation or to the stacks, which each collection scans.
constexpr size_t kUsualLargestNursery = 32 * kMiB, kNurseryPerThread = 128 * kKiB;
/// The shares of the time, spent in young collections, at which the nursery grows and shrinks.
constexpr double kGrowingShare = 0.03, kShrinkingShare = 0.005;
/// What start-up allocates tends to live, whatever the nursery's size, so it grows only in step with the run's length.
constexpr size_t kFillsBeforeGrowing = 6;
/// How many collections promote at once after aging has proved useless.
constexpr unsigned kCollectionsWithoutAging = 7;

size_t wantedNursery = kSmallestNursery, nursery = kSmallestNursery, oldLimit = kSmallestOldGrowth;
size_t oldFootprint = 0, totalAllocated = 0;
int64_t lastEnd = 0, lastFullEnd = 0;
unsigned agingPause = 0;

/// The number in a control group's file; unlimited if it is missing or says "max".
size_t readLimit(const std::string& path) {
  size_t limit = SIZE_MAX;
  if (FILE* file = std::fopen(path.c_str(), "re")) {
    char text[32];
    if (std::fgets(text, sizeof text, file) && text[0] != 'm') limit = std::strtoull(text, nullptr, 10);
    std::fclose(file);
  }
  return limit;
}

/// The tightest memory limit of the process's control group and its ancestors.
size_t controlGroupLimit() {
  size_t limit = SIZE_MAX;
  FILE* groups = std::fopen("/proc/self/cgroup", "re");
  if (!groups) return limit;
  for (char text[4096]; std::fgets(text, sizeof text, groups);) {
    std::string_view line(text, std::strcspn(text, "\n"));
    bool isUnified = line.starts_with("0::");
    if (!isUnified && line.find(":memory:") == std::string_view::npos) continue;
    for (std::string_view group = line.substr(std::min(line.find('/'), line.size()));;
         group = group.substr(0, group.rfind('/'))) {
      limit = std::min(limit, readLimit(isUnified ? concat("/sys/fs/cgroup", group, "/memory.max")
                                                  : concat("/sys/fs/cgroup/memory", group, "/memory.limit_in_bytes")));
      if (group.empty()) break;
    }
  }
  std::fclose(groups);
  return limit;
}

size_t defaultMaxBytes() {
  // As on HotSpot, a small machine gives up to half of its memory.
  constexpr size_t kSmallMachineHeap = 126 * kMiB, kLargestDefault = 24 * kGiB;
  size_t memory = std::min(static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * kPageSize, controlGroupLimit());
  if (vmOptions.memoryBytes) memory = vmOptions.memoryBytes;
  if (vmOptions.maxHeapPercentage > 0)
    return static_cast<size_t>(static_cast<double>(memory) * vmOptions.maxHeapPercentage / 100);
  return std::clamp(memory / 4, std::min(memory / 2, kSmallMachineHeap), kLargestDefault);
}

void adaptNursery(const CollectionSummary& summary) {
  double share = static_cast<double>(summary.end - summary.start) / static_cast<double>(summary.end - lastEnd + 1);
  totalAllocated += nursery;
  if (share > kGrowingShare &&
      totalAllocated >= kFillsBeforeGrowing * std::min(wantedNursery, kUsualLargestNursery / 2))
    wantedNursery *= 2;
  if (share < kShrinkingShare) wantedNursery -= wantedNursery / 8;
  if (agingPause)
    --agingPause;
  else if (summary.agedBytes > nursery / 16 && summary.agedLiveBytes > summary.agedBytes / 4 * 3)
    agingPause = kCollectionsWithoutAging;
}

} // namespace

size_t maxBytes() {
  static const size_t bytes =
      std::clamp(alignUp(vmOptions.maxHeapBytes ? vmOptions.maxHeapBytes : defaultMaxBytes(), kSmallestHeap),
                 kSmallestHeap, size_t{kHeapEnd - kHeapBase});
  return bytes;
}

int64_t millisecondsSinceFullCollection() { return (sizing::nanoseconds() - lastFullEnd) / kNanosPerMilli; }

void sizing::initialize() {
  lastEnd = lastFullEnd = nanoseconds();
  if (vmOptions.maxHeapBytes || vmOptions.maxHeapPercentage > 0) nursery = std::min(nursery, maxBytes() / 4);
}

int64_t sizing::nanoseconds() { return nanosOn(CLOCK_MONOTONIC); }

bool sizing::hasRoomFor(size_t bytes) {
  // The first test spares a short program the search for its limit.
  return footprint() + bytes <= kSmallestHeap || footprint() + bytes <= maxBytes();
}

size_t sizing::copyLimit() { return maxBytes() + std::max(maxBytes() / 32, kMiB); }
size_t sizing::nurseryBytes() { return nursery; }
size_t sizing::survivorBytes() { return agingPause ? 0 : nursery / 2; }
size_t sizing::targetBytes() { return std::min(oldLimit + nursery, maxBytes()); }
bool sizing::wantsFullCollection() { return oldFootprint > std::min(oldLimit, maxBytes() - maxBytes() / 16); }

void sizing::adapt(const CollectionSummary& summary) {
  oldFootprint = summary.oldFootprint;
  if (summary.isFull)
    oldLimit = std::max(summary.oldBytes + summary.oldBytes / 4 * 3, oldFootprint) + kSmallestOldGrowth;
  else
    adaptNursery(summary);
  lastEnd = summary.end;
  if (summary.isFull) lastFullEnd = summary.end;
  size_t forThreads = 0;
  threads::forEach([&](Thread&) { forThreads += kNurseryPerThread; });
  wantedNursery =
      std::clamp(wantedNursery, kSmallestNursery, std::max({kUsualLargestNursery, summary.oldBytes / 2, forThreads}));
  // Half of the room is left for the survivors.
  size_t room = maxBytes() - std::min(maxBytes(), footprint());
  nursery = std::min(wantedNursery, std::max(room / 2, maxBytes() / 16));
}

void sizing::noteBusy() {
  static bool isBusy = false;
  if (!std::exchange(isBusy, true)) madvise(objectAt(kHeapBase), kHeapEnd - kHeapBase, MADV_HUGEPAGE);
}

} // namespace jaot::heap
