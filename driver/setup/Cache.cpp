// An image's time of modification is set to its size in seconds. Writing to it or cutting it short breaks that
// equality, so damage is noticed without reading the file. Its time of access says when it was last used.

#include "driver/setup/Cache.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/Output.h"
#include "runtime/memory/Layout.h"

#include <algorithm>
#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

namespace jaot {
namespace {

constexpr size_t kRoomForImage = 256 * kMiB;

bool isOursAlone(const struct stat& status) {
  return status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

bool makePrivateFolder(const std::string& path) {
  struct stat status;
  mkdir(path.c_str(), S_IRWXU);
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && isOursAlone(status);
}

} // namespace

std::string cacheRoot() {
  if (const char* folder = std::getenv("XDG_CACHE_HOME"); folder && folder[0] == '/') return concat(folder, "/jaot");
  if (const char* home = std::getenv("HOME"); home && home[0] == '/') return concat(home, "/.cache/jaot");
  return {};
}

std::string cacheFolder(std::string_view name) {
  std::string root = cacheRoot(), folder = concat(root, '/', name);
  if (root.empty()) return {};
  std::error_code error;
  std::filesystem::create_directories(std::filesystem::path(root).parent_path(), error);
  return makePrivateFolder(root) && makePrivateFolder(folder) ? folder : "";
}

Checked<std::string> versionOfFile(const std::string& path) {
  // A library's build ID and an image's index start within this. Archives keep times only to the second.
  std::string start(kPageSize, 0);
  struct stat status;
  int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return systemFailure("cannot read", path);
  bool isRead = fstat(descriptor, &status) == 0 && read(descriptor, start.data(), start.size()) >= 0;
  close(descriptor);
  if (!isRead) return systemFailure("cannot read", path);
  return concat(':', status.st_size, ':', status.st_mtim.tv_sec, ':', std::hash<std::string>{}(start));
}

std::string ImageCache::pathOf(std::string_view key) const {
  return concat(folder_, '/', std::hash<std::string_view>{}(key), ".image");
}

std::optional<int> ImageCache::find(std::string_view key) const {
  int descriptor = folder_.empty() ? -1 : open(pathOf(key).c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  struct stat status;
  if (fstat(descriptor, &status) != 0 || !isOursAlone(status) || status.st_mtim.tv_sec != status.st_size) {
    close(descriptor);
    return std::nullopt;
  }
  const timespec usedNow[] = {{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}};
  futimens(descriptor, usedNow);
  return descriptor;
}

bool ImageCache::hasRoom() const {
  std::error_code error;
  return access(folder_.c_str(), W_OK) == 0 && std::filesystem::space(folder_, error).available >= kRoomForImage;
}

Checked<int> ImageCache::obtain(std::string_view key, FunctionRef<Checked<int>()> makeImage) const {
  if (std::optional<int> found = find(key)) return *found;
  if (folder_.empty()) return makeImage();
  // The lock only saves work: images appear by renaming, so two makers would do no harm.
  std::string lockPath = pathOf(key) + ".lock";
  int lock = open(lockPath.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  flock(lock, LOCK_EX);
  std::optional<int> found = find(key);
  Checked<int> image = found ? Checked<int>(*found) : makeImage();
  if (!found && image.ok()) store(key, *image);
  unlink(lockPath.c_str());
  close(lock);
  return image;
}

void ImageCache::store(std::string_view key, int image) const {
  Checked<Bytes> bytes = mapFile(image, "the image");
  if (!bytes.ok()) return;
  const timespec times[] = {{.tv_nsec = UTIME_NOW}, {.tv_sec = static_cast<time_t>(bytes->size())}};
  auto write = [&](int descriptor) { return writeAll(descriptor, *bytes) && futimens(descriptor, times) == 0; };
  if (writeAtomically(pathOf(key), S_IRUSR | S_IWUSR, write).ok()) prune();
  unmapFile(*bytes);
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
  for (size_t i = keptCount_; i < images.size(); ++i) unlink(images[i].second.c_str());
}

} // namespace jaot
