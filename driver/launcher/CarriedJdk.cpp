#include "driver/launcher/CarriedJdk.h"

#include "driver/common/Messages.h"
#include "driver/launcher/Libraries.h"
#include "driver/launcher/Unpacking.h"
#include "frontend/image/ModuleImage.h"
#include "runtime/base/Mutex.h"
#include "runtime/code/Compiler.h"

#include <algorithm>
#include <cerrno>
#include <dlfcn.h>
#include <set>

namespace jaot::embedded {
namespace {

constinit const EmbeddedFile* moduleImage = nullptr;

void adviseAbout(std::string_view module) {
  static constinit Mutex lock{"advice about modules"};
  [[clang::no_destroy]] static std::set<std::string_view> mentioned;
  std::lock_guard guard(lock);
  if (mentioned.insert(module).second)
    printNotice(concat("jaot: the program asked for the module ", module,
                       ", which --small left out; build it with --add-modules ", module));
}

bool adviseAboutAbsent(Bytes part) {
  ModuleImage::open(host.moduleImage)->forEachResource([&](const ModuleImage::Resource& resource) {
    if (resource.contents.data() == part.data()) adviseAbout(resource.module);
  });
  return false;
}

bool unpackModules(Bytes part) { return unpackInView(*moduleImage, part) || adviseAboutAbsent(part); }

bool copyFromModules(Bytes part, uint8_t* copy) {
  return readPacked(*moduleImage, part.data() - host.moduleImage.data(), {copy, part.size()}) ||
         adviseAboutAbsent(part);
}

void noteMissedModule(std::string_view module) {
  if (!std::ranges::count(splitAt(host.carriedModules, ','), module)) adviseAbout(module);
}

JitCompiler* loadCompiler() {
  Checked<void*> library = openLibrary(*find(kEmbeddedCompiler).file, RTLD_LAZY);
  if (library.ok()) return reinterpret_cast<JitCompiler* (*)()>(dlsym(*library, kJitFactory))();
  // A lack of memory is not reported: the JIT asks again, and there may be some by then.
  static bool hasReported = false;
  if (errno != ENOMEM && !std::exchange(hasReported, true))
    reportError(failure("cannot load the compiler: ", library.error().message, "; going on without it"));
  return nullptr;
}

} // namespace

void useCarriedJdk(const PackageIndex& index) {
  moduleImage = find(kEmbeddedModuleImage).file;
  host.carriedModules = textAt(index.modules);
  host.javaHome = kEmbeddedJdk;
  host.release = index.release;
  host.moduleImage = viewOfImage(*moduleImage);
  host.unpackModules = unpackModules;
  host.copyFromModules = copyFromModules;
  host.openLibrary = [](const char* path) { return dlopen(path, RTLD_LAZY); };
  if (!host.carriedModules.empty()) host.missedModule = noteMissedModule;
  if (find(kEmbeddedCompiler).file) host.loadCompiler = loadCompiler;
}

} // namespace jaot::embedded
