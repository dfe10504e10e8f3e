// Reads a zip file as java.util.zip does, since that decides what a class loader finds. Checksums, disk numbers and the
// names in local headers and extra fields are ignored.
#pragma once

#include "frontend/support/Support.h"

#include <vector>

namespace jaot {

class Zip {
public:
  struct Entry {
    std::string_view name;
    uint64_t size, packedSize, localHeader;
    /// The date and the time, as in MS-DOS.
    uint32_t modified;
    bool isDeflated;
  };

  /// The result points into `file`. What is refused depends a little on Java's `release`.
  static Checked<Zip> open(Bytes file, unsigned release);

  /// In the order of the central directory.
  const std::vector<Entry>& entries() const { return entries_; }
  /// Whether the end record and its comment stop elsewhere than the file does.
  bool hasStrayEnd() const { return hasStrayEnd_; }

  /// What to do about an entry that unpacks to more than its recorded size.
  enum class Excess : uint8_t { Ignore, Refuse };
  Checked<std::vector<uint8_t>> read(const Entry& entry, Excess excess) const;

private:
  Bytes file_;
  /// The length of what precedes the zip, such as a launch script.
  uint64_t start_ = 0;
  std::vector<Entry> entries_;
  bool hasStrayEnd_ = false;
};

} // namespace jaot
