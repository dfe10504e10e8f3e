// A table of unsigned numbers, in which each column has only the bits that its largest value needs.
#pragma once

#include "runtime/memory/Metadata.h"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>

namespace jaot {

/// The rows follow this in memory.
template <size_t kColumns> class [[gnu::packed]] PackedRows {
public:
  using Row = std::array<uint32_t, kColumns>;

  static const PackedRows* make(std::span<const Row> rows, Arena& arena) {
    PackedRows header;
    header.count_ = rows.size();
    for (size_t column = 0; column < kColumns; ++column) {
      uint32_t usedBits = 0;
      for (const Row& row : rows) usedBits |= row[column];
      header.rowBits_ += header.widths_[column] = std::bit_width(usedBits);
    }
    size_t size = alignUp(rows.size() * header.rowBits_, CHAR_BIT) / CHAR_BIT;
    auto* made = new (arena.allocate(sizeof header + size, alignof(PackedRows))) PackedRows(header);
    auto* bytes = reinterpret_cast<uint8_t*>(made + 1);
    for (size_t bit = 0; const Row& row : rows)
      for (size_t column = 0; column < kColumns; bit += header.widths_[column++])
        for (uint64_t rest = uint64_t{row[column]} << bit % CHAR_BIT, at = bit / CHAR_BIT; rest; rest >>= CHAR_BIT)
          bytes[at++] |= static_cast<uint8_t>(rest);
    return made;
  }

  size_t size() const { return count_; }
  uint32_t firstColumnOf(size_t row) const { return bitsAt(row * rowBits_, widths_[0]); }

  [[gnu::always_inline]] Row operator[](size_t row) const {
    Row values;
    size_t start = row * rowBits_;
    if (rowBits_ > kMostAtOnce) [[unlikely]] {
      for (size_t column = 0; column < kColumns; start += widths_[column++])
        values[column] = bitsAt(start, widths_[column]);
      return values;
    }
    uint64_t bits = bitsAt(start, rowBits_);
#pragma unroll
    for (size_t column = 0; column < kColumns; bits >>= widths_[column++])
      values[column] = bits & ((uint64_t{1} << widths_[column]) - 1);
    return values;
  }

private:
  /// What one word is sure to hold, wherever in a byte the bits end.
  static constexpr unsigned kMostAtOnce = 64 - (CHAR_BIT - 1);

  uint64_t bitsAt(size_t start, unsigned width) const {
    // The word that ends with their last byte reaches back no further than this header.
    static_assert(sizeof(PackedRows) >= sizeof(uint64_t) && std::endian::native == std::endian::little);
    size_t end = start + width, endByte = (end + CHAR_BIT - 1) / CHAR_BIT;
    uint64_t word = 0;
    std::memcpy(&word, reinterpret_cast<const uint8_t*>(this + 1) + endByte - sizeof word, sizeof word);
    // In two steps, since the width may be 0.
    return word << (-end % CHAR_BIT) >> 1 >> (63 - width);
  }

  static_assert(kColumns * 32 <= UINT8_MAX);
  uint32_t count_ = 0;
  uint8_t rowBits_ = 0, widths_[kColumns] = {};
};

} // namespace jaot
