#include "runtime/heap/Sizing.h"

#include "runtime/heap/Limits.h"
#include "runtime/os/Futex.h"
#include "runtime/threads/Thread.h"

namespace jaot::heap {
namespace {

// These are estimates that trade memory against time in pauses. None comes from a recorded measurement.

/// Small, so that a short run touches little memory.
constexpr size_t kSmallestNursery = 4 * kMiB, kSmallestOldGrowth = 16 * kMiB;
/// The nursery grows past this only in proportion to the old generation or to the stacks, which each collection scans.
constexpr size_t kUsualLargestNursery = 32 * kMiB, kNurseryPerThread = 128 * kKiB;
/// The shares of the time, spent in young collections, at which the nursery grows and shrinks.
constexpr double kGrowingShare = 0.03, kShrinkingShare = 0.005;
/// What start-up allocates tends to survive whatever the nursery's size, and would make it grow for nothing. So it may
/// double only once this many times its size has been allocated.
constexpr size_t kFillsBeforeGrowing = 6;
/// When three quarters of the survivors survive again, so many collections promote straight to the old space.
constexpr unsigned kCollectionsWithoutAging = 7;

size_t wantedNursery = kSmallestNursery, nursery = kSmallestNursery, oldLimit = kSmallestOldGrowth;
size_t oldFootprint = 0, totalAllocated = 0;
int64_t lastEnd = 0, lastFullEnd = 0;
unsigned agingPause = 0;

/// A heap that -Xms has sized is used, a third of it by young objects, before it is collected in full.
size_t leastOldLimit() { return limits::initialBytes() / 3 * 2; }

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

int64_t millisecondsSinceFullCollection() { return (sizing::nanoseconds() - lastFullEnd) / kNanosPerMilli; }

void sizing::initialize() {
  lastEnd = lastFullEnd = nanoseconds();
  if (limits::areGiven()) nursery = std::min(nursery, maxBytes() / 4);
  oldLimit = std::max(oldLimit, leastOldLimit());
}

int64_t sizing::nanoseconds() { return nanosOn(CLOCK_MONOTONIC); }

bool sizing::hasRoomFor(size_t bytes) {
  // The first test spares a short program the search for its limit.
  return footprint() + bytes <= limits::kSmallestHeap || footprint() + bytes <= maxBytes();
}

size_t sizing::nurseryBytes() { return nursery; }
size_t sizing::survivorBytes() { return agingPause ? 0 : nursery / 2; }
size_t sizing::targetBytes() { return std::min(oldLimit + nursery, maxBytes()); }
bool sizing::wantsFullCollection() { return oldFootprint > std::min(oldLimit, maxBytes() - maxBytes() / 16); }

void sizing::adapt(const CollectionSummary& summary) {
  oldFootprint = summary.oldFootprint;
  if (summary.isFull)
    oldLimit = std::max(std::max(summary.oldBytes + summary.oldBytes / 4 * 3, oldFootprint) + kSmallestOldGrowth,
                        leastOldLimit());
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

} // namespace jaot::heap
