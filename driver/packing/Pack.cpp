#include "driver/packing/Pack.h"

#include "runtime/arch/MachineCode.h"

#include <algorithm>
#include <atomic>
#include <zstd.h>

namespace jaot {
namespace {

bool decompress(Bytes frames, std::span<uint8_t> contents, Bytes dictionary = {}) {
  // One context is kept for reuse. A thread that finds it taken makes another.
  static constinit std::atomic<ZSTD_DCtx*> spare = nullptr;
  ZSTD_DCtx* context = spare.exchange(nullptr);
  if (!context) context = ZSTD_createDCtx();
  size_t size = ZSTD_decompress_usingDict(context, contents.data(), contents.size(), frames.data(), frames.size(),
                                          dictionary.data(), dictionary.size());
  ZSTD_freeDCtx(spare.exchange(context));
  return size == contents.size();
}

} // namespace

Pack::Pack(Bytes bytes) : bytes_(bytes) {
  const auto* count = reinterpret_cast<const uint32_t*>(bytes.last(sizeof(uint32_t)).data());
  chunks_ = {reinterpret_cast<const Chunk*>(count) - *count, *count};
}

const Chunk& Pack::chunkAt(size_t position) const {
  return std::ranges::upper_bound(chunks_, position, {}, &Chunk::start)[-1];
}

Packed Pack::packedOf(const Chunk& chunk) const {
  return {chunk.coding, bytes_.subspan(chunk.offset, chunk.packedSize),
          chunk.dictionarySize ? bytes_.subspan(chunk.dictionaryOffset, chunk.dictionarySize) : Bytes()};
}

void PackBuilder::add(size_t size, const Packed& packed) {
  auto [coding, data, dictionary] = packed;
  auto [place, isNew] = dictionaryOffsets_.try_emplace(dictionary.data(), bytes_.size());
  if (isNew) bytes_.append(dictionary.begin(), dictionary.end());
  uint32_t start = chunks_.empty() ? 0 : chunks_.back().start + chunks_.back().size;
  chunks_.push_back({start, static_cast<uint32_t>(size), static_cast<uint32_t>(bytes_.size()),
                     static_cast<uint32_t>(data.size()), coding, place->second,
                     static_cast<uint32_t>(dictionary.size())});
  bytes_.append(data.begin(), data.end());
}

std::string PackBuilder::finish() {
  uint32_t count = chunks_.size();
  bytes_.resize(alignUp(bytes_.size(), alignof(Chunk)));
  bytes_.append(reinterpret_cast<const char*>(chunks_.data()), count * sizeof(Chunk));
  bytes_.append(reinterpret_cast<const char*>(&count), sizeof count);
  return std::move(bytes_);
}

bool Unpacker::Streams::unpack(Bytes frames, const Streams& dictionary) {
  std::array<size_t, kClassStreamCount> sizes;
  size_t total = 0;
  for (size_t i = 0; i < parts.size(); total += sizes[i++]) {
    size_t frame = ZSTD_findFrameCompressedSize(frames.data(), frames.size());
    sizes[i] = ZSTD_getFrameContentSize(frames.data(), frames.size());
    if (ZSTD_isError(frame) || sizes[i] > UINT32_MAX) return false;
    parts[i] = std::exchange(frames, frames.subspan(frame)).first(frame);
  }
  buffer = std::make_unique_for_overwrite<uint8_t[]>(total);
  for (size_t i = 0, at = 0; i < parts.size(); at += sizes[i++]) {
    std::span part(buffer.get() + at, sizes[i]);
    if (!decompress(std::exchange(parts[i], part), part, dictionary.parts[i])) return false;
  }
  return true;
}

bool Unpacker::unpackClasses(const Packed& packed, std::span<uint8_t> contents) {
  auto [dictionary, isNew] = dictionaries_.try_emplace(packed.dictionary.data());
  if (isNew && !packed.dictionary.empty() && !dictionary->second.unpack(packed.dictionary, {}))
    return dictionaries_.erase(dictionary), false;
  Streams streams;
  return streams.unpack(packed.data, dictionary->second) && joinClasses(streams.parts, contents);
}

bool Unpacker::unpack(const Packed& packed, std::span<uint8_t> contents) {
  Bytes data = packed.data;
  switch (packed.coding) {
  case Coding::Stored: return std::ranges::copy(data.first(contents.size()), contents.begin()), true;
  case Coding::Plain: return decompress(data, contents);
  case Coding::MachineCode: return decompress(data, contents) && (processor::rebaseCalls(contents, -1), true);
  case Coding::Classes: return unpackClasses(packed, contents);
  default: return false;
  }
}

} // namespace jaot
