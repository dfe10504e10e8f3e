// A hash table whose entries lie in one array, with their hashes. A search touches one page of a saved table, and no
// value but the one that it finds.
#pragma once

#include "frontend/support/Support.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace jaot {

/// A value is a pointer of 32 bits. One that has been set to null leaves its hash, so that probes go on past it.
template <class Value> struct ProbedEntry {
  /// 0 if the entry is free.
  uint32_t hash = 0;
  Value value;
};

/// Open addressing, with at least a quarter of the entries free.
template <class Value, template <class> class Allocator = std::allocator> class ProbingTable {
public:
  using Entry = ProbedEntry<Value>;

  /// Never 0.
  static uint32_t shorten(uint64_t hash) { return static_cast<uint32_t>(hash) | 0x8000'0000; }

  template <class IsWanted> auto find(uint32_t hash, const IsWanted& isWanted) const -> decltype(Value().get()) {
    if (entries_.empty()) return nullptr;
    for (size_t at = hash & mask(); entries_[at].hash; at = (at + 1) & mask())
      if (auto* value = entries_[at].value.get(); entries_[at].hash == hash && value && isWanted(value)) return value;
    return nullptr;
  }

  bool isCrowded() const { return used_ * 4 >= entries_.size() * 3; }

  /// The table must not be crowded.
  Entry& add(Entry entry) {
    size_t at = entry.hash & mask();
    while (entries_[at].hash) at = (at + 1) & mask();
    ++used_;
    return entries_[at] = entry;
  }

  /// Afterwards it is not crowded.
  void assign(const std::vector<Entry>& entries) {
    // An estimate, of the classes that the smallest loader has and uses.
    constexpr size_t kLeastSize = 16;
    entries_ = decltype(entries_)(std::bit_ceil(std::max(kLeastSize, entries.size() * 2)));
    used_ = 0;
    for (Entry entry : entries) add(entry);
  }

  std::vector<Entry> liveEntries() const {
    std::vector<Entry> live;
    for (Entry entry : entries_)
      if (entry.value.get()) live.push_back(entry);
    return live;
  }

  template <class Visit> void forEachValue(const Visit& visit) {
    for (Entry& entry : entries_)
      if (entry.value.get()) visit(entry.value);
  }

private:
  size_t mask() const { return entries_.size() - 1; }

  std::vector<Entry, Allocator<Entry>> entries_;
  size_t used_ = 0;
};

} // namespace jaot
