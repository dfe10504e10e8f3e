// What the beans for memory tell their listeners: each collection, and the passing of a pool's thresholds.
#include "runtime/base/StartTime.h"
#include "runtime/heap/CollectorHooks.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/Boxing.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jni/References.h"
#include "runtime/library/management/MemoryBeans.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/tools/state/ServiceThread.h"

namespace jaot {
namespace {

using namespace memoryBeans;

/// An estimate of how soon a listener expects to hear that a pool has filled between collections.
constexpr int64_t kPollMilliseconds = 50;

[[clang::no_destroy]] constinit ServiceThread notifier{"Notification Thread"};

struct Threshold {
  std::atomic<jobject> sensor = nullptr;
  /// 0 for none.
  std::atomic<size_t> bytes = 0;
  /// Only the notifier uses this.
  bool isPassed = false;

  /// One for collections is passed anew by each.
  Result<> check(size_t used, bool isOfHeap, bool isRepeated) {
    bool isOver = bytes && used >= bytes, wasOver = std::exchange(isPassed, isOver);
    if (!sensor || (isOver == wasOver && !(isOver && isRepeated))) return {};
    if (!isOver) return callByName<void>(jni::resolve(sensor), "clear", 0);
    Object* usage = TRY(isOfHeap ? heapUsage(used, heap::committedBytes()) : metadataUsage(used));
    return callByName<void>(jni::resolve(sensor), "trigger", 1, usage);
  }
};
constinit Threshold heapThreshold, metadataThreshold, collectionThreshold;

/// The beans of the young and the full collector, while they have listeners.
constinit std::atomic<jobject> watchedCollectors[2] = {};

Result<> checkUsage() {
  TRY(heapThreshold.check(heap::usedBytes(), /*isOfHeap=*/true, /*isRepeated=*/false));
  return metadataThreshold.check(metaspace::usedBytes(), /*isOfHeap=*/false, /*isRepeated=*/false);
}

Threshold& usageThresholdOf(Object* pool) { return isHeap(pool) ? heapThreshold : metadataThreshold; }

Result<> setUsageThreshold(Object* pool, int64_t /*former*/, int64_t bytes) {
  usageThresholdOf(pool).bytes = bytes;
  notifier.repeat(heapThreshold.bytes || metadataThreshold.bytes ? checkUsage : nullptr, kPollMilliseconds);
  notifier.post(checkUsage);
  return notifier.start();
}

Result<> setCollectionThreshold(Object* /*pool*/, int64_t /*former*/, int64_t bytes) {
  collectionThreshold.bytes = bytes;
  return notifier.start();
}

void setUsageSensor(Object* pool, Object* sensor) { usageThresholdOf(pool).sensor = jni::newGlobal(sensor); }
void setCollectionSensor(Object* /*pool*/, Object* sensor) { collectionThreshold.sensor = jni::newGlobal(sensor); }

int64_t millisecondsAt(int64_t ticks) { return (ticks - startTime::ticks()) / kNanosPerMilli; }

Result<Object*> describe(const heap::CollectionTotals& totals, Object* builder) {
  const heap::CollectionRecord& last = totals.last;
  auto pools = [](size_t used, size_t committed) -> Result<Array*> {
    Object* usage = TRY(heapUsage(used, committed));
    Array* usages = TRY(newArrayOf(usage->klass, 2));
    usages->setObjectAt(0, usage);
    usages->setObjectAt(1, TRY(metadataUsage(metaspace::usedBytes())));
    return usages;
  };
  Array* attributes = TRY(newArrayOf(known::object, 1));
  attributes->setObjectAt(0, TRY(box(BasicType::Int, Slot::of(last.workers))));
  return constructByName("com/sun/management/GcInfo", "(Lcom/sun/", builder, totals.count, millisecondsAt(last.start),
                         millisecondsAt(last.end), TRY(pools(last.usedBefore, last.committedBefore)),
                         TRY(pools(last.usedAfter, last.committedAfter)), attributes);
}

Result<Object*> getLastGcInfo(Object* builder, Object* collector) {
  heap::CollectionTotals totals = totalsOf(collector);
  return totals.count ? describe(totals, builder) : nullptr;
}

Result<> describeAttributes(Object* /*builder*/, Object* /*collector*/, int32_t /*count*/, Array* names, Array* types,
                            Array* descriptions) {
  names->setObjectAt(0, TRY(newString("GcThreadCount")));
  types->data<char16_t>()[0] = 'I';
  descriptions->setObjectAt(0, TRY(newString("Number of GC threads")));
  return {};
}

Result<> announce(const heap::CollectionTotals& totals) {
  bool isFull = totals.last.isFull;
  Object* collector = jni::resolve(watchedCollectors[isFull]);
  if (!collector) return {};
  Object* info = TRY(describe(totals, TRY(callByName(collector, "getGcInfoBuilder"))));
  return callByName<void>(collector, "createGCNotification", nanosOn(CLOCK_REALTIME) / kNanosPerMilli,
                          TRY(newString(isFull ? heap::kFullCollector : heap::kYoungCollector)),
                          TRY(newString(isFull ? "end of major GC" : "end of minor GC")),
                          TRY(newString(totals.last.cause)), info);
}

Result<> setNotifying(Object* /*bean*/, Object* collector, bool isOn) {
  // The two beans last for good, and so can their references.
  static constinit jobject references[2] = {};
  bool isFull = isFullCollector(collector);
  if (!references[isFull]) references[isFull] = jni::newGlobal(collector);
  watchedCollectors[isFull] = isOn ? references[isFull] : nullptr;
  return notifier.start();
}

void noteCollection() {
  const heap::CollectionRecord& last = heap::latestCollection();
  if (watchedCollectors[last.isFull])
    notifier.post(
        [totals = last.isFull ? heap::fullCollections() : heap::youngCollections()] { return announce(totals); });
  if (heapThreshold.bytes)
    notifier.post([=] { return heapThreshold.check(last.usedBefore, true, /*isRepeated=*/false); });
  // What a young collection leaves includes all the old garbage.
  if (collectionThreshold.bytes && last.isFull)
    notifier.post([=] { return collectionThreshold.check(last.usedAfter, true, /*isRepeated=*/true); });
}

const heap::CollectorHook onCollection{heap::CollectorEvent::Counted, noteCollection};

constexpr Builtin kPool[] = {
    builtin<setUsageThreshold>("setUsageThreshold0"), builtin<setCollectionThreshold>("setCollectionThreshold0"),
    builtin<setUsageSensor>("setPoolUsageSensor"), builtin<setCollectionSensor>("setPoolCollectionSensor")};
constexpr Builtin kCollector[] = {builtin<setNotifying>("setNotificationEnabled")};
constexpr Builtin kGcInfo[] = {builtin<always<1>>("getNumGcExtAttributes"),
                               builtin<describeAttributes>("fillGcAttributeInfo"),
                               builtin<getLastGcInfo>("getLastGcInfo0")};
const BuiltinClass registrations[] = {{"sun/management/MemoryPoolImpl", kPool},
                                      {"com/sun/management/internal/GarbageCollectorExtImpl", kCollector},
                                      {"com/sun/management/internal/GcInfoBuilder", kGcInfo}};

} // namespace
} // namespace jaot
