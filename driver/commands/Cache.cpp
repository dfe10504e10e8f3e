// An image's time of modification is set to its size in seconds. Writing to it or cutting it short breaks that
// equality, so damage is noticed without reading the file. Its time of access says when it was last used.

#include "driver/commands/Cache.h"

#include "driver/common/Files.h"
#include "driver/common/Output.h"
#include "runtime/memory/Layout.h"

#include <algorithm>
#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace jaot {
namespace {

constexpr size_t kImagesKept = 6;
constexpr size_t kRoomForImage = 256 * kMiB;

bool isOursAlone(const struct stat& status) {
  return status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

bool makePrivateFolder(const std::string& path) {
  struct stat status;
  mkdir(path.c_str(), S_IRWXU);
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && isOursAlone(status);
}

std::string userCacheFolder() {
  if (const char* folder = std::getenv("XDG_CACHE_HOME"); folder && folder[0] == '/') return folder;
  if (const char* home = std::getenv("HOME"); home && home[0] == '/') return concat(home, "/.cache");
  return {};
}

} // namespace

std::string cacheFolder(std::string_view name) {
  std::string parent = userCacheFolder();
  if (parent.empty()) return {};
  std::error_code error;
  std::filesystem::create_directories(parent, error);
  std::string folder = concat(parent, "/jaot/", name);
  return makePrivateFolder(parent + "/jaot") && makePrivateFolder(folder) ? folder : "";
}

std::string ImageCache::pathOf(std::string_view key) const {
  return concat(folder_, '/', std::hash<std::string_view>{}(key), ".image");
}

std::optional<SnapshotFile> ImageCache::find(std::string_view key) const {
  int descriptor = folder_.empty() ? -1 : open(pathOf(key).c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  struct stat status;
  if (fstat(descriptor, &status) != 0 || !isOursAlone(status) || status.st_mtim.tv_sec != status.st_size) {
    close(descriptor);
    return std::nullopt;
  }
  const timespec usedNow[] = {{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}};
  futimens(descriptor, usedNow);
  return SnapshotFile{descriptor};
}

bool ImageCache::hasRoom() const {
  std::error_code error;
  return access(folder_.c_str(), W_OK) == 0 && std::filesystem::space(folder_, error).available >= kRoomForImage;
}

Checked<SnapshotFile> ImageCache::make(std::string_view key, FunctionRef<Checked<SnapshotFile>()> makeImage) const {
  if (folder_.empty()) return makeImage();
  // The lock only saves work: images appear by renaming, so two makers would do no harm.
  std::string lockPath = pathOf(key) + ".lock";
  int lock = open(lockPath.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  flock(lock, LOCK_EX);
  std::optional<SnapshotFile> found = find(key);
  Checked<SnapshotFile> image = found ? Checked<SnapshotFile>(*found) : makeImage();
  if (!found && image.ok()) store(key, *image);
  unlink(lockPath.c_str());
  close(lock);
  return image;
}

void ImageCache::store(std::string_view key, SnapshotFile image) const {
  Checked<Bytes> bytes = mapFile(image.descriptor, "the image");
  if (!bytes.ok()) return;
  const timespec times[] = {{.tv_nsec = UTIME_NOW}, {.tv_sec = static_cast<time_t>(bytes->size())}};
  auto write = [&](int descriptor) { return writeAll(descriptor, *bytes) && futimens(descriptor, times) == 0; };
  if (writeAtomically(pathOf(key), S_IRUSR | S_IWUSR, write).ok()) prune();
  munmap(const_cast<uint8_t*>(bytes->data()), bytes->size());
}

void ImageCache::prune() const {
  constexpr time_t kAbandonedSeconds = 3600;
  std::vector<std::pair<time_t, std::string>> images;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, error)) {
    struct stat status;
    if (stat(entry.path().c_str(), &status) != 0) continue;
    if (entry.path().extension() == ".image")
      images.emplace_back(status.st_atim.tv_sec, entry.path());
    else if (time(nullptr) - status.st_ctim.tv_sec > kAbandonedSeconds) // left by a killed maker
      unlink(entry.path().c_str());
  }
  std::ranges::sort(images, std::greater{});
  for (size_t i = kImagesKept; i < images.size(); ++i) unlink(images[i].second.c_str());
}

} // namespace jaot
