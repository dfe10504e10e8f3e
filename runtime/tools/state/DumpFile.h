// The file of a heap dump.
#pragma once

#include "frontend/support/ByteWriter.h"

namespace jaot {

/// Only its owner can read it, since it has every secret of the process. It never replaces a file unless asked to, and
/// is removed again if it cannot be completed.
class DumpFile {
public:
  /// A level of 0 leaves it uncompressed.
  Checked<> create(const std::string& path, bool overwrites, unsigned gzipLevel);
  /// After a failure it does nothing.
  void write(Bytes bytes);
  /// Gives the file's size.
  Checked<size_t> close();

private:
  void writeBlock();

  std::string path_, failure_;
  int file_ = -1;
  unsigned gzipLevel_ = 0;
  size_t size_ = 0;
  std::vector<uint8_t> block_;
};

} // namespace jaot
