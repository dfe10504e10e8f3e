#include "driver/common/Files.h"

#include "driver/common/Messages.h"

#include <algorithm>
#include <cerrno>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace jaot {

Checked<Bytes> mapFile(int descriptor, std::string_view path) {
  struct stat status;
  if (fstat(descriptor, &status) != 0) return systemFailure("cannot read", path);
  if (!S_ISREG(status.st_mode)) return failure("cannot read ", path, ": not a regular file");
  if (status.st_size == 0) return Bytes{};
  void* start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (start == MAP_FAILED) return systemFailure("cannot map", path);
  return Bytes(static_cast<const uint8_t*>(start), status.st_size);
}

Checked<Bytes> mapFile(const std::string& path) {
  int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return systemFailure("cannot read", path);
  Checked<Bytes> bytes = mapFile(descriptor, path);
  close(descriptor);
  return bytes;
}

Checked<std::string> readFile(const std::string& path) {
  int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return systemFailure("cannot read", path);
  std::string text;
  char buffer[4096];
  ssize_t count = 0;
  while ((count = read(descriptor, buffer, sizeof buffer)) > 0) text.append(buffer, count);
  Checked<std::string> result = count < 0 ? Checked<std::string>(systemFailure("cannot read", path)) : std::move(text);
  close(descriptor);
  return result;
}

Checked<int> makeFileInMemory() {
  int descriptor = memfd_create("jaot", MFD_CLOEXEC);
  if (descriptor < 0) return systemFailure("cannot make", "a file in memory");
  return descriptor;
}

void unmapFile(Bytes mapped) { munmap(const_cast<uint8_t*>(mapped.data()), mapped.size()); }

Checked<std::string> readDescriptor(int descriptor) { return readFile(concat("/proc/self/fd/", descriptor)); }

} // namespace jaot
