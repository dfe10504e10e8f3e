#include "driver/launcher/Unpacking.h"

#include "driver/common/Files.h"
#include "driver/packing/Pack.h"
#include "runtime/base/Mutex.h"
#include "runtime/memory/Layout.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <set>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

namespace jaot::embedded {
namespace {

bool unpack(Unpacker& unpacker, Bytes pack, const Chunk& chunk, uint8_t* contents) {
  Packed packed = Pack(pack).packedOf(chunk);
  bool isUnpacked = unpacker.unpack(packed, {contents, chunk.size});
  discardAround(packed.data, pack);
  return isUnpacked;
}

/// The view is address space for the whole unpacked file. Many chunks are read only once, so a chunk is first unpacked
/// into a buffer that all share, and into the view only when it is needed again.
class PackedFile {
public:
  PackedFile(const EmbeddedFile& file, uint8_t* view)
      : packed_(bytesAt(file.contents)), pack_(packed_), uses_(pack_.chunks().size()), view_(view) {}

  uint8_t* view() const { return view_; }

  /// An image's index is used in place: mapped if it is stored, and else unpacked straight into the view.
  void prepareIndex(FilePlace place) {
    uses_[0] = Use::Once;
    if (pack_.chunks()[0].coding != Coding::Stored) return;
    if (mmap(view_, pack_.chunks()[0].packedSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, place.descriptor,
             place.position) == MAP_FAILED)
      fatal(concat("cannot map the JDK's modules: ", std::strerror(errno)));
    uses_[0] = Use::InView;
  }

  bool read(size_t position, std::span<uint8_t> contents) {
    while (!contents.empty()) {
      const Chunk& chunk = pack_.chunkAt(position);
      if (contents.data() == view_ + position) makeWritable(chunk);
      const uint8_t* source = contentsOf(chunk);
      if (!source) return false;
      source += position - chunk.start;
      size_t count = std::min<size_t>(contents.size(), chunk.start + chunk.size - position);
      if (source != contents.data()) std::memcpy(contents.data(), source, count);
      position += count;
      contents = contents.subspan(count);
    }
    return true;
  }

private:
  enum class Use : uint8_t { None, Once, InView };

  /// A view that was writable as a whole would count against a limit on the process's data.
  void makeWritable(const Chunk& chunk) {
    if (writable_.insert(&chunk).second) commitSpaceOrDie(reinterpret_cast<uintptr_t>(view_ + chunk.start), chunk.size);
  }

  const uint8_t* contentsOf(const Chunk& chunk) {
    Use& use = uses_[&chunk - pack_.chunks().data()];
    if (use == Use::InView) return view_ + chunk.start;
    if (chunk.coding == Coding::Absent) return nullptr;
    if (chunk.coding == Coding::Stored) return pack_.packedOf(chunk).data.data();
    if (buffered_ == &chunk) return buffer_.data();
    if (use == Use::None) {
      buffer_.resize(std::max<size_t>(buffer_.size(), chunk.size));
      buffered_ = &chunk;
    } else {
      makeWritable(chunk);
    }
    uint8_t* contents = use == Use::None ? buffer_.data() : view_ + chunk.start;
    if (!unpack(unpacker_, packed_, chunk, contents)) fatal("this executable is damaged");
    use = use == Use::None ? Use::Once : Use::InView;
    return contents;
  }

  Bytes packed_;
  Pack pack_;
  Unpacker unpacker_;
  std::vector<Use> uses_;
  uint8_t* view_;
  std::vector<uint8_t> buffer_;
  const Chunk* buffered_ = nullptr;
  std::set<const Chunk*> writable_;
};

/// The kernel copies it, so none of it is mapped.
bool sendAll(const EmbeddedFile& file, int target) {
  FilePlace place = placeOf(file.contents);
  for (off_t next = place.position, end = next + static_cast<off_t>(file.size); next < end;)
    if (ssize_t count = sendfile(target, place.descriptor, &next, end - next);
        count == 0 || (count < 0 && errno != EINTR))
      return false;
  return true;
}

constinit Mutex lock{"packed files"};

/// Null if there is no address space for its view.
PackedFile* stateOf(const EmbeddedFile& file) {
  ASSERT(lock.isHeld());
  [[clang::no_destroy]] static std::map<const EmbeddedFile*, PackedFile> states;
  if (auto state = states.find(&file); state != states.end()) return &state->second;
  void* view = mmap(nullptr, file.size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (view == MAP_FAILED) return nullptr;
  madvise(view, file.size, MADV_NOHUGEPAGE);
  return &states.try_emplace(&file, file, static_cast<uint8_t*>(view)).first->second;
}

} // namespace

bool readPacked(const EmbeddedFile& file, size_t position, std::span<uint8_t> contents) {
  std::lock_guard guard(lock);
  PackedFile* state = stateOf(file);
  return state && (state->read(position, contents) || (errno = EIO, false));
}

size_t extentOfChunk(const EmbeddedFile& file, size_t position) {
  const Chunk& chunk = Pack(bytesAt(file.contents)).chunkAt(position);
  return chunk.start + chunk.size - position;
}

Bytes viewOfImage(const EmbeddedFile& image) {
  std::lock_guard guard(lock);
  PackedFile* state = stateOf(image);
  if (!state) fatal(concat("no address space for ", textAt(image.path)));
  state->prepareIndex(placeOf(image.contents));
  return {state->view(), image.size};
}

bool unpackInView(const EmbeddedFile& image, Bytes part) {
  std::lock_guard guard(lock);
  PackedFile& state = *stateOf(image);
  size_t position = part.data() - state.view();
  return state.read(position, {state.view() + position, part.size()});
}

bool readContents(const EmbeddedFile& file, size_t position, std::span<uint8_t> contents) {
  if (contents.empty()) return true;
  if (position > file.size || contents.size() > file.size - position) return errno = EIO, false;
  if (file.isPacked) return readPacked(file, position, contents);
  // Not from the package's mapping, whose pages would then count as the program's memory.
  FilePlace place = placeOf(file.contents);
  for (ssize_t count = 0; !contents.empty(); contents = contents.subspan(count), position += count)
    if (count = pread(place.descriptor, contents.data(), contents.size(), place.position + position); count <= 0)
      return errno = count < 0 ? errno : EIO, false;
  return true;
}

bool writeContents(const EmbeddedFile& file, int descriptor) {
  Bytes stored = bytesAt(file.contents);
  if (!file.isPacked) return sendAll(file, descriptor);
  std::span<const Chunk> chunks = Pack(stored).chunks();
  std::vector<uint8_t> buffer(std::ranges::max(chunks, {}, &Chunk::size).size);
  Unpacker unpacker;
  bool isWritten = std::ranges::all_of(chunks, [&](const Chunk& chunk) {
    return unpack(unpacker, stored, chunk, buffer.data()) && writeAll(descriptor, {buffer.data(), chunk.size});
  });
  discardWholePages(buffer.data(), buffer.size());
  return isWritten;
}

} // namespace jaot::embedded
