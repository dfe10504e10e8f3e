// A compressed file, of which any part can be read without the rest: chunks, then their table, then their count.
#pragma once

#include "frontend/support/Support.h"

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
};

class Pack {
public:
  explicit Pack(Bytes bytes);

  /// They cover the file, in order.
  std::span<const Chunk> chunks() const { return chunks_; }
  const Chunk& chunkAt(size_t position) const;
  size_t fileSize() const { return chunks_.back().start + chunks_.back().size; }
  Bytes dataOf(const Chunk& chunk) const { return bytes_.subspan(chunk.offset, chunk.packedSize); }

private:
  Bytes bytes_;
  std::span<const Chunk> chunks_;
};

class PackBuilder {
public:
  void add(size_t size, Coding coding, Bytes data);
  std::string finish();

private:
  std::string bytes_;
  std::vector<Chunk> chunks_;
};

/// False if the chunk is absent or damaged. `contents` has the chunk's size.
bool unpackChunk(Coding coding, Bytes data, std::span<uint8_t> contents);

} // namespace jaot
