// The records are those of PKWARE's APPNOTE, §4.3.
#include "driver/packing/StoredZip.h"

#include "frontend/jar/Zip.h"
#include "frontend/support/Text.h"
#include "runtime/base/Options.h"

#include <algorithm>
#include <zlib.h>

namespace jaot {
namespace {

std::string little(uint64_t value, size_t width) {
  std::string bytes;
  for (; width--; value >>= 8) bytes += static_cast<char>(value);
  return bytes;
}

/// What an entry's two headers share, from the version that it needs to the length of its extra fields.
std::string describe(const Zip::Entry& entry, Bytes contents) {
  constexpr unsigned kVersion = 10, kNameIsUtf8 = 1 << 11, kStored = 0;
  return concat(little(kVersion, 2), little(kNameIsUtf8, 2), little(kStored, 2), little(entry.modified, 4),
                little(crc32(0, contents.data(), contents.size()), 4), little(contents.size(), 4),
                little(contents.size(), 4), little(entry.name.size(), 2), little(0, 2));
}

} // namespace

Checked<std::string> withEntriesStored(Bytes zip) {
  Zip original = TRY(Zip::open(zip, host.release));
  std::vector<Zip::Entry> entries = original.entries();
  if (entries.size() >= UINT16_MAX) return Error{"it has too many entries"};
  std::ranges::sort(entries, {}, [](const Zip::Entry& entry) {
    return std::tuple(!entry.name.ends_with('/'), entry.name.substr(entry.name.find('/') + 1), entry.name);
  });
  std::string file, directory;
  for (const Zip::Entry& entry : entries) {
    std::vector<uint8_t> contents = TRY(original.read(entry, Zip::Excess::Refuse));
    std::string shared = describe(entry, contents);
    // It has no comment, disk or attributes.
    directory += concat("PK\1\2", shared.substr(0, 2), shared, little(0, 10), little(file.size(), 4), entry.name);
    file += concat("PK\3\4", shared, entry.name, textOf(contents));
  }
  return concat(file, directory, "PK\5\6", little(0, 4), little(entries.size(), 2), little(entries.size(), 2),
                little(directory.size(), 4), little(file.size(), 4), little(0, 2));
}

} // namespace jaot
