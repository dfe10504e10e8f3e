#include "driver/packing/Pack.h"

#include "driver/packing/ClassStreams.h"
#include "runtime/arch/MachineCode.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <zstd.h>

namespace jaot {
namespace {

bool decompress(Bytes frames, std::span<uint8_t> contents) {
  // One context is kept for reuse. A thread that finds it taken makes another.
  static constinit std::atomic<ZSTD_DCtx*> spare = nullptr;
  ZSTD_DCtx* context = spare.exchange(nullptr);
  if (!context) context = ZSTD_createDCtx();
  size_t size = ZSTD_decompressDCtx(context, contents.data(), contents.size(), frames.data(), frames.size());
  ZSTD_freeDCtx(spare.exchange(context));
  return size == contents.size();
}

bool unpackClasses(Bytes data, std::span<uint8_t> contents) {
  std::array<size_t, kClassStreamCount> sizes;
  size_t total = 0;
  Bytes rest = data;
  for (size_t& size : sizes) {
    size_t frame = ZSTD_findFrameCompressedSize(rest.data(), rest.size());
    size = ZSTD_getFrameContentSize(rest.data(), rest.size());
    if (ZSTD_isError(frame) || size > UINT32_MAX) return false;
    rest = rest.subspan(frame);
    total += size;
  }
  auto buffer = std::make_unique_for_overwrite<uint8_t[]>(total);
  if (!decompress(data, {buffer.get(), total})) return false;
  std::array<Bytes, kClassStreamCount> streams;
  for (size_t i = 0, at = 0; i < streams.size(); at += sizes[i++]) streams[i] = {&buffer[at], sizes[i]};
  return joinClasses(streams, contents);
}

} // namespace

Pack::Pack(Bytes bytes) : bytes_(bytes) {
  const auto* count = reinterpret_cast<const uint32_t*>(bytes.last(sizeof(uint32_t)).data());
  chunks_ = {reinterpret_cast<const Chunk*>(count) - *count, *count};
}

const Chunk& Pack::chunkAt(size_t position) const {
  return std::ranges::upper_bound(chunks_, position, {}, &Chunk::start)[-1];
}

void PackBuilder::add(size_t size, Coding coding, Bytes data) {
  uint32_t start = chunks_.empty() ? 0 : chunks_.back().start + chunks_.back().size;
  chunks_.push_back({start, static_cast<uint32_t>(size), static_cast<uint32_t>(bytes_.size()),
                     static_cast<uint32_t>(data.size()), coding});
  bytes_.append(data.begin(), data.end());
}

std::string PackBuilder::finish() {
  uint32_t count = chunks_.size();
  bytes_.resize(alignUp(bytes_.size(), alignof(Chunk)));
  bytes_.append(reinterpret_cast<const char*>(chunks_.data()), count * sizeof(Chunk));
  bytes_.append(reinterpret_cast<const char*>(&count), sizeof count);
  return std::move(bytes_);
}

bool unpackChunk(Coding coding, Bytes data, std::span<uint8_t> contents) {
  switch (coding) {
  case Coding::Stored: return std::ranges::copy(data.first(contents.size()), contents.begin()), true;
  case Coding::Plain: return decompress(data, contents);
  case Coding::MachineCode: return decompress(data, contents) && (processor::rebaseCalls(contents, -1), true);
  case Coding::Classes: return unpackClasses(data, contents);
  default: return false;
  }
}

} // namespace jaot
