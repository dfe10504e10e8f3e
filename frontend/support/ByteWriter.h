#pragma once

#include "frontend/support/Support.h"

#include <vector>

namespace jaot {

/// Appends big-endian numbers.
struct ByteWriter {
  std::vector<uint8_t> bytes;

  /// The low `size` bytes of the value.
  ByteWriter& number(uint64_t value, size_t size) {
    while (size--) bytes.push_back(static_cast<uint8_t>(value >> 8 * size));
    return *this;
  }
  ByteWriter& u1(uint64_t value) { return number(value, 1); }
  ByteWriter& u2(uint64_t value) { return number(value, 2); }
  ByteWriter& u4(uint64_t value) { return number(value, 4); }
  ByteWriter& u8(uint64_t value) { return number(value, 8); }

  ByteWriter& add(Bytes more) {
    bytes.insert(bytes.end(), more.begin(), more.end());
    return *this;
  }
};

} // namespace jaot
