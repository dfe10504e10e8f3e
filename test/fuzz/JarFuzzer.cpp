// Tries the input both as a manifest and as a jar.
#include "frontend/jar/ClassPath.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace jaot;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (Checked<Manifest> manifest = Manifest::parse({reinterpret_cast<const char*>(data), size}); manifest.ok()) {
    manifest->mainClass();
    manifest->classPath("app.jar");
  }
  static const int file = memfd_create("jar", 0);
  if (ftruncate(file, 0) || pwrite(file, data, size, 0) < 0) fatal("cannot write the input");
  Checked<ClassPathEntry> jar = ClassPathEntry::open(concat("/proc/self/fd/", file));
  if (!jar.ok()) return 0;
  for (const std::string& name : jar->classNames().take()) jar->read(name + ".class").ok();
  return 0;
}
