#pragma once

#include "frontend/support/Support.h"

namespace jaot {

/// Reads big-endian numbers. Past the end it yields zeros and remembers, so that callers need to check only once.
class ByteReader {
public:
  explicit ByteReader(Bytes bytes) : at_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  uint8_t u1() { return skip(1) ? at_[-1] : 0; }
  uint16_t u2() { return skip(2) ? readBig16(at_ - 2) : 0; }
  uint32_t u4() { return skip(4) ? readBig32(at_ - 4) : 0; }
  bool skip(size_t count) {
    if (count > remaining()) [[unlikely]] {
      at_ = end_;
      truncated_ = true;
      return false;
    }
    at_ += count;
    return true;
  }
  /// Goes back to an earlier position.
  void rewind(const uint8_t* position) { at_ = position; }

  const uint8_t* position() const { return at_; }
  size_t remaining() const { return end_ - at_; }
  bool truncated() const { return truncated_; }

private:
  const uint8_t *at_, *end_;
  bool truncated_ = false;
};

} // namespace jaot
