// Interned strings, in two tables. Those of the image never move or die, so their table is saved, read without a
// lock and never written. The others are in a weak table that belongs to the process.
#include "frontend/support/Hash.h"
#include "runtime/base/Mutex.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/heap/CollectorHooks.h"
#include "runtime/heap/YoungSlots.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/memory/ProbingTable.h"

#include <algorithm>

namespace jaot {
namespace {

using Entry = ProbedEntry<Ref>;

constinit Saved<ProbingTable<Ref, MetaAllocator>> imageStrings{"interned strings"};
// Other threads may still be interning while the process exits.
[[clang::no_destroy]] constinit ProbingTable<Ref> processStrings;
constinit Mutex processStringsLock{"interned strings"};
[[clang::no_destroy]] constinit heap::YoungSlots<Ref> youngStrings;

void scanStrings(RootSet::Visitor visit) {
  if (!youngStrings.scan(visit)) processStrings.forEachValue([&](Ref& string) { string = visit(string.get()); });
}

RootSet weakStrings{RootSet::Strength::Weak, scanStrings};
const heap::CollectorHook forgetOldStrings{heap::CollectorEvent::Finished, [] { youngStrings.forgetOld(); }};

void refillProcessStrings(const std::vector<Entry>& entries) {
  processStrings.assign(entries);
  youngStrings.clear();
  processStrings.forEachValue([](Ref& string) { youngStrings.note(string); });
}

/// The interned string with these contents. If there is none, that is `candidate`, which may be null.
Object* findOrAdd(StringContents contents, Object* candidate) {
  uint32_t hash = ProbingTable<Ref>::shorten(contentHash(contents.bytes));
  auto isEqual = [&](Object* string) {
    StringContents other = contentsOf(string);
    return other.isLatin1 == contents.isLatin1 && std::ranges::equal(other.bytes, contents.bytes);
  };
  if (Object* string = imageStrings->find(hash, isEqual)) return string;
  std::lock_guard guard(processStringsLock);
  if (Object* string = processStrings.find(hash, isEqual)) return string;
  if (!candidate) return nullptr;
  if (processStrings.isCrowded()) refillProcessStrings(processStrings.liveEntries());
  youngStrings.note(processStrings.add({hash, candidate}).value);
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
    fillHashField(entry.value.get());
    entries.push_back(entry);
  }
  // The order in the process's table depends on when collections happened.
  std::ranges::sort(entries, {}, [](Entry entry) { return entry.value.bits; });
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
