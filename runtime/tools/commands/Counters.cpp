// The file is written with pwrite by a thread of its own. A shared mapping would stall whoever wrote to it while the
// disk is busy, and fault when it is full.
#include "runtime/tools/commands/Counters.h"

#include "runtime/base/Mutex.h"
#include "runtime/base/Options.h"
#include "runtime/base/StartTime.h"
#include "runtime/threads/Thread.h"
#include "runtime/threads/ToolEvents.h"
#include "runtime/tools/commands/CounterTable.h"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <pwd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace jaot::counters {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFolderPrefix = "hsperfdata_";
constexpr unsigned kPeriodMicroseconds = 500'000;

constinit Mutex lock{"counters' file"};
/// Guarded by the lock.
int ownFolder = -1;
bool hasEnded = false;

const ToolHook removeFile{ToolEvent::VmEnding, [](const ToolEventDetails&) {
                            std::lock_guard guard(lock);
                            hasEnded = true;
                            if (ownFolder >= 0) unlinkat(ownFolder, concat(getpid()).c_str(), 0);
                          }};

/// Empty for a user without a name.
std::string folderPath() {
  passwd entry{};
  passwd* found = nullptr;
  char buffer[4096];
  getpwuid_r(geteuid(), &entry, buffer, sizeof buffer, &found);
  return found ? concat("/tmp/", kFolderPrefix, found->pw_name) : std::string();
}

/// Anybody may have made it first, so it must prove to be the user's alone.
int openFolder(const std::string& path) {
  mkdir(path.c_str(), S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH);
  int folder = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  struct stat status{};
  if (folder < 0) return -1;
  if (fstat(folder, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH)))
    return folder;
  close(folder);
  return -1;
}

/// A file that is locked belongs to a live VM, though perhaps to one in another container.
void removeStaleFiles(const std::string& path, int folder) {
  std::error_code error;
  for (fs::directory_iterator each(path, error); each != fs::directory_iterator(); each.increment(error)) {
    std::string name = each->path().filename();
    pid_t process = 0;
    if (!parseNumber(name, process) || process <= 0 || (process != getpid() && kill(process, 0) == 0)) continue;
    int file = openat(folder, name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) continue;
    if (flock(file, LOCK_EX | LOCK_NB) == 0) unlinkat(folder, name.c_str(), 0);
    close(file);
  }
}

bool update(int file, Bytes contents) {
  return std::cmp_equal(pwrite(file, contents.data(), contents.size(), 0), contents.size());
}

int createFile(Bytes contents) {
  std::string path = folderPath(), name = concat(getpid());
  int folder = path.empty() ? -1 : openFolder(path);
  if (folder < 0) return -1;
  removeStaleFiles(path, folder);
  std::lock_guard guard(lock);
  int file = hasEnded ? -1 : openat(folder, name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0 && update(file, contents)) return ownFolder = folder, file;
  if (file >= 0) unlinkat(folder, name.c_str(), 0), close(file);
  close(folder);
  return -1;
}

void publish() {
  Thread& self = Thread::current();
  int64_t remaining = kDelayMilliseconds * 1000 - startTime::uptimeNanos() / 1000;
  self.blocking([&] { usleep(std::max<int64_t>(remaining, 0)); });
  int file = -1;
  for (bool goesOn = true; goesOn;) {
    std::vector<uint8_t> contents = currentTable();
    self.blocking([&] {
      goesOn = file < 0 ? (file = createFile(contents)) >= 0 : update(file, contents);
      if (goesOn) usleep(kPeriodMicroseconds);
    });
  }
}

} // namespace

void startPublishing() {
  if (!vmOptions.publishesCounters || !vmOptions.sharesCounters) return;
  threads::startInternal("jaot counters", publish);
}

Checked<Bytes> mapFileOf(int32_t process) {
  if (process == 0) process = getpid();
  if (process < 0 || (kill(process, 0) != 0 && errno == ESRCH)) return Error{"Process not found"};
  std::error_code error;
  for (fs::directory_iterator each("/tmp", error); each != fs::directory_iterator(); each.increment(error)) {
    if (!each->path().filename().native().starts_with(kFolderPrefix)) continue;
    int file = open((each->path() / concat(process)).c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) continue;
    struct stat status{};
    void* memory =
        fstat(file, &status) == 0 ? mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    if (memory != MAP_FAILED) return Bytes(static_cast<const uint8_t*>(memory), status.st_size);
  }
  return Error{"Could not map vmid to user name"};
}

} // namespace jaot::counters
