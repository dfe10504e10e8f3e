// The records are those of PKWARE's APPNOTE, §4.3.
#include "frontend/jar/Zip.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <cstring>
#include <zlib.h>

namespace jaot {
namespace {

struct Record {
  std::string_view signature;
  uint64_t size;
};
constexpr Record kLocal{"PK\3\4", 30}, kCentral{"PK\1\2", 46}, kEnd{"PK\5\6", 22}, kEnd64{"PK\6\6", 56},
    kLocator{"PK\6\7", 20};

/// A field with one of these values has its real one in a Zip64 record.
constexpr uint64_t kWide16 = 0xffff, kWide32 = 0xffff'ffff;
constexpr unsigned kZip64Tag = 1, kEncrypted = 1, kStored = 0, kDeflated = 8;

/// From this release, a Zip64 field must hold just the values that its header asks for.
constexpr unsigned kFirstExactRelease = 25;
/// Only this release accepts an end record that counts more entries than the directory could hold.
constexpr unsigned kReleaseThatTakesAnyCount = 21;

uint64_t little(Bytes bytes, size_t at, unsigned width) {
  uint64_t value = 0;
  while (width--) value = value << 8 | bytes[at + width];
  return value;
}

bool isAt(Bytes file, uint64_t at, Record record) {
  return at <= file.size() && file.size() - at >= record.size &&
         std::memcmp(&file[at], record.signature.data(), record.signature.size()) == 0;
}

/// RFC 3629: the shortest form, and no surrogates.
bool isUtf8(Bytes text) {
  constexpr uint32_t kLeastOfLength[] = {0, 0, 0x80, 0x800, 0x1'0000};
  for (size_t at = 0; at < text.size();) {
    uint8_t first = text[at++];
    unsigned length = std::countl_one(first);
    if (length == 0) continue;
    if (length == 1 || length > 4 || text.size() - at < length - 1) return false;
    uint32_t point = first & 0x7f >> length;
    for (size_t end = at + length - 1; at < end; ++at) {
      if (std::countl_one(text[at]) != 1) return false;
      point = point << 6 | (text[at] & 0x3f);
    }
    if (point < kLeastOfLength[length] || point > 0x10'ffff || (point >= 0xd800 && point < 0xe000)) return false;
  }
  return true;
}

/// Where the central directory ends, and what the end record says of it.
struct Directory {
  uint64_t end, count, size, offset;

  bool fits() const { return size <= end && offset <= end - size; }
  uint64_t position() const { return end - size; }
  uint64_t startOfZip() const { return position() - offset; }
};

/// The Zip64 record counts only where it agrees with the plain one.
Directory widened(Bytes file, Directory plain) {
  if (plain.end < kLocator.size || !isAt(file, plain.end - kLocator.size, kLocator)) return plain;
  uint64_t at = little(file, plain.end - kLocator.size + 8, 8);
  if (!isAt(file, at, kEnd64)) return plain;
  Directory wide{at, little(file, at + 32, 8), little(file, at + 40, 8), little(file, at + 48, 8)};
  bool agrees = (plain.count == wide.count || plain.count == kWide16) &&
                (plain.size == wide.size || plain.size == kWide32) &&
                (plain.offset == wide.offset || plain.offset == kWide32);
  return agrees ? wide : plain;
}

/// The last end record that reaches to the end of the file, or else points at real headers.
std::optional<Directory> findDirectory(Bytes file, bool& hasStrayEnd) {
  // Java searches in blocks, and so a little further back than the longest comment.
  constexpr uint64_t kMostAfterRecord = 65'614;
  for (uint64_t after = 0; after <= kMostAfterRecord && after + kEnd.size <= file.size(); ++after) {
    uint64_t at = file.size() - kEnd.size - after;
    if (!isAt(file, at, kEnd)) continue;
    Directory plain{at, little(file, at + 10, 2), little(file, at + 12, 4), little(file, at + 16, 4)};
    uint64_t commentSize = little(file, at + 20, 2);
    hasStrayEnd = commentSize != after;
    if (hasStrayEnd &&
        !(plain.fits() && isAt(file, plain.position(), kCentral) && isAt(file, plain.startOfZip(), kLocal)))
      continue;
    if (commentSize > after) break;
    return widened(file, plain);
  }
  return std::nullopt;
}

/// Takes the values that did not fit an entry's header from its first Zip64 field, and checks all its extra fields.
Checked<> readExtraFields(Bytes fields, Zip::Entry& entry, bool hasWideDisk, unsigned release) {
  std::vector<uint64_t*> wide;
  for (uint64_t* value : {&entry.size, &entry.packedSize, &entry.localHeader})
    if (*value == kWide32) wide.push_back(value);
  size_t exactSize = 8 * wide.size() + (hasWideDisk ? 4 : 0);
  bool isExact = release >= kFirstExactRelease, hasWideSize = entry.size == kWide32 || entry.packedSize == kWide32;
  if (isExact && fields.empty() && exactSize) return Error{"a Zip64 field is missing"};

  for (bool isFirst = true; fields.size() >= 4;) {
    uint64_t tag = little(fields, 0, 2), size = little(fields, 2, 2);
    if (size > fields.size() - 4) return Error{"an extra field is too long"};
    Bytes field = fields.subspan(4, size);
    fields = fields.subspan(4 + size);
    if (tag != kZip64Tag) continue;
    bool isUsual = size ? size == 8 || size == 16 || size == 24 || size == 28 : !hasWideSize;
    if (isExact ? size != exactSize : !isUsual) return Error{"a Zip64 field has the wrong size"};
    for (size_t index = 0; index < std::min<size_t>(wide.size(), size / 8); ++index) {
      uint64_t value = little(field, 8 * index, 8);
      if (value > INT64_MAX && (isExact || wide[index] != &entry.localHeader))
        return Error{"a Zip64 field is out of range"};
      if (isFirst) *wide[index] = value;
    }
    isFirst = false;
  }
  return {};
}

/// Consumes one header of the central directory.
Checked<Zip::Entry> takeEntry(Bytes& directory, unsigned release) {
  if (!isAt(directory, 0, kCentral)) return Error{"the central directory is broken"};
  uint64_t nameSize = little(directory, 28, 2), extraSize = little(directory, 30, 2),
           commentSize = little(directory, 32, 2), headerSize = kCentral.size + nameSize + extraSize + commentSize;
  if (headerSize > directory.size() || (release >= kFirstExactRelease && headerSize > UINT16_MAX))
    return Error{"a header is too long"};
  Bytes header = directory.first(headerSize), name = header.subspan(kCentral.size, nameSize);
  directory = directory.subspan(headerSize);

  uint64_t method = little(header, 10, 2);
  if (little(header, 8, 2) & kEncrypted) return Error{"an entry is encrypted"};
  if (method != kStored && method != kDeflated) return Error{concat("an entry has the compression method ", method)};
  if (!isUtf8(name) || !isUtf8(header.last(commentSize))) return Error{"a name or comment is not in UTF-8"};
  Zip::Entry entry{.name = {reinterpret_cast<const char*>(name.data()), name.size()},
                   .size = little(header, 24, 4),
                   .packedSize = little(header, 20, 4),
                   .localHeader = little(header, 42, 4),
                   .modified = static_cast<uint32_t>(little(header, 12, 4)),
                   .isDeflated = method == kDeflated};
  TRY(readExtraFields(header.subspan(kCentral.size + nameSize, extraSize), entry, little(header, 34, 2) == kWide16,
                      release));
  return entry;
}

/// Gives how much of `output` was filled.
Checked<size_t> inflateInto(Bytes packed, std::span<uint8_t> output) {
  z_stream stream{.next_in = const_cast<uint8_t*>(packed.data()),
                  .avail_in = static_cast<uInt>(std::min<size_t>(packed.size(), UINT_MAX)),
                  .next_out = output.data(),
                  .avail_out = static_cast<uInt>(output.size())};
  int status = inflateInit2(&stream, -MAX_WBITS);
  if (status == Z_OK) status = inflate(&stream, Z_FINISH);
  // Java adds a zero byte to a stream that ends too soon.
  uint8_t zero = 0;
  if (status == Z_BUF_ERROR && stream.avail_in == 0) {
    stream.next_in = &zero;
    stream.avail_in = 1;
    status = inflate(&stream, Z_FINISH);
  }
  inflateEnd(&stream);
  if (status != Z_STREAM_END && status != Z_BUF_ERROR) return Error{zError(status)};
  return stream.total_out;
}

} // namespace

Checked<Zip> Zip::open(Bytes file, unsigned release) {
  Zip zip;
  zip.file_ = file;
  std::optional<Directory> directory = findDirectory(file, zip.hasStrayEnd_);
  if (!directory) return Error{"it has no end record"};
  if (directory->end == 0) return zip;
  // The count is only a hint, since old writers let it wrap around.
  if (!directory->fits() ||
      (release != kReleaseThatTakesAnyCount && directory->count > directory->size / kCentral.size))
    return Error{"its end record is wrong"};
  zip.start_ = directory->startOfZip();
  for (Bytes rest = file.subspan(directory->position(), directory->size); !rest.empty();)
    zip.entries_.push_back(TRY(takeEntry(rest, release)));
  return zip;
}

Checked<std::vector<uint8_t>> Zip::read(const Entry& entry, Excess excess) const {
  uint64_t header = start_ + entry.localHeader;
  if (entry.localHeader > file_.size() || !isAt(file_, header, kLocal)) return Error{"it has no local header"};
  uint64_t start = header + kLocal.size + little(file_, header + 26, 2) + little(file_, header + 28, 2);
  Bytes packed = file_.subspan(std::min<uint64_t>(start, file_.size()));
  packed = packed.first(std::min<uint64_t>(packed.size(), entry.packedSize));

  // One extra byte reveals an entry that is longer than recorded, and gives zlib somewhere to write even for an empty
  // entry.
  std::vector<uint8_t> bytes(entry.size + 1);
  size_t filled = std::min(packed.size(), bytes.size());
  if (entry.isDeflated)
    filled = TRY(inflateInto(packed, bytes));
  else
    std::ranges::copy(packed.first(filled), bytes.begin());
  if (filled < entry.size || (filled > entry.size && excess == Excess::Refuse))
    return Error{"its size is not the recorded one"};
  bytes.pop_back();
  return bytes;
}

} // namespace jaot
