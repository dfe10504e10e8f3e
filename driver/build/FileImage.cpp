#include "driver/build/FileImage.h"

#include "driver/common/Files.h"
#include "frontend/support/Hash.h"
#include "frontend/support/Text.h"

#include <algorithm>
#include <unistd.h>

namespace jaot {

Extent FileImage::append(Bytes bytes, size_t alignment) {
  Extent extent{alignUp(size_, alignment), bytes.size()};
  pieces_.emplace_back(extent.offset, bytes);
  size_ = extent.offset + extent.size;
  return extent;
}

Extent FileImage::appendCopy(std::string bytes, size_t alignment) {
  return append(bytesOf(copies_.emplace_back(std::move(bytes))), alignment);
}

Extent FileImage::append(const FileImage& other, size_t alignment) {
  Extent extent{alignUp(size_, alignment), other.size_};
  for (auto [offset, bytes] : other.pieces_) pieces_.emplace_back(extent.offset + offset, bytes);
  size_ = extent.offset + extent.size;
  return extent;
}

void FileImage::replaceFirst(std::string bytes) { pieces_[0].second = bytesOf(copies_.emplace_back(std::move(bytes))); }

uint64_t FileImage::hash() const {
  std::string hashes;
  for (auto [offset, bytes] : pieces_) hashes += concat(offset, ':', contentHash(bytes), ' ');
  return contentHash(hashes);
}

bool FileImage::writeTo(int descriptor) const {
  return std::ranges::all_of(pieces_, [&](const auto& piece) {
    return lseek(descriptor, piece.first, SEEK_SET) >= 0 && writeAll(descriptor, piece.second);
  });
}

} // namespace jaot
