#include "runtime/heap/Copying.h"

#include "runtime/heap/Shape.h"

namespace jaot::heap {
namespace {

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

} // namespace jaot::heap
