#pragma once

#include "driver/common/Package.h"

#include <deque>

namespace jaot {

/// The contents of a file that is yet to be written, as pieces that are not copied.
class FileImage {
public:
  /// The bytes must outlast this.
  Extent append(Bytes bytes, size_t alignment = 1);
  Extent appendCopy(std::string bytes, size_t alignment = 1);
  template <class T> Extent appendArray(std::span<T> array) {
    return appendCopy({reinterpret_cast<const char*>(array.data()), array.size_bytes()}, alignof(T));
  }
  Extent append(const FileImage& other, size_t alignment);
  /// Replaces the first piece with one of the same size.
  void replaceFirst(std::string bytes);

  size_t size() const { return size_; }
  uint64_t hash() const;
  /// False, with errno set, on failure.
  bool writeTo(int descriptor) const;

private:
  std::vector<std::pair<uint64_t, Bytes>> pieces_;
  std::deque<std::string> copies_;
  uint64_t size_ = 0;
};

} // namespace jaot
