// A chunk is a header and then events. The header points to the newest metadata event, and to the newest of a chain of
// checkpoint events, which hold the constants.
#include "runtime/tools/recorder/Chunks.h"

#include "runtime/base/Writing.h"
#include "runtime/os/Futex.h"
#include "runtime/threads/Thread.h"
#include "runtime/tools/recorder/Constants.h"
#include "runtime/tools/recorder/Writers.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace jaot::recorder::chunks {
namespace {

constexpr int64_t kMetadataEvent = 0, kCheckpointEvent = 1;
enum CheckpointKind : uint8_t { kGeneric = 0, kFlush = 1, kHeader = 2 };
constexpr size_t kHeaderBytes = 68, kStateAt = 64;
constexpr uint8_t kFinished = 0, kUpdating = 255;
/// Estimates: a block is worth a system call, and the limit is seconds of events at any likely rate.
constexpr size_t kBlockBytes = 256 * kKiB, kMostWaitingBytes = 64 * kMiB;

/// Guarded by `dataLock`.
struct Waiting {
  std::deque<std::vector<uint8_t>> blocks;
  size_t bytes = 0, lostBytes = 0, totalLostBytes = 0;
  bool hasFile = false;
  std::vector<uint8_t> metadata;
  int64_t metadataId = 0;
};
[[clang::no_destroy]] Waiting waiting;

/// What one write takes from there.
struct Batch {
  std::deque<std::vector<uint8_t>> blocks;
  Encoder constants;
  std::vector<uint8_t> metadata;
  int64_t metadataId = 0;
};

class ChunkFile {
public:
  void open(const std::string& path) {
    path_ = path;
    file_ = ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE);
    if (file_ < 0) fail();
    size = checkpointAt_ = metadataAt_ = 0;
    metadataId = 0;
    add(header(kHeaderBytes, state_).bytes);
  }

  void addEvents(const Batch& batch) {
    for (const std::vector<uint8_t>& block : batch.blocks) add(block);
  }

  /// After this the file is whole, as far as it goes.
  void addAll(const Batch& batch, bool isLast) {
    addEvents(batch);
    add(checkpoint(kGeneric, batch.constants).bytes);
    if (batch.metadataId != std::exchange(metadataId, batch.metadataId)) {
      metadataAt_ = size;
      Encoder body;
      body.integer(kMetadataEvent).integer(nanosOn(CLOCK_MONOTONIC)).integer(0).integer(metadataId).add(batch.metadata);
      add(Encoder().event(body).bytes);
    }
    state_ = state_ % (kUpdating - 1) + 1;
    addHeaderCopy(isLast ? kFinished : state_);
    std::vector<uint8_t> bytes = header(size, kUpdating).bytes;
    // A reader takes the header for sound if the state is the same before and after it.
    overwrite(kStateAt, {&kUpdating, 1});
    overwrite(0, bytes);
    overwrite(kStateAt, {isLast ? &kFinished : &state_, 1});
    if (isLast && file_ >= 0) close(std::exchange(file_, -1));
  }

  std::atomic<size_t> size = 0;
  int64_t metadataId = 0, startTicks = 0;
  std::atomic<int64_t> startTime = 0;

private:
  ByteWriter header(size_t chunkBytes, uint8_t state) const {
    constexpr uint16_t kMajor = 2, kMinor = 1, kHasCompressedIntegers = 1, kIsFinal = 2;
    ByteWriter out;
    out.add(bytesOf("FLR")).u1(0).u2(kMajor).u2(kMinor).u8(chunkBytes).u8(checkpointAt_).u8(metadataAt_);
    out.u8(startTime).u8(nanosOn(CLOCK_MONOTONIC) - startTicks).u8(startTicks).u8(kNanosPerSecond);
    return out.u1(state).u1(0).u2(kHasCompressedIntegers | (isFinal ? kIsFinal : 0));
  }

  /// It is to be added next.
  Encoder checkpoint(uint8_t kind, const Encoder& pools) {
    size_t earlier = std::exchange(checkpointAt_, size);
    Encoder body;
    body.integer(kCheckpointEvent).integer(nanosOn(CLOCK_MONOTONIC)).integer(0);
    body.integer(earlier ? static_cast<int64_t>(earlier - size) : 0).u1(kind).add(pools.bytes);
    return Encoder().event(body);
  }

  /// A stream over JMX gets only what is appended, and so learns of the header from this.
  void addHeaderCopy(uint8_t state) {
    Encoder pools;
    pools.integer(1).integer(typeIdOf("jdk.types.ChunkHeader")).integer(1).integer(1).integer(kHeaderBytes);
    pools.add(std::array<uint8_t, kHeaderBytes>{});
    std::vector<uint8_t> event = checkpoint(kFlush | kHeader, pools).bytes;
    std::ranges::copy(header(size + event.size(), state).bytes, event.end() - kHeaderBytes);
    add(event);
  }

  void add(Bytes bytes) {
    if (file_ >= 0 && !writeAll(file_, bytes)) fail();
    size += bytes.size();
  }

  void overwrite(off_t offset, Bytes bytes) {
    if (file_ >= 0 && pwrite(file_, bytes.data(), bytes.size(), offset) < 0) fail();
  }

  /// The file is emptied, since a part of a chunk would spoil any recording that it went into.
  void fail() {
    writeAll(STDERR_FILENO, concat("jaot: warning: the flight recorder cannot write ", printableLine(path_), ": ",
                                   std::strerror(errno), '\n'));
    if (file_ < 0) return;
    [[maybe_unused]] int ignored = ftruncate(file_, 0);
    close(std::exchange(file_, -1));
  }

  std::string path_;
  int file_ = -1;
  size_t checkpointAt_ = 0, metadataAt_ = 0;
  uint8_t state_ = 1;
};

constinit Mutex fileLock{"flight recorder's file"};
[[clang::no_destroy]] ChunkFile chunk;

/// The world may be stopped meanwhile: nothing here touches the heap.
void withFile(FunctionRef<void()> work) {
  Thread::current().blocking([&] {
    std::lock_guard guard(fileLock);
    work();
  });
}

Batch takeAll(bool endsChunk) {
  std::lock_guard guard(dataLock);
  writers::drainAll();
  if (size_t lost = std::exchange(waiting.lostBytes, 0)) {
    const Type& type = *findType("jdk.DataLoss");
    Record values{{"startTime", nanosOn(CLOCK_MONOTONIC)}, {"amount", lost}, {"total", waiting.totalLostBytes += lost}};
    append(Encoder().event(Encoder().integer(type.id).record(type, values)).bytes);
  }
  Batch batch{std::exchange(waiting.blocks, {}), constants::takeUnwritten(), {}, waiting.metadataId};
  if (chunk.metadataId != waiting.metadataId) batch.metadata = waiting.metadata;
  waiting.bytes = 0;
  if (endsChunk) constants::startChunk();
  return batch;
}

bool hasFile() {
  std::lock_guard guard(dataLock);
  return waiting.hasFile;
}

void markStart() {
  // The library tells chunks apart by this.
  chunk.startTime = std::max(nanosOn(CLOCK_REALTIME), chunk.startTime + 1);
  chunk.startTicks = nanosOn(CLOCK_MONOTONIC);
}

} // namespace

void append(Bytes events) {
  ASSERT(dataLock.isHeld());
  if (events.empty()) return;
  if (waiting.blocks.empty() || waiting.blocks.back().size() >= kBlockBytes) waiting.blocks.emplace_back();
  waiting.blocks.back().insert(waiting.blocks.back().end(), events.begin(), events.end());
  waiting.bytes += events.size();
  for (size_t most = waiting.hasFile ? kMostWaitingBytes : mostMemoryBytes.load();
       waiting.bytes > most && waiting.blocks.size() > 1;) {
    waiting.bytes -= waiting.blocks.front().size();
    if (waiting.hasFile) waiting.lostBytes += waiting.blocks.front().size();
    waiting.blocks.pop_front();
  }
}

void setMetadata(Bytes description) {
  std::lock_guard guard(dataLock);
  learnTypes(description);
  waiting.metadata.assign(description.begin(), description.end());
  ++waiting.metadataId;
}

void setOutput(const std::string& path) {
  withFile([&] {
    bool hadFile = hasFile();
    if (hadFile) chunk.addAll(takeAll(/*endsChunk=*/true), /*isLast=*/true);
    // What has been kept in memory belongs to the chunk that began with it.
    std::unique_lock guard(dataLock);
    bool continuesMemory = !hadFile && chunk.startTime && waiting.bytes;
    waiting.hasFile = !path.empty();
    guard.unlock();
    continuesMemory ? void(++chunk.startTime) : markStart();
    if (!path.empty()) chunk.open(path);
  });
}

void flush() {
  withFile([] {
    if (hasFile()) chunk.addAll(takeAll(/*endsChunk=*/false), /*isLast=*/false);
  });
}

void spill() {
  withFile([] {
    std::unique_lock guard(dataLock);
    if (!waiting.hasFile || waiting.bytes < kBlockBytes) return;
    Batch batch{std::exchange(waiting.blocks, {})};
    waiting.bytes = 0;
    guard.unlock();
    chunk.addEvents(batch);
  });
}

int64_t startTime() { return chunk.startTime; }
bool isFull() { return chunk.size > mostFileBytes && hasFile(); }

} // namespace jaot::recorder::chunks
