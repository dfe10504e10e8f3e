#include "runtime/heap/Statistics.h"

#include "frontend/support/Text.h"
#include "runtime/base/Log.h"
#include "runtime/heap/Collector.h"
#include "runtime/heap/Limits.h"
#include "runtime/os/Futex.h"

namespace jaot::heap {
namespace {

CollectionTotals youngTotals, fullTotals;
size_t peakBytes = 0;

std::string titleOf(const CollectionRecord& record) {
  return concat("GC(", record.id, ") Pause ", record.isFull ? "Full (" : "Young (", record.extra,
                record.extra.empty() ? "" : ") (", record.cause, ')');
}

void report(const CollectionRecord& record) {
  const CollectionSummary& last = lastCollection();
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

} // namespace

CollectionRecord beginRecord(bool isFull, std::string_view cause) {
  CollectionRecord record{.id = youngTotals.count + fullTotals.count,
                          .isFull = isFull,
                          .cause = cause,
                          .usedBefore = usedBytes(),
                          .committedBefore = committedBytes()};
  peakBytes = std::max(peakBytes, record.usedBefore);
  if (logging::isOn(LogTopic::GcStart)) logging::write(LogTopic::GcStart, titleOf(record));
  return record;
}

void endRecord(CollectionRecord record) {
  const CollectionSummary& summary = lastCollection();
  record.start = summary.start;
  record.end = summary.end;
  record.workers = std::max(summary.workers, 1U);
  record.usedAfter = usedBytes();
  record.committedAfter = committedBytes();
  report(record);
  CollectionTotals& totals = summary.isFull ? fullTotals : youngTotals;
  totals = {totals.count + 1, totals.nanoseconds + summary.end - summary.start, record};
}

CollectionTotals youngCollections() { return youngTotals; }
CollectionTotals fullCollections() { return fullTotals; }

const CollectionRecord& latestCollection() { return (lastCollection().isFull ? fullTotals : youngTotals).last; }
size_t usedBytesAfterLastCollection() { return lastCollection().youngBytes + lastCollection().oldBytes; }
size_t usedBytes() { return std::min(usedBytesAfterLastCollection() + allocatedBytes, maxBytes()); }
size_t committedBytes() { return std::max({limits::initialBytes(), sizing::targetBytes(), usedBytes()}); }
size_t peakUsedBytes() { return std::max(peakBytes, usedBytes()); }
void resetPeakUsedBytes() { peakBytes = 0; }

} // namespace jaot::heap
