#include "runtime/heap/Sizing.h"

#include "runtime/base/Options.h"
#include "runtime/heap/Limits.h"
#include "runtime/heap/Nursery.h"
#include "runtime/heap/Regions.h"
#include "runtime/os/Futex.h"

namespace jaot::heap {
namespace {

// These are estimates that trade memory against time in pauses. None comes from a recorded measurement.

/// Small, so that a short run touches little memory.
constexpr size_t kSmallestOldGrowth = 16 * kMiB;
/// What a full collection is taken to need for each live byte before one has been timed, and at least.
constexpr double kFirstFullNanosPerByte = 1, kLeastFullNanosPerByte = 0.25;
/// The time of a smaller one is mostly that of its roots.
constexpr size_t kLeastBytesTimed = 4 * kMiB;
/// With half of the slow zone left, a promoted byte takes this long. That is several times what marking a byte takes,
/// as the zone is a small part of what must be marked.
constexpr double kPacingNanosPerByte = 8;

/// Where more than this share of the old space survives, it is growing.
constexpr double kGrowingSurvival = 0.75;

double fullNanosPerByte = kFirstFullNanosPerByte;
size_t oldLimit = kSmallestOldGrowth;
/// How much of the old space is to be occupied when a cycle starts and when it ends, and what was last found alive
/// there.
size_t markingLimit = 0, cycleLimit = 0, liveBytes = 0;
/// The share of the old space that was alive when it was last collected.
double oldSurvival = 1;
size_t footprintAfterSweep = 0;
int64_t lastFullEnd = 0;

/// A heap that -Xms has sized is used, a third of it by young objects, before it is collected in full.
size_t leastOldLimit() { return limits::initialBytes() / 3 * 2; }

size_t occupiedOldBytes() { return excessOf(oldFootprint(), freeLineBytes()); }
/// Past this footprint of the old space, marking has lost.
size_t lastResortBytes() { return maxBytes() - maxBytes() / 32; }
/// With less room than this the program is slowed, so marking is timed to end before.
size_t slowZoneBytes() { return maxBytes() / 8; }

/// `occupied` includes what is wasted, and `growth` is what is expected to be promoted during a cycle of marking.
void setOldLimits(size_t live, size_t occupied, size_t growth) {
  liveBytes = live;
  footprintAfterSweep = oldFootprint();
  oldLimit = std::max(std::max(live + live / 4 * 3, occupied) + kSmallestOldGrowth, leastOldLimit());
  // A nursery that the goal keeps small promotes more, so the old space gets the memory that it would have had.
  size_t denied = nursery::deniedBytes(oldLimit);
  cycleLimit = std::min(oldLimit + denied + denied / 2, lastResortBytes() - slowZoneBytes());
  // Cycles that follow each other at once would free little, so a quarter of the room is used first.
  markingLimit = std::max(excessOf(cycleLimit, growth + growth / 4), occupied + excessOf(cycleLimit, occupied) / 4);
  lastFullEnd = sizing::nanoseconds();
}

} // namespace

int64_t millisecondsSinceFullCollection() { return (sizing::nanoseconds() - lastFullEnd) / kNanosPerMilli; }

void sizing::initialize() {
  lastFullEnd = nanoseconds();
  nursery::initialize();
  cycleLimit = markingLimit = oldLimit = std::max(oldLimit, leastOldLimit());
  if (limits::areGiven()) markingLimit = std::min(markingLimit, maxBytes() / 2);
}

int64_t sizing::nanoseconds() { return nanosOn(CLOCK_MONOTONIC); }

bool sizing::hasRoomFor(size_t bytes) {
  // The first test spares a short program the search for its limit.
  return footprint() + bytes <= limits::kSmallestHeap || footprint() + bytes <= maxBytes();
}

size_t sizing::targetBytes() {
  // A cycle tends to end somewhat late.
  size_t old = prefersMarking() ? std::max(oldLimit, cycleLimit + cycleLimit / 4) : oldLimit;
  return std::min(old + nursery::bytes(), maxBytes());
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

double sizing::pacingNanosPerByte() {
  size_t room = std::max(oldRoom(), slowZoneBytes() / 64);
  double urgency = shareOf(excessOf(slowZoneBytes(), room), room);
  // It is also slowed past the expected end, to save memory; but later if the heap has merely been growing.
  size_t expected = oldSurvival < kGrowingSurvival ? cycleLimit : cycleLimit + cycleLimit / 4;
  urgency += shareOf(excessOf(occupiedOldBytes(), expected), expected / 2);
  return kPacingNanosPerByte * urgency * std::min(nursery::promotedShare(), 1.0);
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
  if (summary.isFull) setOldLimits(summary.oldBytes, summary.oldFootprint, summary.oldBytes / 8);
  if (summary.isFull && summary.tracingNanos && summary.oldBytes >= kLeastBytesTimed)
    fullNanosPerByte = std::max(static_cast<double>(summary.tracingNanos) / static_cast<double>(summary.oldBytes),
                                kLeastFullNanosPerByte);
  nursery::adapt(summary);
}

} // namespace jaot::heap
