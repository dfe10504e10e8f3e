#include "driver/packing/Compression.h"

#include "runtime/base/Checks.h"

#define ZDICT_STATIC_LINKING_ONLY
#include <zdict.h>

namespace jaot {
namespace {

struct Samples {
  std::string bytes;
  std::vector<size_t> sizes;
};

/// Empty if there are too few.
std::string train(const Samples& samples) {
  // A larger share gains little, and must be unpacked before any class of the module.
  constexpr size_t kShare = 32;
  ZDICT_fastCover_params_t parameters{.k = 256, .d = 8, .zParams = {.compressionLevel = kUsualLevel}};
  std::string dictionary(samples.bytes.size() / kShare, 0);
  size_t size = ZDICT_trainFromBuffer_fastCover(dictionary.data(), dictionary.size(), samples.bytes.data(),
                                                samples.sizes.data(), samples.sizes.size(), parameters);
  dictionary.resize(ZDICT_isError(size) ? 0 : size);
  return dictionary;
}

} // namespace

Dictionary::Dictionary(std::span<const Bytes> chunks) {
  std::array<Samples, kClassStreamCount> samples;
  for (Bytes chunk : chunks)
    for (Samples* next = samples.data(); const std::string& stream : splitClasses(chunk)) {
      next->bytes += stream;
      next++->sizes.push_back(stream.size());
    }
  Compressor compressor;
  for (size_t stream = 0; stream < samples.size(); ++stream) {
    std::string trained = train(samples[stream]);
    if (!trained.empty()) streams_[stream].reset(ZSTD_createCDict(trained.data(), trained.size(), kUsualLevel));
    packed_ += compressor.compress(bytesOf(trained));
  }
}

std::string Compressor::compress(Bytes bytes, int level) { return compressWith(bytes, nullptr, level); }

std::string Compressor::compressClasses(Bytes classes, const Dictionary* dictionary) {
  std::string frames;
  for (size_t index = 0; const std::string& stream : splitClasses(classes))
    frames += compressWith(bytesOf(stream), dictionary ? dictionary->forStream(index++) : nullptr, kUsualLevel);
  return frames;
}

std::string Compressor::compressWith(Bytes bytes, const ZSTD_CDict* dictionary, int level) {
  std::string frame(ZSTD_compressBound(bytes.size()), 0);
  size_t size =
      dictionary
          ? ZSTD_compress_usingCDict(context_.get(), frame.data(), frame.size(), bytes.data(), bytes.size(), dictionary)
          : ZSTD_compressCCtx(context_.get(), frame.data(), frame.size(), bytes.data(), bytes.size(), level);
  if (ZSTD_isError(size)) fatal(concat("cannot compress: ", ZSTD_getErrorName(size)));
  return frame.substr(0, size);
}

} // namespace jaot
