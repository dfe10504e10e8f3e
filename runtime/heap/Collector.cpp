#include "runtime/heap/Collector.h"

#include "runtime/base/Options.h"
#include "runtime/heap/CollectorHooks.h"
#include "runtime/heap/Cycle.h"
#include "runtime/heap/Image.h"
#include "runtime/heap/Limits.h"
#include "runtime/heap/Nursery.h"
#include "runtime/heap/Recycling.h"
#include "runtime/heap/Roots.h"
#include "runtime/heap/Tracer.h"

#include <set>

namespace jaot::heap {
namespace {

CollectionSummary last;
constinit std::unique_ptr<OwnerTracer> (*makeOwnerTracer)(bool) = nullptr;

/// Chooses the old blocks to empty, the sparsest first. Their occupancy is as the last full collection found it, plus
/// what has been promoted since.
void chooseSparseBlocks(Collection kind) {
  size_t fullest = kind == Collection::Evacuating ? kBlockSize : kBlockSize / 2;
  std::vector<std::pair<size_t, uintptr_t>> candidates;
  std::set<uintptr_t> fixed;
  roots::forEachNamedByCode([&](Object* object) { fixed.insert(blockStart(addressOf(object))); });
  blocks::forEach([&](uintptr_t block, Space space) {
    if (space == Space::Old && blockAt(block).liveBytes <= fullest && !blockAt(block).holds && !fixed.contains(block))
      candidates.emplace_back(blockAt(block).liveBytes, block);
  });
  std::ranges::sort(candidates);
  size_t room = excessOf(limits::copyLimit(), footprint());
  for (auto [liveBytes, block] : candidates) {
    if (liveBytes > room) break;
    room -= liveBytes;
    withdrawFreeLines(block);
    spaceAt(block) = Space::Sparse;
  }
}

/// Clears the marks and counts of a block that is being collected, which tracing then rebuilds.
void condemn(uintptr_t start, CollectionSummary& summary) {
  Block& block = blockAt(start);
  Space& space = spaceAt(start);
  if (space == Space::Survivor) {
    space = Space::Aged;
    summary.agedBytes += block.liveBytes;
  }
  if (hasOldLines(space) || space == Space::Sparse) blocks::oldBytes -= block.liveBytes;
  if (space == Space::Old) cleanCards(start, start + kBlockSize);
  blocks::clearStarts(start);
  if (space == Space::Recycled) return;
  block.usedLines = 0;
  block.liveBytes = 0;
}

/// For a collection of everything, in which the new objects of Recycled blocks are as good as old.
void stopRecycling() {
  for (uintptr_t block : recycling::finish()) {
    spaceAt(block) = Space::Old;
    blockAt(block).edenLines = 0;
    blockAt(block).hasStarts = true;
  }
}

void condemnAll(CollectionSummary& summary) {
  blocks::young().clear();
  blocks::forEach([&](uintptr_t block, Space) { condemn(block, summary); });
}

/// Frees an empty block. One that objects stayed in joins the generation that they would have moved to.
void sweepBlock(uintptr_t start, CollectionSummary& summary) {
  Block& block = blockAt(start);
  Space& space = spaceAt(start);
  if (!block.usedLines) {
    if (space == Space::Old) withdrawFreeLines(start);
    return blocks::release(start);
  }
  block.hasStarts = true;
  block.edenLines = 0;
  if (space == Space::Survivor || (space == Space::Eden && !summary.isFull)) {
    space = Space::Survivor;
    blocks::young().push_back(start);
    summary.youngBytes += block.liveBytes;
    return;
  }
  space = Space::Old;
  offerFreeLines(start);
  blocks::oldBytes += block.liveBytes;
}

/// Once the blocks and the large objects are swept.
void countSurvivors(CollectionSummary& summary) {
  summary.youngBytes += large::usedBytes() - large::oldBytes();
  summary.oldBytes = oldBytes();
  summary.oldFootprint = oldFootprint();
  roots::reclassify();
}

/// The caller has already swept the large objects.
void sweepAll(CollectionSummary& summary) {
  blocks::oldBytes = 0;
  blocks::forEach([&](uintptr_t block, Space) { sweepBlock(block, summary); });
  countSurvivors(summary);
}

/// Keeps the free memory that will be needed before the old space is next collected, and gives back the rest.
void trim(const CollectionSummary& summary) {
  // An estimate of what the system takes back in a millisecond or two.
  constexpr size_t kMostInShortPause = 16 * kMiB;
  size_t most = summary.isFull || !cycle::looksAfterOldSpace() ? SIZE_MAX : kMostInShortPause;
  size_t spare = std::max(excessOf(sizing::targetBytes(), footprint()), nursery::bytes());
  blocks::trim(spare + nursery::bytes() / 2, most);
  large::trim(spare, most);
}

void conclude(CollectionSummary& summary, CollectionRecord record) {
  summary.end = sizing::nanoseconds();
  summary.allocatedBytes = allocatedBytes.exchange(0);
  sizing::adapt(summary);
  trim(summary);
  summary.end = sizing::nanoseconds();
  last = summary;
  endRecord(record);
  CollectorHook::runAll(CollectorEvent::Counted);
  if (vmOptions.verifyHeap) verifyHeap("after a collection");
}

/// Stacks are read first, while the bitmap still says where objects start.
std::vector<Object*> findPinned(bool isFull, const OwnerTracer* owners = nullptr) {
  std::vector<Object*> pinned;
  roots::forEachPinned(isFull, [&](Object* object) { pinned.push_back(object); }, owners);
  return pinned;
}

void collectFully(Collection kind, CollectionSummary& summary) {
  cycle::abandon();
  std::unique_ptr<OwnerTracer> owners = OwnerTracer::make(/*isConcurrent=*/false);
  std::vector<Object*> pinned = findPinned(/*isFull=*/true, owners.get());
  stopRecycling();
  chooseSparseBlocks(kind);
  condemnAll(summary);

  using enum References::SoftPolicy;
  References references(kind == Collection::ClearingSoft ? ClearAll : KeepRecent, last.oldBytes);
  Tracing tracing{.isFull = true, .references = references, .owners = owners.get()};
  Tracer tracer(tracing);
  for (Object* object : pinned) tracer.pin(object);
  roots::updateStrong(/*isFull=*/true, [&](Object* object) { return tracer.trace(object); }, owners.get());
  forEachImageRoot(/*isFull=*/true, [&](Ref* slot) { tracer.enqueue(slot); });
  tracer.drain();
  references.process(tracer);
  roots::updateWeak(/*isFull=*/true, [&](Object* object) { return tracer.survivor(object); });
  tracer.finish(summary);
  summary.tracingNanos = sizing::nanoseconds() - summary.start;
  summary.keptSoftReferents = references.keptSoftReferents();
  if (owners) roots::forgetDead(*owners);
  large::sweep(/*isFull=*/true);
  sweepAll(summary);
  if (owners) owners->unloadUnreached();
}

/// Also empties the old blocks whose turn it is. Returns the name of what it did for the old space.
std::string_view collectYoung(CollectionSummary& summary) {
  cycle::YoungPause oldWork;
  const int64_t start = sizing::nanoseconds();
  const evacuation::Batch& batch = oldWork.batch();
  const bool isMixed = !batch.blocks.empty();
  std::vector<Object*> pinned = findPinned(/*isFull=*/isMixed);
  if (isMixed) roots::forEachNamedByCode([&](Object* object) { pinned.push_back(object); });
  summary.stackNanos = sizing::nanoseconds() - start;
  std::vector<uintptr_t> condemned = recycling::finish();
  std::ranges::copy(std::exchange(blocks::young(), {}), std::back_inserter(condemned));
  condemned.insert(condemned.end(), batch.blocks.begin(), batch.blocks.end());
  const size_t oldBefore = oldBytes();
  for (uintptr_t block : condemned) condemn(block, summary);
  DirtyCards cards(batch.lowest);

  References references(References::SoftPolicy::KeepAll, last.oldBytes);
  Tracing tracing{.isFull = false,
                  .references = references,
                  .cards = &cards,
                  .marker = oldWork.marker(),
                  .remembers = oldWork.remembers()};
  Tracer tracer(tracing);
  for (Object* object : pinned) tracer.pin(object);
  auto trace = [&](Object* object) { return tracer.trace(object); };
  if (isMixed)
    roots::updateStrongUnordered(trace);
  else
    roots::updateStrong(/*isFull=*/false, trace);
  forEachImageRoot(/*isFull=*/isMixed, [&](Ref* slot) { tracer.enqueue(slot); });
  summary.rootNanos = sizing::nanoseconds() - start - summary.stackNanos;
  tracer.drain();
  references.process(tracer);
  summary.tracingNanos = sizing::nanoseconds() - start - summary.stackNanos - summary.rootNanos;
  roots::updateWeak(/*isFull=*/isMixed, [&](Object* object) { return tracer.survivor(object); });
  std::vector<MarkingWork> work = tracer.finish(summary);
  summary.keptSoftReferents = references.keptSoftReferents();
  summary.cards = cards.count();
  summary.evacuationWork = batch.work;

  large::sweep(/*isFull=*/false);
  for (uintptr_t block : std::exchange(blocks::young(), {})) sweepBlock(block, summary);
  for (uintptr_t block : condemned) {
    bool wasRecycled = spaceAt(block) == Space::Recycled;
    if (tracing.marker && wasRecycled) forEachEdenRange(block, markAll);
    sweepBlock(block, summary);
    if (tracing.marker && !wasRecycled && spaceAt(block) == Space::Old) markAll(block, block + kBlockSize);
  }
  countSurvivors(summary);
  summary.promotedBytes = excessOf(summary.oldBytes, oldBefore);
  return oldWork.finish(summary, work);
}

} // namespace

OwnerTracer::Factory::Factory(std::unique_ptr<OwnerTracer> (*make)(bool)) {
  ASSERT(!makeOwnerTracer);
  makeOwnerTracer = make;
}

std::unique_ptr<OwnerTracer> OwnerTracer::make(bool isConcurrent) {
  return makeOwnerTracer ? makeOwnerTracer(isConcurrent) : nullptr;
}

void runCollection(Collection kind, std::string_view cause) {
  ASSERT(threads::isWorldStopped());
  CollectorHook::runAll(CollectorEvent::Starting);
  if (vmOptions.verifyHeap) verifyHeap("before a collection");
  CollectionSummary summary{.isFull = kind != Collection::Young, .start = sizing::nanoseconds()};
  CollectionRecord record = beginRecord(summary.isFull, cause);
  if (summary.isFull)
    collectFully(kind, summary);
  else
    record.extra = collectYoung(summary);
  settleStacks(summary);
  conclude(summary, record);
  CollectorHook::runAll(CollectorEvent::Finished);
}

void runCompaction(Compaction kind) {
  ASSERT(threads::isWorldStopped() && last.isFull);
  CollectionSummary summary{.isFull = true, .start = sizing::nanoseconds()};
  CollectionRecord record = beginRecord(/*isFull=*/true, "Compaction");
  stopRecycling();
  compact(kind);
  sweepAll(summary);
  conclude(summary, record);
}

void releaseEverything() {
  ASSERT(threads::isWorldStopped());
  CollectionSummary summary{.isFull = true, .start = sizing::nanoseconds(), .end = summary.start};
  stopRecycling();
  condemnAll(summary);
  large::sweep(true);
  sweepAll(summary);
  last = summary;
  allocatedBytes = 0;
  sizing::adapt(summary);
  blocks::trim(0);
  large::trim(0);
}

const CollectionSummary& lastCollection() { return last; }

} // namespace jaot::heap
