#include "runtime/heap/Sizing.h"

#include "runtime/base/Options.h"
#include "runtime/heap/Limits.h"
#include "runtime/heap/Regions.h"
#include "runtime/os/Futex.h"
#include "runtime/threads/Thread.h"

namespace jaot::heap {
namespace {

// These are estimates that trade memory against time in pauses. None comes from a recorded measurement.

/// Small, so that a short run touches little memory.
constexpr size_t kSmallestNursery = 4 * kMiB, kSmallestOldGrowth = 16 * kMiB;
/// It is smaller only for a pause goal below the usual one, or while stacks are being settled, each of which costs far
/// more than the bytes that it allocated.
constexpr size_t kLeastNurseryPerMilli = kSmallestNursery / 20, kSmallestNurseryForGoal = kMiB / 2;
/// The nursery grows past this only in proportion to the old generation or to the stacks, which each collection scans.
constexpr size_t kUsualLargestNursery = 32 * kMiB, kNurseryPerThread = 128 * kKiB;
/// The shares of the time, spent in young collections, at which the nursery grows and shrinks.
constexpr double kGrowingShare = 0.03, kShrinkingShare = 0.005;
/// What start-up allocates tends to survive whatever the nursery's size, and would make it grow for nothing. So it may
/// double only once this many times its size has been allocated, or if the time goes into stacks.
constexpr size_t kFillsBeforeGrowing = 6;
/// When three quarters of the survivors survive again, so many collections promote straight to the old space.
constexpr unsigned kCollectionsWithoutAging = 7;
/// The shares of the pause goal that a young collection aims at, and that evacuation may add. The rest is for chance.
constexpr double kYoungShareOfGoal = 1.0 / 3, kEvacuationShareOfGoal = 0.25;
/// What a full collection is taken to need for each live byte before one has been timed, and at least.
constexpr double kFirstFullNanosPerByte = 1, kLeastFullNanosPerByte = 0.25;
/// With half of the slow zone left, a promoted byte takes this long. That is several times what marking a byte takes,
/// as the zone is a small part of what must be marked.
constexpr double kPacingNanosPerByte = 8;

/// Where more than this share of the old space survives, it is growing.
constexpr double kGrowingSurvival = 0.75;

double shareOf(size_t part, size_t whole) { return static_cast<double>(part) / static_cast<double>(whole + 1); }

/// A cost that is believed at once when it rises, and gradually when it falls.
class Cost {
public:
  double value() const { return value_; }
  void add(double amount, size_t units) {
    double sample = amount / static_cast<double>(units + 1);
    value_ = std::max(sample, value_ + (sample - value_) / 4);
  }
  size_t unitsWithin(double amount) const {
    return static_cast<size_t>(std::min(amount / value_, static_cast<double>(kHeapEnd)));
  }

private:
  double value_ = 1e-9;
};

Cost nanosPerNurseryByte, nanosPerWork, promotedPerByte;
double fullNanosPerByte = kFirstFullNanosPerByte;
size_t goalNursery = kSmallestNursery, wantedNursery = kSmallestNursery, nursery = kSmallestNursery,
       oldLimit = kSmallestOldGrowth;
/// How much of the old space is to be occupied when a cycle starts and when it ends, and what was last found alive
/// there.
size_t markingLimit = 0, cycleLimit = 0, liveBytes = 0;
/// The share of the old space that was alive when it was last collected.
double oldSurvival = 1;
size_t footprintAfterSweep = 0, totalAllocated = 0;
int64_t lastEnd = 0, lastFullEnd = 0;
unsigned agingPause = 0;

/// A heap that -Xms has sized is used, a third of it by young objects, before it is collected in full.
size_t leastOldLimit() { return limits::initialBytes() / 3 * 2; }

size_t occupiedOldBytes() { return excessOf(oldFootprint(), freeLineBytes()); }
/// Past this footprint of the old space, marking has lost.
size_t lastResortBytes() { return maxBytes() - maxBytes() / 32; }
/// With less room than this the program is slowed, so marking is timed to end before.
size_t slowZoneBytes() { return maxBytes() / 8; }

size_t largestNurseryFor(size_t oldBytes) { return std::max(kUsualLargestNursery, oldBytes / 2); }

/// `occupied` includes what is wasted, and `growth` is what is expected to be promoted during a cycle of marking.
void setOldLimits(size_t live, size_t occupied, size_t growth) {
  liveBytes = live;
  footprintAfterSweep = oldFootprint();
  oldLimit = std::max(std::max(live + live / 4 * 3, occupied) + kSmallestOldGrowth, leastOldLimit());
  // A nursery that the goal keeps small promotes more, so the old space gets the memory that it would have had.
  size_t denied = wantedNursery >= goalNursery ? excessOf(largestNurseryFor(oldLimit), nursery) : 0;
  cycleLimit = std::min(oldLimit + denied + denied / 2, lastResortBytes() - slowZoneBytes());
  // Cycles that follow each other at once would free little, so a quarter of the room is used first.
  markingLimit = std::max(excessOf(cycleLimit, growth + growth / 4), occupied + excessOf(cycleLimit, occupied) / 4);
  lastFullEnd = sizing::nanoseconds();
}

/// The largest nursery whose collection is expected to meet the goal.
size_t nurseryForGoal(const CollectionSummary& summary) {
  // A smaller nursery would leave as many roots to scan, and as many stacks that keep running. It would leave fewer of
  // those that settle, each of which is scanned twice before that.
  int64_t forSettling = summary.settlingNanos + std::min(summary.stackNanos, 2 * summary.settlingNanos);
  auto roots = static_cast<double>(summary.rootNanos + summary.stackNanos + summary.settlingNanos - forSettling);
  auto tracing = static_cast<double>(summary.tracingNanos);
  double aim = static_cast<double>(sizing::pauseGoalNanos()) * kYoungShareOfGoal;
  // Where the roots alone take that long, more pauses would only multiply their cost.
  double budget = std::max(aim - roots, roots);
  size_t work = sizing::workOf(summary.cards, summary.copiedBytes);
  double young = tracing * shareOf(excessOf(work, summary.evacuationWork), work);
  young += static_cast<double>(forSettling);
  // A pause that came early has the same survivors from the last one, and so overstates the cost of each byte.
  if (summary.allocatedBytes >= nursery / 2 || young > budget) {
    nanosPerNurseryByte.add(young, summary.allocatedBytes);
    nanosPerWork.add(tracing, work);
    promotedPerByte.add(static_cast<double>(summary.promotedBytes), summary.allocatedBytes);
  }
  size_t least = forSettling > summary.tracingNanos
                     ? 0
                     : std::min(kSmallestNursery, vmOptions.pauseGoalMillis * kLeastNurseryPerMilli);
  return std::max({nanosPerNurseryByte.unitsWithin(budget), least, kSmallestNurseryForGoal});
}

void adaptNursery(const CollectionSummary& summary) {
  double share = static_cast<double>(summary.end - summary.start) / static_cast<double>(summary.end - lastEnd + 1);
  totalAllocated += summary.allocatedBytes;
  bool hasStartedUp = totalAllocated >= kFillsBeforeGrowing * std::min(wantedNursery, kUsualLargestNursery / 2);
  bool isMostlyStacks = summary.stackNanos > (summary.end - summary.start) / 2 && summary.stackNanos > kNanosPerMilli;
  if (share > kGrowingShare && (hasStartedUp || isMostlyStacks)) wantedNursery *= 2;
  if (share < kShrinkingShare) wantedNursery -= wantedNursery / 8;
  goalNursery = nurseryForGoal(summary);
  wantedNursery = std::min(wantedNursery, goalNursery);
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
  cycleLimit = markingLimit = oldLimit = std::max(oldLimit, leastOldLimit());
  if (limits::areGiven()) markingLimit = std::min(markingLimit, maxBytes() / 2);
}

int64_t sizing::nanoseconds() { return nanosOn(CLOCK_MONOTONIC); }

bool sizing::hasRoomFor(size_t bytes) {
  // The first test spares a short program the search for its limit.
  return footprint() + bytes <= limits::kSmallestHeap || footprint() + bytes <= maxBytes();
}

size_t sizing::nurseryBytes() { return nursery; }
size_t sizing::survivorBytes() { return agingPause ? 0 : nursery / 2; }
size_t sizing::targetBytes() {
  // A cycle tends to end somewhat late.
  size_t old = prefersMarking() ? std::max(oldLimit, cycleLimit + cycleLimit / 4) : oldLimit;
  return std::min(old + nursery, maxBytes());
}

int64_t sizing::pauseGoalNanos() { return vmOptions.pauseGoalMillis * kNanosPerMilli; }
size_t sizing::youngRoom() { return excessOf(maxBytes() + roomyLineBytes(), footprint()); }
size_t sizing::oldRoom() { return excessOf(lastResortBytes(), occupiedOldBytes()); }

bool sizing::prefersMarking() {
  auto expectedLive = static_cast<double>(std::max(liveBytes, oldBytes() / 2));
  return expectedLive * fullNanosPerByte > static_cast<double>(pauseGoalNanos()) * 3 / 4;
}

bool sizing::wantsMarking() {
  // Objects longer than a line make the footprint grow however many lines are free.
  return occupiedOldBytes() > markingLimit ||
         oldFootprint() > std::max(markingLimit, footprintAfterSweep + excessOf(maxBytes(), footprintAfterSweep) / 4);
}

bool sizing::wantsFullCollection(bool canMark) {
  size_t taken = excessOf(oldFootprint(), roomyLineBytes());
  return canMark ? taken > lastResortBytes() : oldFootprint() > oldLimit || taken > maxBytes() - maxBytes() / 16;
}

size_t sizing::evacuationWork() {
  return nanosPerWork.unitsWithin(static_cast<double>(pauseGoalNanos()) * kEvacuationShareOfGoal);
}

double sizing::pacingNanosPerByte() {
  size_t room = std::max(oldRoom(), slowZoneBytes() / 64);
  double urgency = shareOf(excessOf(slowZoneBytes(), room), room);
  // It is also slowed past the expected end, to save memory; but later if the heap has merely been growing.
  size_t expected = oldSurvival < kGrowingSurvival ? cycleLimit : cycleLimit + cycleLimit / 4;
  urgency += shareOf(excessOf(occupiedOldBytes(), expected), expected / 2);
  return kPacingNanosPerByte * urgency * std::min(promotedPerByte.value(), 1.0);
}

void sizing::adaptToSweep(size_t bytesAtStart, size_t promotedBytes, size_t gain) {
  // What was promoted meanwhile is marked whether or not it still lives. It is taken to die like the rest.
  size_t traced = excessOf(oldBytes(), promotedBytes);
  oldSurvival = std::min(shareOf(traced, bytesAtStart), 1.0);
  size_t live = traced + static_cast<size_t>(static_cast<double>(promotedBytes) * oldSurvival * oldSurvival);
  size_t occupied = std::min(occupiedOldBytes(), oldFootprint() - gain);
  setOldLimits(live, excessOf(occupied, excessOf(oldBytes(), live)), promotedBytes);
}

void sizing::adapt(const CollectionSummary& summary) {
  if (summary.isFull)
    setOldLimits(summary.oldBytes, summary.oldFootprint, summary.oldBytes / 8);
  else
    adaptNursery(summary);
  if (summary.isFull && summary.tracingNanos && summary.oldBytes >= kSmallestNursery)
    fullNanosPerByte = std::max(static_cast<double>(summary.tracingNanos) / static_cast<double>(summary.oldBytes),
                                kLeastFullNanosPerByte);
  lastEnd = summary.end;
  size_t forThreads = 0;
  threads::forEach([&](Thread&) { forThreads += kNurseryPerThread; });
  wantedNursery =
      std::clamp(wantedNursery, kSmallestNursery, std::max(largestNurseryFor(summary.oldBytes), forThreads));
  // Half of the room is left for the survivors.
  nursery = std::min({wantedNursery, goalNursery, std::max(youngRoom() / 2, maxBytes() / 16)});
}

} // namespace jaot::heap
