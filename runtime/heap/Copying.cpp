#include "runtime/heap/Copying.h"

#include "runtime/heap/Heap.h"
#include "runtime/heap/Shape.h"

namespace jaot::heap {
namespace {

/// Just under the size from which the C library uses string instructions: see the header.
constexpr size_t kPiece = 2 * kKiB - kCacheLine;

[[gnu::noinline]] void* copyInPieces(char* to, const char* from, size_t bytes) {
  bool isForward = addressOf(to) - addressOf(from) >= bytes;
  for (size_t done = 0; done < bytes; done += kPiece) {
    size_t piece = std::min(kPiece, bytes - done), offset = isForward ? done : bytes - done - piece;
    std::memmove(to + offset, from + offset, piece);
  }
  return to;
}

[[gnu::noinline]] void* fillInPieces(char* to, int byte, size_t bytes) {
  for (size_t done = 0; done < bytes; done += kPiece) std::memset(to + done, byte, std::min(kPiece, bytes - done));
  return to;
}

} // namespace

void* copyValues(void* to, const void* from, size_t bytes) {
  if (bytes <= kPiece) return std::memmove(to, from, bytes);
  return copyInPieces(static_cast<char*>(to), static_cast<const char*>(from), bytes);
}

void* fillValues(void* to, int byte, size_t bytes) {
  return bytes <= kPiece ? std::memset(to, byte, bytes) : fillInPieces(static_cast<char*>(to), byte, bytes);
}

void copyReferences(Ref* to, const Ref* from, size_t count) {
  if (!count) return;
  // memmove may copy by bytes, and another thread would then see half a reference. Vectors move whole ones.
  using Group [[gnu::vector_size(16), gnu::aligned(alignof(Ref))]] = uint32_t;
  constexpr size_t kGroup = sizeof(Group) / sizeof(Ref);
  auto copyGroup = [&](size_t i) {
    *reinterpret_cast<volatile Group*>(to + i) = *reinterpret_cast<const volatile Group*>(from + i);
  };
  auto copyOne = [&](size_t i) { *static_cast<volatile uint32_t*>(&to[i].bits) = from[i].bits; };
  if (addressOf(to) - addressOf(from) >= count * sizeof(Ref)) {
    size_t i = 0;
    for (; i + kGroup <= count; i += kGroup) copyGroup(i);
    for (; i < count; ++i) copyOne(i);
  } else {
    size_t i = count;
    for (; i >= kGroup; i -= kGroup) copyGroup(i - kGroup);
    for (; i > 0; --i) copyOne(i - 1);
  }
  uint8_t *first = cardOf(addressOf(to)), *last = cardOf(addressOf(to + count - 1));
  *first = *last = kDirtyCard;
  if (last - first > 1) std::fill(first, last, kDirtyCard);
}

} // namespace jaot::heap
