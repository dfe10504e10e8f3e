// The natives behind the beans for memory. The heap is one pool with two collectors, and metadata is another.
#include "runtime/library/management/MemoryBeans.h"

#include "runtime/base/Log.h"
#include "runtime/base/Options.h"
#include "runtime/heap/Heap.h"
#include "runtime/heap/Statistics.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/Call.h"
#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/os/Futex.h"

#include <algorithm>

namespace jaot {
namespace {

constinit KnownClass usageClass{"java/lang/management/MemoryUsage"}, poolBean{"java/lang/management/MemoryPoolMXBean"},
    managerBean{"java/lang/management/MemoryManagerMXBean"}, poolClass{"sun/management/MemoryPoolImpl"},
    managerClass{"sun/management/MemoryManagerImpl"}, memoryClass{"sun/management/MemoryImpl"},
    plainCollector{"sun/management/GarbageCollectorImpl"};
constinit KnownMethod newUsage{usageClass, "<init>", "(JJJJ)V"}, newPool{poolClass, "<init>"},
    newManager{managerClass, "<init>"}, allPools{memoryClass, "getMemoryPools"},
    allManagers{memoryClass, "getMemoryManagers"};
constinit KnownField<bool> isHeapPool{poolClass, "isHeap"};
constinit KnownField<Object*> managerName{managerClass, "name"};

constexpr int64_t kUndefined = -1;
using heap::kYoungCollector, heap::kFullCollector;
using namespace memoryBeans;

Result<Array*> arrayOf(Class* component, std::initializer_list<Object*> elements) {
  return mapToArray(component, elements, [](Object* element) -> Result<Object*> { return element; });
}

// MemoryImpl makes the two lists once, and keeps them.

Result<Array*> makePools() {
  auto pool = [](std::string_view name, bool isHeap) -> Result<Object*> {
    return construct(newPool, TRY(newString(name)), isHeap, int64_t{0}, isHeap ? 0 : kUndefined);
  };
  return arrayOf(poolBean, {TRY(pool("jaot Heap", true)), TRY(pool("Metaspace", false))});
}

Result<Object*> makeCollector(std::string_view name) {
  // Absent unless the module jdk.management is present.
  Class* extended = TRY(loadClassOrNull(bootLoader(), "com/sun/management/internal/GarbageCollectorExtImpl"));
  return construct((extended ? extended : plainCollector)->findMethod("<init>"), TRY(newString(name)));
}

Result<Array*> makeManagers() {
  return arrayOf(managerBean, {TRY(makeCollector(kYoungCollector)), TRY(makeCollector(kFullCollector)),
                               TRY(construct(newManager, TRY(newString("Metaspace Manager"))))});
}

Result<Array*> poolsOf(Object* manager) {
  return arrayOf(poolBean,
                 {TRY(call<Array*>(allPools))->objectAt(manager->klass->isSubtypeOf(plainCollector) ? 0 : 1)});
}

Result<Array*> managersOf(Object* pool) {
  Array* managers = TRY(call<Array*>(allManagers));
  if (isHeapPool.get(pool)) return arrayOf(managerBean, {managers->objectAt(0), managers->objectAt(1)});
  return arrayOf(managerBean, {managers->objectAt(2)});
}

/// The figures are read at different moments, and MemoryUsage refuses ones that are out of order.
Result<Object*> usage(size_t used, size_t committed, size_t limit) {
  committed = std::min(std::max(committed, used), limit);
  return construct(newUsage, kUndefined, static_cast<int64_t>(std::min(used, committed)),
                   static_cast<int64_t>(committed), static_cast<int64_t>(limit));
}

Result<Object*> heapUsage(size_t used) { return memoryBeans::heapUsage(used, heap::committedBytes()); }

Result<Object*> areaUsage(Object* /*bean*/, bool isHeap) {
  return isHeap ? heapUsage(heap::usedBytes()) : metadataUsage(metaspace::usedBytes());
}

Result<Object*> poolUsage(Object* pool) { return areaUsage(pool, isHeapPool.get(pool)); }

Result<Object*> peakUsage(Object* pool) {
  return isHeapPool.get(pool) ? heapUsage(heap::peakUsedBytes()) : metadataUsage(metaspace::peakUsedBytes());
}

Result<Object*> collectionUsage(Object* pool) {
  return isHeapPool.get(pool) ? heapUsage(heap::fullCollections().last.usedAfter) : nullptr;
}

void resetPeakUsage(Object* pool) {
  isHeapPool.get(pool) ? heap::resetPeakUsedBytes() : metaspace::resetPeakUsedBytes();
}

void setVerboseGc(Object* /*bean*/, bool verbose) { logging::setOnStandardOutput(LogTopic::Gc, verbose); }

int64_t collectionCount(Object* collector) { return totalsOf(collector).count; }
int64_t collectionTime(Object* collector) { return totalsOf(collector).nanoseconds / kNanosPerMilli; }

constexpr Builtin kMemory[] = {builtin<makePools>("getMemoryPools0"), builtin<makeManagers>("getMemoryManagers0"),
                               builtin<areaUsage>("getMemoryUsage0"), builtin<setVerboseGc>("setVerboseGC")};
constexpr Builtin kManager[] = {builtin<poolsOf>("getMemoryPools0")};
constexpr Builtin kPool[] = {builtin<poolUsage>("getUsage0"), builtin<peakUsage>("getPeakUsage0"),
                             builtin<collectionUsage>("getCollectionUsage0"),
                             builtin<resetPeakUsage>("resetPeakUsage0"), builtin<managersOf>("getMemoryManagers0")};
constexpr Builtin kCollector[] = {builtin<collectionCount>("getCollectionCount"),
                                  builtin<collectionTime>("getCollectionTime")};

const BuiltinClass registrations[] = {
    {"sun/management/MemoryImpl", kMemory},
    {"sun/management/MemoryManagerImpl", kManager},
    {"sun/management/MemoryPoolImpl", kPool},
    {"sun/management/GarbageCollectorImpl", kCollector},
};

} // namespace

bool memoryBeans::isHeap(Object* pool) { return isHeapPool.get(pool); }

bool memoryBeans::isFullCollector(Object* collector) {
  return toModifiedUtf8(managerName.get(collector)) == kFullCollector;
}

Result<Object*> memoryBeans::heapUsage(size_t used, size_t committed) {
  return usage(used, committed, heap::maxBytes());
}

Result<Object*> memoryBeans::metadataUsage(size_t used) {
  return usage(used, alignUp(used, kPageSize), metaspace::maxBytes());
}

} // namespace jaot
