#include "runtime/heap/Collector.h"

#include "frontend/support/Text.h"
#include "runtime/base/Log.h"
#include "runtime/base/Options.h"
#include "runtime/heap/CollectorHooks.h"
#include "runtime/heap/DelayLine.h"
#include "runtime/heap/Image.h"
#include "runtime/heap/Limits.h"
#include "runtime/heap/Roots.h"
#include "runtime/heap/Statistics.h"
#include "runtime/heap/Tracer.h"
#include "runtime/os/Futex.h"

#include <cstdio>
#include <set>

namespace jaot::heap {
namespace {

CollectionSummary last;
CollectionTotals youngTotals, fullTotals;
size_t peakBytes = 0;
constinit std::unique_ptr<OwnerTracer> (*makeOwnerTracer)() = nullptr;

/// Chooses the old blocks to empty, the sparsest first. Their occupancy is as the last full collection found it, plus
/// what has been promoted since.
void chooseSparseBlocks(Collection kind) {
  size_t fullest = kind == Collection::Evacuating ? kBlockSize : kBlockSize / 2;
  std::vector<std::pair<size_t, uintptr_t>> candidates;
  std::set<uintptr_t> fixed;
  roots::forEachNamedByCode([&](Object* object) { fixed.insert(blockStart(addressOf(object))); });
  blocks::forEach([&](uintptr_t block, Space space) {
    if (space == Space::Old && blockAt(block).liveBytes <= fullest && !fixed.contains(block))
      candidates.emplace_back(blockAt(block).liveBytes, block);
  });
  std::ranges::sort(candidates);
  size_t room = limits::copyLimit() - std::min(limits::copyLimit(), footprint());
  for (auto [liveBytes, block] : candidates) {
    if (liveBytes > room) break;
    room -= liveBytes;
    withdrawFreeLines(block);
    spaceAt(block) = Space::Sparse;
  }
}

/// Clears the marks and counts of the blocks that are being collected, which tracing then rebuilds.
void condemnBlocks(CollectionSummary& summary) {
  blocks::forEach([&](uintptr_t start, Space space) {
    if (space == Space::Old && !summary.isFull) return;
    Block& block = blockAt(start);
    if (space == Space::Survivor) {
      spaceAt(start) = Space::Aged;
      summary.agedBytes += block.liveBytes;
    }
    if (space == Space::Old) cleanCards(start, start + kBlockSize);
    blocks::clearStarts(start);
    block.usedLines = 0;
    block.liveBytes = 0;
  });
}

void traceDirtyCards(Tracer& tracer) {
  auto enqueue = [&](Ref* slot) { tracer.enqueue(slot); };
  auto scanCard = [&](uintptr_t card) {
    if (!card) return;
    *cardOf(card) = 0;
    auto scan = [&](Object* object) { forEachSlotWithin(object, card, card + kCardSize, enqueue); };
    if (!isStart(card))
      if (Object* straddler = blocks::lastStartUpTo(card)) scan(straddler);
    forEachObjectInLine(card, scan);
    tracer.drainBatch();
  };
  // An estimate: two cards are 16 cache lines, about as many misses as a core keeps in flight.
  DelayLine<uintptr_t, 2> delayed;
  blocks::forEach([&](uintptr_t block, Space space) {
    if (space != Space::Old) return;
    forEachCard(block, block + kBlockSize, kDirtyCard, [&](uintptr_t card) {
      for (size_t offset = 0; offset < kCardSize; offset += kCacheLine) __builtin_prefetch(objectAt(card + offset));
      scanCard(delayed.exchange(card));
    });
  });
  while (!delayed.isEmpty()) scanCard(delayed.exchange(0));
  large::forEachOldWithReferences([&](Object* object) {
    LargeHeader& header = LargeHeader::of(object);
    forEachCard(addressOf(&header), addressOf(&header) + header.bytes, kDirtyCard, [&](uintptr_t card) {
      *cardOf(card) = 0;
      forEachSlotWithin(object, card, card + kCardSize, enqueue);
      tracer.drainBatch();
    });
  });
  tracer.drain();
}

/// Frees the empty blocks. A block that objects stayed in joins the generation that they would have moved to.
void sweepBlocks(CollectionSummary& summary) {
  blocks::forEach([&](uintptr_t start, Space space) {
    Block& block = blockAt(start);
    if (!block.usedLines) {
      if (space == Space::Old) withdrawFreeLines(start);
      return blocks::release(start);
    }
    block.hasStarts = true;
    if (space == Space::Survivor || (space == Space::Eden && !summary.isFull)) {
      spaceAt(start) = Space::Survivor;
      summary.youngBytes += block.liveBytes;
      return;
    }
    spaceAt(start) = Space::Old;
    if (space != Space::Old || summary.isFull) offerFreeLines(start);
    summary.oldBytes += block.liveBytes;
    summary.oldFootprint += kBlockSize;
  });
}

/// The caller has already swept the large objects.
void sweep(CollectionSummary& summary) {
  sweepBlocks(summary);
  summary.youngBytes += large::usedBytes() - large::oldBytes();
  summary.oldBytes += large::oldBytes();
  summary.oldFootprint += large::oldBytes();
  roots::reclassify();
}

/// Keeps the free memory that will be needed before the next full collection, and gives back the rest.
void trim() {
  size_t spare = std::max(sizing::targetBytes() - std::min(sizing::targetBytes(), footprint()), sizing::nurseryBytes());
  blocks::trim(spare + sizing::nurseryBytes() / 2);
  large::trim(spare);
}

std::string titleOf(const CollectionRecord& record) {
  return concat("GC(", record.id, ") Pause ", record.isFull ? "Full (" : "Young (", record.cause, ')');
}

CollectionRecord begin(bool isFull, std::string_view cause) {
  CollectionRecord record{.id = youngTotals.count + fullTotals.count,
                          .isFull = isFull,
                          .cause = cause,
                          .usedBefore = usedBytes(),
                          .committedBefore = committedBytes()};
  peakBytes = std::max(peakBytes, record.usedBefore);
  if (logging::isOn(LogTopic::GcStart)) logging::write(LogTopic::GcStart, titleOf(record));
  return record;
}

void report(const CollectionRecord& record) {
  std::string id = concat("GC(", record.id, ") ");
  if (logging::isOn(LogTopic::GcHeap))
    logging::write(LogTopic::GcHeap, concat(id, "Young: ", last.youngBytes / kKiB, "K, Old: ", last.oldBytes / kKiB,
                                            "K(", last.oldFootprint / kKiB, "K)"));
  if (!logging::isOn(LogTopic::Gc)) return;
  if (last.workers > 1) logging::write(LogTopic::Gc, concat(id, "Using ", last.workers, " workers"));
  logging::write(LogTopic::Gc, concat(titleOf(record), ' ', record.usedBefore / kMiB, "M->", record.usedAfter / kMiB,
                                      "M(", record.committedAfter / kMiB, "M) ",
                                      formatted("%.3fms", millisecondsOf(last.end - last.start))));
}

void conclude(CollectionSummary& summary, CollectionRecord record) {
  summary.end = sizing::nanoseconds();
  last = summary;
  allocatedBytes = 0;
  sizing::adapt(summary);
  trim();
  record.end = nanosOn(CLOCK_MONOTONIC);
  record.start = record.end - (summary.end - summary.start);
  record.workers = std::max(summary.workers, 1U);
  record.usedAfter = usedBytes();
  record.committedAfter = committedBytes();
  report(record);
  CollectionTotals& totals = summary.isFull ? fullTotals : youngTotals;
  totals = {totals.count + 1, totals.nanoseconds + summary.end - summary.start, record};
  CollectorHook::runAll(CollectorEvent::Counted);
  if (vmOptions.verifyHeap) verifyHeap("after a collection");
}

References::SoftPolicy softPolicyFor(Collection kind) {
  if (kind == Collection::Young) return References::SoftPolicy::KeepAll;
  return kind == Collection::ClearingSoft ? References::SoftPolicy::ClearAll : References::SoftPolicy::KeepRecent;
}

} // namespace

OwnerTracer::Factory::Factory(std::unique_ptr<OwnerTracer> (*make)()) {
  ASSERT(!makeOwnerTracer);
  makeOwnerTracer = make;
}

void runCollection(Collection kind, std::string_view cause) {
  ASSERT(threads::isWorldStopped());
  CollectorHook::runAll(CollectorEvent::Starting);
  if (vmOptions.verifyHeap) verifyHeap("before a collection");
  const bool isFull = kind != Collection::Young;
  CollectionSummary summary{.isFull = isFull, .start = sizing::nanoseconds()};
  CollectionRecord record = begin(isFull, cause);

  std::unique_ptr<OwnerTracer> owners = isFull && makeOwnerTracer ? makeOwnerTracer() : nullptr;
  // Stacks are read first, while the bitmap still says where objects start.
  std::vector<Object*> pinned;
  roots::forEachPinned(isFull, [&](Object* object) { pinned.push_back(object); }, owners.get());
  if (isFull) chooseSparseBlocks(kind);
  condemnBlocks(summary);

  References references(softPolicyFor(kind), last.oldBytes);
  Tracer tracer(isFull, references, owners.get());
  for (Object* object : pinned) tracer.pin(object);
  roots::updateStrong(isFull, [&](Object* object) { return tracer.trace(object); }, owners.get());
  forEachImageRoot(isFull, [&](Ref* slot) { tracer.enqueue(slot); });
  tracer.drain();
  if (!isFull) traceDirtyCards(tracer);
  references.process(tracer);
  roots::updateWeak(isFull, [&](Object* object) { return tracer.survivor(object); });
  tracer.finish(summary);
  summary.keptSoftReferents = references.keptSoftReferents();
  if (owners) roots::forgetDead(*owners);
  large::sweep(isFull);
  sweep(summary);
  if (owners) owners->unloadUnreached();
  conclude(summary, record);
  CollectorHook::runAll(CollectorEvent::Finished);
}

void runCompaction(Compaction kind) {
  ASSERT(threads::isWorldStopped() && last.isFull);
  CollectionSummary summary{
      .isFull = true, .keptSoftReferents = last.keptSoftReferents, .start = sizing::nanoseconds()};
  CollectionRecord record = begin(/*isFull=*/true, "Compaction");
  compact(kind);
  sweep(summary);
  conclude(summary, record);
}

void releaseEverything() {
  ASSERT(threads::isWorldStopped());
  CollectionSummary summary{.isFull = true, .start = sizing::nanoseconds(), .end = summary.start};
  condemnBlocks(summary);
  large::sweep(true);
  sweep(summary);
  last = summary;
  allocatedBytes = 0;
  sizing::adapt(summary);
  blocks::trim(0);
  large::trim(0);
}

const CollectionSummary& lastCollection() { return last; }

CollectionTotals youngCollections() { return youngTotals; }
CollectionTotals fullCollections() { return fullTotals; }

const CollectionRecord& latestCollection() { return (last.isFull ? fullTotals : youngTotals).last; }
size_t usedBytesAfterLastCollection() { return last.youngBytes + last.oldBytes; }
size_t usedBytes() { return std::min(usedBytesAfterLastCollection() + allocatedBytes, maxBytes()); }
size_t committedBytes() { return std::max({limits::initialBytes(), sizing::targetBytes(), usedBytes()}); }
size_t peakUsedBytes() { return std::max(peakBytes, usedBytes()); }
void resetPeakUsedBytes() { peakBytes = 0; }

} // namespace jaot::heap
