// An image's file has a Header, its key, and then the image. Its time of access says when it was last used.
#include "driver/setup/Cache.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/Output.h"
#include "frontend/support/Hash.h"
#include "frontend/support/Text.h"
#include "runtime/memory/Layout.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

namespace jaot {
namespace {

/// An estimate, which is several times the size of a base image.
constexpr size_t kRoomForImage = 256 * kMiB;

constexpr std::string_view kImageExtension = ".image";

struct Header {
  /// Of the image.
  uint64_t size, checksum;
  /// The file's time of modification. While it still has this one, it need not be read to compare the checksum.
  int64_t modifiedSeconds;
};
/// It keeps the image aligned with the pieces in which `writeAll` has the system cache it.
constexpr size_t kImageOffset = 64 * kKiB;

bool setModified(int descriptor, const Header& header) {
  const timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = header.modifiedSeconds}};
  return futimens(descriptor, times) == 0;
}

bool writeImage(int descriptor, std::string_view key, Bytes image) {
  // In the past, so that any later write changes it, and in whole seconds, so that archives keep it.
  Header header{image.size(), contentHash(image), time(nullptr) - 1};
  return writeAll(descriptor, {reinterpret_cast<const uint8_t*>(&header), sizeof header}) &&
         writeAll(descriptor, bytesOf(key)) && lseek(descriptor, kImageOffset, SEEK_SET) >= 0 &&
         writeAll(descriptor, image) && setModified(descriptor, header);
}

bool holdsIntactImage(int descriptor, const struct stat& status, std::string_view key) {
  std::string start(sizeof(Header) + key.size(), 0);
  if (pread(descriptor, start.data(), start.size(), 0) != std::ssize(start) || !start.ends_with(key)) return false;
  Header header{};
  std::memcpy(&header, start.data(), sizeof header);
  if (std::cmp_less(status.st_size, kImageOffset) || status.st_size - kImageOffset != header.size) return false;
  if (status.st_mtim.tv_sec == header.modifiedSeconds && status.st_mtim.tv_nsec == 0) return true;

  // The file has been written to, or only copied.
  Checked<Bytes> file = mapFile(descriptor, "the image");
  if (!file.ok()) return false;
  bool isIntact = file->size() >= kImageOffset && contentHash(file->subspan(kImageOffset)) == header.checksum;
  unmapFile(*file);
  if (isIntact) setModified(descriptor, header);
  return isIntact;
}

bool isOursAlone(const struct stat& status) {
  return status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

bool makePrivateFolder(const std::string& path) {
  struct stat status;
  mkdir(path.c_str(), S_IRWXU);
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && isOursAlone(status);
}

} // namespace

std::string folderOfUser(const char* variable, std::string_view inHome) {
  if (const char* folder = std::getenv(variable); folder && folder[0] == '/') return concat(folder, "/jaot");
  if (const char* home = std::getenv("HOME"); home && home[0] == '/') return concat(home, '/', inHome, "/jaot");
  return {};
}

std::string cacheRoot() { return folderOfUser("XDG_CACHE_HOME", ".cache"); }

std::string cacheFolder(std::string_view name) {
  std::string root = cacheRoot(), folder = concat(root, '/', name);
  if (root.empty()) return {};
  std::error_code error;
  std::filesystem::create_directories(std::filesystem::path(root).parent_path(), error);
  return makePrivateFolder(root) && makePrivateFolder(folder) ? folder : "";
}

Checked<std::string> versionOfFile(const std::string& path) {
  // The first page has a library's build ID, or the start of the module image's index. Archives keep only whole
  // seconds.
  std::string start(kPageSize, 0);
  struct stat status;
  int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return systemFailure("cannot read", path);
  bool isRead = fstat(descriptor, &status) == 0 && read(descriptor, start.data(), start.size()) >= 0;
  close(descriptor);
  if (!isRead) return systemFailure("cannot read", path);
  return concat(':', status.st_size, ':', status.st_mtim.tv_sec, ':', contentHash(start));
}

std::string ImageCache::pathOf(std::string_view key) const {
  return concat(folder_, '/', contentHash(key), kImageExtension);
}

std::optional<ImageFile> ImageCache::find(std::string_view key) const {
  int descriptor = folder_.empty() ? -1 : open(pathOf(key).c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  struct stat status;
  if (fstat(descriptor, &status) != 0 || !isOursAlone(status) || !holdsIntactImage(descriptor, status, key)) {
    close(descriptor);
    return std::nullopt;
  }
  const timespec usedNow[] = {{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}};
  futimens(descriptor, usedNow);
  return ImageFile{descriptor, kImageOffset};
}

bool ImageCache::hasRoom() const {
  std::error_code error;
  return access(folder_.c_str(), W_OK) == 0 && std::filesystem::space(folder_, error).available >= kRoomForImage;
}

Checked<ImageFile> ImageCache::obtain(std::string_view key, FunctionRef<Checked<int>()> makeImage) const {
  if (std::optional<ImageFile> found = find(key)) return *found;
  if (folder_.empty()) return ImageFile{TRY(makeImage())};
  // The lock only saves work: images appear by renaming, so two processes may safely make the same one.
  std::string lockPath = pathOf(key) + ".lock";
  int lock = open(lockPath.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  flock(lock, LOCK_EX);
  std::optional<ImageFile> found = find(key);
  Checked<int> image = found ? Checked<int>(found->descriptor) : makeImage();
  if (!found && image.ok()) store(key, *image);
  unlink(lockPath.c_str());
  close(lock);
  return found ? *found : ImageFile{TRY(std::move(image))};
}

void ImageCache::store(std::string_view key, int image) const {
  Checked<Bytes> bytes = mapFile(image, "the image");
  if (!bytes.ok()) return;
  auto write = [&](int descriptor) { return writeImage(descriptor, key, *bytes); };
  if (writeAtomically(pathOf(key), S_IRUSR | S_IWUSR, write).ok())
    pruneCacheFolder(folder_, kImageExtension, keptCount_);
  unmapFile(*bytes);
}

void pruneCacheFolder(const std::string& folder, std::string_view extension, size_t keptCount) {
  // An estimate: making an image takes about a minute.
  constexpr time_t kAbandonedSeconds = 3600;
  std::vector<std::pair<time_t, std::string>> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    struct stat status;
    if (stat(entry.path().c_str(), &status) != 0) continue;
    if (entry.path().extension() == extension)
      files.emplace_back(status.st_atim.tv_sec, entry.path());
    else if (time(nullptr) - status.st_ctim.tv_sec > kAbandonedSeconds) // left by a process that was killed
      unlink(entry.path().c_str());
  }
  std::ranges::sort(files, std::greater{});
  for (size_t i = keptCount; i < files.size(); ++i) unlink(files[i].second.c_str());
}

} // namespace jaot
