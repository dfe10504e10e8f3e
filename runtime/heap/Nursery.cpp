#include "runtime/heap/Nursery.h"

#include "runtime/base/Options.h"
#include "runtime/heap/Limits.h"
#include "runtime/os/Futex.h"

namespace jaot::heap {
namespace {

// These are estimates that trade memory against time in pauses.

/// Small, so that a short run touches little memory.
constexpr size_t kSmallestNursery = 4 * kMiB;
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
/// After those, so many bytes are kept young to see whether it is still so. Under half as many say little.
constexpr size_t kAgingSample = kSmallestNursery / 8;
/// The shares of the pause goal that a young collection aims at, and that evacuation may add. The rest is for chance.
constexpr double kYoungShareOfGoal = 0.45, kEvacuationShareOfGoal = 0.25;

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
size_t goalNursery = kSmallestNursery, wantedNursery = kSmallestNursery, nurseryBytes = kSmallestNursery;
size_t totalAllocated = 0;
int64_t lastEnd = 0;
bool survivorsLiveOn = false;
/// The collections that come before that is judged again. The last of them keeps the sample.
unsigned agingPause = 0;

size_t largestNurseryFor(size_t oldBytes) { return std::max(kUsualLargestNursery, oldBytes / 2); }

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
  if (summary.allocatedBytes >= nurseryBytes / 2 || young > budget) {
    nanosPerNurseryByte.add(young, summary.allocatedBytes);
    nanosPerWork.add(tracing, work);
    promotedPerByte.add(static_cast<double>(summary.promotedBytes), summary.allocatedBytes);
  }
  size_t least = forSettling > summary.tracingNanos
                     ? 0
                     : std::min(kSmallestNursery, vmOptions.pauseGoalMillis * kLeastNurseryPerMilli);
  return std::max({nanosPerNurseryByte.unitsWithin(budget), least, kSmallestNurseryForGoal});
}

void adaptToYoung(const CollectionSummary& summary) {
  // If survivors live on, a still larger nursery would copy as much in longer pauses, and save only the rest of each.
  bool savesTracing = !survivorsLiveOn || nurseryBytes < kUsualLargestNursery;
  int64_t savable = summary.end - summary.start - (savesTracing ? 0 : summary.tracingNanos);
  double share = static_cast<double>(savable) / static_cast<double>(summary.end - lastEnd + 1);
  totalAllocated += summary.allocatedBytes;
  bool hasStartedUp = totalAllocated >= kFillsBeforeGrowing * std::min(wantedNursery, kUsualLargestNursery / 2);
  bool isMostlyStacks = summary.stackNanos > (summary.end - summary.start) / 2 && summary.stackNanos > kNanosPerMilli;
  if (share > kGrowingShare && (hasStartedUp || isMostlyStacks)) wantedNursery *= 2;
  if (share < kShrinkingShare) wantedNursery -= wantedNursery / 8;
  goalNursery = nurseryForGoal(summary);
  wantedNursery = std::min(wantedNursery, goalNursery);
  if (agingPause) {
    --agingPause;
  } else {
    survivorsLiveOn = summary.agedBytes > kAgingSample / 2 && summary.agedLiveBytes > summary.agedBytes / 4 * 3;
    if (survivorsLiveOn) agingPause = kCollectionsWithoutAging + 1;
  }
}

} // namespace

void nursery::initialize() {
  lastEnd = sizing::nanoseconds();
  if (limits::areGiven()) nurseryBytes = std::min(nurseryBytes, maxBytes() / 4);
}

size_t nursery::bytes() { return nurseryBytes; }
size_t nursery::survivorBytes() {
  return agingPause > 1 ? 0 : std::min(nurseryBytes / 2, survivorsLiveOn ? kAgingSample : SIZE_MAX);
}
double nursery::promotedShare() { return promotedPerByte.value(); }

size_t nursery::deniedBytes(size_t oldBytes) {
  return wantedNursery >= goalNursery ? excessOf(largestNurseryFor(oldBytes), nurseryBytes) : 0;
}

size_t nursery::evacuationWork() {
  return nanosPerWork.unitsWithin(static_cast<double>(sizing::pauseGoalNanos()) * kEvacuationShareOfGoal);
}

void nursery::adapt(const CollectionSummary& summary) {
  if (!summary.isFull) adaptToYoung(summary);
  lastEnd = summary.end;
  size_t forThreads = 0;
  threads::forEach([&](Thread&) { forThreads += kNurseryPerThread; });
  wantedNursery =
      std::clamp(wantedNursery, kSmallestNursery, std::max(largestNurseryFor(summary.oldBytes), forThreads));
  // Half of the room is left for the survivors.
  nurseryBytes = std::min({wantedNursery, goalNursery, std::max(sizing::youngRoom() / 2, maxBytes() / 16)});
}

} // namespace jaot::heap
