// Zstandard, as the packer uses it.
#pragma once

#include "driver/packing/ClassStreams.h"
#include "frontend/support/Text.h"

#include <memory>
#include <vector>
#include <zstd.h>

namespace jaot {

/// Higher levels of zstd gain under 1% and take twice as long.
constexpr int kUsualLevel = 17;

/// What the chunks of one module have in common, for each of the ClassStreams. Threads may share it.
class Dictionary {
public:
  explicit Dictionary(std::span<const Bytes> chunks);

  /// As Packed::dictionary.
  Bytes packed() const { return bytesOf(packed_); }
  /// Null for a stream with too little to learn from.
  const ZSTD_CDict* forStream(size_t stream) const { return streams_[stream].get(); }

private:
  struct Free {
    void operator()(ZSTD_CDict* dictionary) const { ZSTD_freeCDict(dictionary); }
  };
  std::array<std::unique_ptr<ZSTD_CDict, Free>, kClassStreamCount> streams_;
  std::string packed_;
};

/// Serves one thread.
class Compressor {
public:
  std::string compress(Bytes bytes, int level = kUsualLevel);
  /// One frame for each of the ClassStreams. `dictionary` may be null.
  std::string compressClasses(Bytes classes, const Dictionary* dictionary);

private:
  std::string compressWith(Bytes bytes, const ZSTD_CDict* dictionary, int level);

  std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

} // namespace jaot
