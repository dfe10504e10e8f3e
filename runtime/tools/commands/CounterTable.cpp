#include "runtime/tools/commands/CounterTable.h"

#include "runtime/base/Options.h"
#include "runtime/base/StartTime.h"
#include "runtime/execution/Jit.h"
#include "runtime/heap/Collector.h"
#include "runtime/heap/Heap.h"
#include "runtime/heap/Nursery.h"
#include "runtime/heap/Statistics.h"
#include "runtime/library/natives/SystemProps.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/linking/Unloading.h"
#include "runtime/os/Futex.h"
#include "runtime/threads/Statistics.h"
#include "runtime/tools/state/Library.h"

#include <algorithm>
#include <cstring>

namespace jaot::counters {
namespace {

enum class Unit : uint8_t { None = 1, Bytes, Ticks, Events, Text, Hertz };

class Table {
public:
  void add(std::string_view name, Unit unit, auto number) {
    auto value = static_cast<int64_t>(number);
    addEntry(name, 'J', unit, 0, {reinterpret_cast<const char*>(&value), sizeof value});
  }

  /// A text that changes must have the same room each time.
  void addText(std::string_view name, std::string text, size_t room = 0) {
    text.resize(room ? room : text.size() + 1);
    addEntry(name, 'B', Unit::Text, static_cast<int32_t>(text.size()), text);
  }

  std::vector<uint8_t> finish() {
    Header header{.usedBytes = static_cast<int32_t>(bytes_.size()), .count = count_};
    std::memcpy(bytes_.data(), &header, sizeof header);
    // Readers insist on whole pages.
    bytes_.resize(alignUp(bytes_.size(), kPageSize));
    return std::move(bytes_);
  }

private:
  struct Header {
    uint8_t magic[4] = {0xca, 0xfe, 0xc0, 0xc0};
    uint8_t isLittleEndian = std::endian::native == std::endian::little, major = 2, minor = 0, isReadable = 1;
    int32_t usedBytes, overflow = 0;
    int64_t modified = 0;
    int32_t firstEntry = sizeof(Header), count;
  };

  struct Entry {
    int32_t size, nameOffset, length;
    char type;
    uint8_t isSupported = 1;
    Unit unit;
    /// It may go up or down.
    uint8_t variability = 3;
    int32_t valueOffset;
  };

  void addEntry(std::string_view name, char type, Unit unit, int32_t length, std::string_view value) {
    size_t start = bytes_.size(), valueOffset = alignUp(sizeof(Entry) + name.size() + 1, sizeof(int64_t));
    bytes_.resize(start + alignUp(valueOffset + value.size(), sizeof(int64_t)));
    Entry entry{.size = static_cast<int32_t>(bytes_.size() - start),
                .nameOffset = sizeof(Entry),
                .length = length,
                .type = type,
                .unit = unit,
                .valueOffset = static_cast<int32_t>(valueOffset)};
    std::memcpy(&bytes_[start], &entry, sizeof entry);
    std::ranges::copy(name, &bytes_[start + sizeof entry]);
    std::ranges::copy(value, &bytes_[start + valueOffset]);
    ++count_;
  }

  std::vector<uint8_t> bytes_ = std::vector<uint8_t>(sizeof(Header));
  int32_t count_ = 0;
};

void addSpace(Table& table, const std::string& name, size_t used, size_t capacity, size_t most) {
  table.add(name + ".used", Unit::Bytes, used);
  table.add(name + ".capacity", Unit::Bytes, std::max(used, capacity));
  table.add(name + ".minCapacity", Unit::Bytes, 0);
  table.add(name + ".maxCapacity", Unit::Bytes, most);
}

/// All survivors count as being in the first of HotSpot's two spaces for them.
void addHeap(Table& table) {
  const heap::CollectionSummary& last = heap::lastCollection();
  size_t eden = heap::nursery::bytes(), young = eden + last.youngBytes, most = heap::maxBytes();
  size_t old = heap::committedBytes() - std::min(young, heap::committedBytes());
  addSpace(table, "sun.gc.generation.0", heap::allocatedBytes + last.youngBytes, young, most);
  addSpace(table, "sun.gc.generation.0.space.0", heap::allocatedBytes, eden, most);
  addSpace(table, "sun.gc.generation.0.space.1", last.youngBytes, heap::nursery::survivorBytes(), most);
  addSpace(table, "sun.gc.generation.0.space.2", 0, 0, 0);
  for (const char* name : {"sun.gc.generation.1", "sun.gc.generation.1.space.0"})
    addSpace(table, name, last.oldBytes, std::max(old, last.oldFootprint), most);
  addSpace(table, "sun.gc.metaspace", metaspace::usedBytes(), metaspace::usedBytes(), metaspace::maxBytes());
  addSpace(table, "sun.gc.compressedclassspace", 0, 0, 0);
  for (bool isFull : {false, true}) {
    std::string name = concat("sun.gc.collector.", int{isFull});
    heap::CollectionTotals totals = isFull ? heap::fullCollections() : heap::youngCollections();
    table.addText(name + ".name", std::string(isFull ? heap::kFullCollector : heap::kYoungCollector));
    table.add(name + ".invocations", Unit::Events, totals.count);
    table.add(name + ".time", Unit::Ticks, totals.nanoseconds);
  }
  constexpr size_t kCauseRoom = 80;
  std::string_view cause = heap::latestCollection().cause;
  table.addText("sun.gc.lastCause", std::string(cause.empty() ? "No GC" : cause), kCauseRoom);
  table.addText("sun.gc.cause", "No GC");
}

} // namespace

std::vector<uint8_t> currentTable() {
  Table table;
  table.addText("sun.rt.javaCommand", std::string(launchProperty("sun.java.command")));
  table.addText("java.rt.vmArgs", joinWith(vmOptions.arguments, " "));
  table.addText("java.rt.vmFlags", "");
  // The first digit says whether tools can attach.
  table.addText("sun.rt.jvmCapabilities", concat(int{vmOptions.allowsAttaching}, std::string(63, '0')));
  table.addText("java.property.java.vm.name", std::string(kVmName));
  table.addText("java.property.java.vm.vendor", "jaot");
  table.addText("java.property.java.vm.version", vmVersion());
  table.addText("java.property.java.vm.info", std::string(modeDescription(vmOptions.mode)));
  table.addText("java.property.java.home", host.javaHome);
  table.addText("java.property.java.class.path", std::string(launchProperty("java.class.path")));
  table.add("sun.rt.createVmBeginTime", Unit::None, startTime::sinceEpoch() / kNanosPerMilli);
  table.add("sun.os.hrt.frequency", Unit::Hertz, kNanosPerSecond);
  table.add("sun.os.hrt.ticks", Unit::Ticks, startTime::uptimeNanos());
  table.add("java.threads.live", Unit::None, threads::liveCount());
  table.add("java.threads.livePeak", Unit::None, threads::peakCount());
  table.add("java.threads.started", Unit::Events, threads::startedCount());
  table.add("java.cls.loadedClasses", Unit::Events, loadedClassCount());
  table.add("java.cls.unloadedClasses", Unit::Events, unloading::unloadedCount());
  table.add("java.cls.sharedLoadedClasses", Unit::Events, 0);
  table.add("java.cls.sharedUnloadedClasses", Unit::Events, 0);
  table.add("java.ci.totalTime", Unit::Ticks, jit::compilingNanos.load());
  table.add("sun.rt.safepoints", Unit::Events, threads::safepointTotals.count);
  table.add("sun.rt.safepointTime", Unit::Ticks, threads::safepointTotals.nanos);
  addHeap(table);
  return table.finish();
}

} // namespace jaot::counters
