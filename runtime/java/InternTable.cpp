// Interned strings, in two tables. Those of the image never move or die, so their table is saved, read without a
// lock and never written. The others are in a weak table that belongs to the process.
#include "frontend/support/Hash.h"
#include "runtime/base/Mutex.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/heap/CollectorHooks.h"
#include "runtime/heap/YoungSlots.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"

#include <algorithm>

namespace jaot {
namespace {

/// Free if `hash` is 0. A string that died leaves its hash, so that probes go on past it.
struct Entry {
  uint32_t hash = 0;
  Ref string;
};

uint32_t hashOf(StringContents contents) { return static_cast<uint32_t>(contentHash(contents.bytes)) | 0x8000'0000; }

/// Open addressing, with at least a quarter of the entries free.
template <class Entries> class Table {
public:
  Object* find(StringContents wanted, uint32_t hash) const {
    if (entries_.empty()) return nullptr;
    for (size_t at = hash & mask(); entries_[at].hash; at = (at + 1) & mask()) {
      Object* string = entries_[at].string.get();
      if (entries_[at].hash != hash || !string) continue;
      StringContents contents = contentsOf(string);
      if (contents.isLatin1 == wanted.isLatin1 && std::ranges::equal(contents.bytes, wanted.bytes)) return string;
    }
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

  void assign(const std::vector<Entry>& entries) {
    entries_ = Entries(std::bit_ceil(std::max(kMinimumSize, entries.size() * 2)));
    used_ = 0;
    for (Entry entry : entries) add(entry);
  }

  std::vector<Entry> liveEntries() const {
    std::vector<Entry> live;
    for (Entry entry : entries_)
      if (entry.string.get()) live.push_back(entry);
    return live;
  }

  template <class Visit> void forEachString(const Visit& visit) {
    for (Entry& entry : entries_)
      if (entry.string.get()) visit(entry.string);
  }

private:
  // An estimate, which only saves the first few rehashes.
  static constexpr size_t kMinimumSize = 256;

  size_t mask() const { return entries_.size() - 1; }

  Entries entries_;
  size_t used_ = 0;
};

constinit Saved<Table<MetaVector<Entry>>> imageStrings{"interned strings"};
// Other threads may still be interning while the process exits.
[[clang::no_destroy]] constinit Table<std::vector<Entry>> processStrings;
constinit Mutex processStringsLock{"interned strings"};
[[clang::no_destroy]] constinit heap::YoungSlots<Ref> youngStrings;

void scanStrings(RootSet::Visitor visit) {
  if (!youngStrings.scan(visit)) processStrings.forEachString([&](Ref& string) { string = visit(string.get()); });
}

RootSet weakStrings{RootSet::Strength::Weak, scanStrings};
const heap::CollectorHook forgetOldStrings{heap::CollectorEvent::Finished, [] { youngStrings.forgetOld(); }};

void refillProcessStrings(const std::vector<Entry>& entries) {
  processStrings.assign(entries);
  youngStrings.clear();
  processStrings.forEachString([](Ref& string) { youngStrings.note(string); });
}

/// The interned string with these contents. If there is none, that is `candidate`, which may be null.
Object* findOrAdd(StringContents contents, Object* candidate) {
  uint32_t hash = hashOf(contents);
  if (Object* string = imageStrings->find(contents, hash)) return string;
  std::lock_guard guard(processStringsLock);
  if (Object* string = processStrings.find(contents, hash)) return string;
  if (!candidate) return nullptr;
  if (processStrings.isCrowded()) refillProcessStrings(processStrings.liveEntries());
  youngStrings.note(processStrings.add({hash, candidate}).string);
  return candidate;
}

/// Otherwise a run would copy a saved page to store it.
void fillHashField(Object* string) {
  static constinit KnownField<uint32_t> field{known::string, "hash"};
  uint32_t hash = 0;
  for (char16_t character : toUtf16(string)) hash = 31 * hash + character;
  field.set(string, hash);
}

/// Moves the process's strings, which now lie in the image, to the saved table.
void saveInternedStrings() {
  std::vector<Entry> entries = imageStrings->liveEntries();
  for (Entry entry : processStrings.liveEntries()) {
    fillHashField(entry.string.get());
    entries.push_back(entry);
  }
  // The order in the process's table depends on when collections happened.
  std::ranges::sort(entries, {}, [](Entry entry) { return entry.string.bits; });
  imageStrings->assign(entries);
  refillProcessStrings({});
}
const SnapshotHook saveStrings{SnapshotEvent::Saving, saveInternedStrings};

} // namespace

Result<Object*> internString(Object* string) { return findOrAdd(contentsOf(string), string); }

Result<Object*> internString(std::string_view text) {
  if (isAscii(text)) {
    StringContents contents{{reinterpret_cast<const uint8_t*>(text.data()), text.size()}};
    if (Object* string = findOrAdd(contents, nullptr)) return string;
  }
  return internString(TRY(newString(text)));
}

} // namespace jaot
