// A compressed file, of which any part can be read without the rest: chunks, then their table, then their count.
#pragma once

#include "driver/packing/ClassStreams.h"
#include "frontend/support/Support.h"

#include <map>
#include <memory>
#include <vector>

namespace jaot {

enum class Coding : uint32_t {
  /// Left out of the executable.
  Absent,
  /// As it is, in whole pages that can be mapped. Only a first chunk is.
  Stored,
  /// One zstd frame.
  Plain,
  /// The same, after `processor::rebaseCalls`.
  MachineCode,
  /// One frame for each of the ClassStreams.
  Classes,
};

struct Chunk {
  /// In the file, and in the pack.
  uint32_t start, size, offset, packedSize;
  Coding coding;
  /// In the pack. The size is 0 if it has none.
  uint32_t dictionaryOffset, dictionarySize;
};

/// What a chunk is unpacked from.
struct Packed {
  Coding coding;
  Bytes data;
  /// Classes may have zstd's dictionary for each stream, which many chunks share. It has one frame for each too.
  Bytes dictionary;
};

class Pack {
public:
  explicit Pack(Bytes bytes);

  /// They cover the file, in order.
  std::span<const Chunk> chunks() const { return chunks_; }
  const Chunk& chunkAt(size_t position) const;
  size_t fileSize() const { return chunks_.back().start + chunks_.back().size; }
  Packed packedOf(const Chunk& chunk) const;

private:
  Bytes bytes_;
  std::span<const Chunk> chunks_;
};

class PackBuilder {
public:
  void add(size_t size, const Packed& packed);
  std::string finish();

private:
  std::string bytes_;
  std::vector<Chunk> chunks_;
  std::map<const uint8_t*, uint32_t> dictionaryOffsets_;
};

/// Keeps the dictionaries that it has needed.
class Unpacker {
public:
  /// False if the chunk is absent or damaged. `contents` has the chunk's size.
  bool unpack(const Packed& packed, std::span<uint8_t> contents);

private:
  struct Streams {
    std::unique_ptr<uint8_t[]> buffer;
    std::array<Bytes, kClassStreamCount> parts;

    bool unpack(Bytes frames, const Streams& dictionary);
  };

  bool unpackClasses(const Packed& packed, std::span<uint8_t> contents);

  std::map<const uint8_t*, Streams> dictionaries_;
};

} // namespace jaot
