// A table of unsigned numbers, in which each column has only the bits that its largest value needs.
#pragma once

#include "runtime/memory/Metadata.h"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>

namespace jaot {

template <size_t kColumns> class PackedRows {
public:
  using Row = std::array<uint32_t, kColumns>;

  PackedRows() = default;
  PackedRows(std::span<const Row> rows, Arena& arena) {
    Header header{.count = static_cast<uint32_t>(rows.size())};
    for (size_t column = 0, end = 0; column < kColumns; ++column) {
      uint32_t usedBits = 0;
      for (const Row& row : rows) usedBits |= row[column];
      header.ends[column] = end += std::bit_width(usedBits);
    }
    size_t size = alignUp(rows.size() * header.rowBits(), CHAR_BIT) / CHAR_BIT;
    auto* made = new (arena.allocate(sizeof header + size, alignof(Header))) Header(header);
    auto* bytes = reinterpret_cast<uint8_t*>(made + 1);
    for (size_t bit = 0; const Row& row : rows)
      for (size_t column = 0; column < kColumns; bit += header.widthOf(column++))
        for (uint64_t rest = uint64_t{row[column]} << bit % CHAR_BIT, at = bit / CHAR_BIT; rest; rest >>= CHAR_BIT)
          bytes[at++] |= static_cast<uint8_t>(rest);
    header_ = made;
  }

  size_t size() const { return header_->count; }

  uint32_t at(size_t row, size_t column) const {
    // The word that ends with the number's last byte reaches back no further than the header.
    static_assert(sizeof(Header) >= sizeof(uint64_t) && std::endian::native == std::endian::little);
    size_t end = row * header_->rowBits() + header_->ends[column], wordEnd = alignUp(end, CHAR_BIT);
    uint64_t word = 0;
    std::memcpy(&word, reinterpret_cast<const uint8_t*>(header_ + 1) + wordEnd / CHAR_BIT - sizeof word, sizeof word);
    // In two steps, since a column may have no bits.
    return word << (wordEnd - end) >> 1 >> (63 - header_->widthOf(column));
  }

  Row operator[](size_t row) const {
    Row values;
    for (size_t column = 0; column < kColumns; ++column) values[column] = at(row, column);
    return values;
  }

private:
  struct [[gnu::packed]] Header {
    uint32_t count = 0;
    /// The bit of a row at which each column ends.
    uint8_t ends[std::max<size_t>(kColumns, 4)] = {};
    static_assert(kColumns * 32 <= UINT8_MAX);

    unsigned rowBits() const { return ends[kColumns - 1]; }
    unsigned widthOf(size_t column) const { return ends[column] - (column ? ends[column - 1] : 0); }
  };

  MetaPtr<const Header> header_;
};

} // namespace jaot
