// Tries the input both as a manifest and as a jar.
#include "frontend/jar/ClassPath.h"
#include "test/fuzz/InputFile.h"

using namespace jaot;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (Checked<Manifest> manifest = Manifest::parse({reinterpret_cast<const char*>(data), size}); manifest.ok()) {
    manifest->mainClass();
    for (const ClassPathReference& reference : manifest->classPath()) reference.resolveFrom("app.jar");
  }
  Checked<ClassPathEntry> jar = ClassPathEntry::open(pathOfCopy({data, size}), 17);
  if (!jar.ok()) return 0;
  for (const std::string& name : jar->classNames().take()) jar->read(name + ".class").ok();
  return 0;
}
