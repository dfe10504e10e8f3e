#include "driver/build/JdkFiles.h"

#include "driver/build/Notices.h"
#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/packing/Packer.h"
#include "driver/packing/StoredZip.h"
#include "driver/setup/Cache.h"
#include "driver/setup/Images.h"
#include "driver/setup/Installation.h"
#include "driver/setup/Progress.h"

#include <algorithm>
#include <dlfcn.h>
#include <filesystem>
#include <link.h>
#include <unistd.h>
#include <zstd.h>

namespace jaot {
namespace {

/// Parts of a JDK's lib folder that only HotSpot, its launchers or a person would use.
constexpr std::string_view kUnusedFiles[] = {"server",         "client",      "src.zip",     "classlist",
                                             "jexec",          "libjsig.so",  "libjsvml.so", "libsaproc.so",
                                             "libsimdsort.so", "libverify.so"};

/// For each module, the prefixes of the names of its files. All other files belong to java.base.
constexpr std::pair<std::string_view, std::string_view> kFilesOfModules[] = {
    {"java.desktop", "libawt libjawt libatk libfontmanager libfreetype libjavajpeg liblcms libmlib libjsound "
                     "libsplash psfont"},
    {"jdk.compiler", "ct.sym"},
    {"java.instrument", "libinstrument libjli"},
    {"jdk.jdwp.agent", "libjdwp libdt_socket"},
    {"jdk.jfr", "jfr"},
    {"java.management", "libmanagement"},
    {"java.prefs", "libprefs"},
    {"java.rmi", "librmi"},
    {"java.security.jgss", "libj2gss"},
    {"java.smartcardio", "libj2pcsc"},
    {"jdk.attach", "libattach"},
    {"jdk.crypto.cryptoki", "libj2pkcs11"},
    {"jdk.sctp", "libsctp"},
    {"jdk.security.auth", "libjaas"},
};

/// A JDK has about forty packs, so this serves five JDKs.
constexpr size_t kPacksKept = 200;

/// Most programs load these as they start.
constexpr std::string_view kUnpackedLibraries[] = {"libjava.so", "libjimage.so", "libnet.so",
                                                   "libnio.so",  "libz.so.1",    "libzip.so"};

bool isWorthPacking(std::string_view path, size_t size) {
  // An estimate.
  constexpr size_t kLeastSize = 24 * kKiB;
  return size >= kLeastSize && !std::ranges::count(kUnpackedLibraries, path.substr(path.rfind('/') + 1));
}

/// An administrator keeps the users and passwords of HotSpot's JMX agent in `management`, and may keep others nearby.
bool isPrivate(std::string_view file) {
  return file == "management" || !isPublicPath(file) || containsIgnoringCase(file, "passw");
}

bool isNeeded(std::string_view file, const ModuleChoice& modules) {
  if (isPrivate(file)) return false;
  for (auto [module, starts] : kFilesOfModules)
    for (const std::string& start : splitAt(starts, ' '))
      if (file.starts_with(start)) return modules.keeps(module);
  return !std::ranges::count(kUnusedFiles, file);
}

/// Debian's JDK uses the system's zlib, which the machine that runs the executable may lack.
Checked<std::string> findZlib() {
  link_map* library = nullptr;
  void* handle = dlopen("libz.so.1", RTLD_LAZY);
  if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library)) != 0)
    return failure("cannot find zlib: ", dlerror());
  return library->l_name;
}

Checked<Bytes> obtainPack(const Jdk& jdk, const std::string& version, std::string_view path, Bytes contents) {
  std::string key = concat(JAOT_PACKING_HASH, ZSTD_versionNumber(), version);
  ImageFile pack = TRY(ImageCache("packs", kPacksKept).obtain(key, [&]() -> Checked<int> {
    announcePreparation(jdk);
    Checked<std::string> stored = path.ends_with("/ct.sym") ? withEntriesStored(contents) : Error{};
    int file = TRY(makeFileInMemory());
    auto report = [](size_t done, size_t total) { progress::step("preparing the JDK: compressing", done, total); };
    if (!writeAll(file, bytesOf(packFile(stored.ok() ? bytesOf(*stored) : contents, report))))
      return systemFailure("cannot write", "a file in memory");
    return file;
  }));
  Checked<Bytes> mapped = mapFile(pack.descriptor, "a packed file");
  close(pack.descriptor);
  return TRY(std::move(mapped)).subspan(pack.offset);
}

} // namespace

Checked<> addJdk(PackageWriter& package, const Jdk& jdk, const ModuleChoice& modules, bool withJit) {
  for (const char* part : {"/lib", "/conf", "/release"})
    TRY(package.addTree(jdk.home + part, concat(kEmbeddedJdk, part),
                        [&](std::string_view file) { return isNeeded(file, modules); }));
  TRY(package.addFile(TRY(findZlib()), concat(kEmbeddedJdk, "/lib/libz.so.1")));
  package.addEmptyFile(kEmbeddedJava, /*isProgram=*/true);
  // The JMX agent must find this file. The JDK's own has only comments, unless it has an administrator's secrets.
  package.addEmptyFile(concat(kEmbeddedJdk, "/conf/management/management.properties"), /*isProgram=*/false);
  if (withJit) TRY(package.addFile(jitPath(), kEmbeddedCompiler));

  for (auto& [path, entry] : package.entries()) {
    if (!path.starts_with(kEmbeddedJdk) || !isWorthPacking(path, entry.size)) continue;
    Bytes contents = TRY(mapFile(entry.source));
    std::error_code error;
    std::string realPath = std::filesystem::canonical(entry.source, error);
    entry.pack = TRY(obtainPack(jdk, realPath + TRY(versionOfFile(entry.source)), path, contents));
    entry.size = Pack(entry.pack).fileSize();
    if (path == kEmbeddedModuleImage && !modules.keepsAll())
      entry.pack =
          package.keep(withModulesOnly(Pack(entry.pack), contents, [&](auto name) { return modules.keeps(name); }));
    unmapFile(contents);
  }
  package.addPack(kEmbeddedNotices, package.keep(packQuickly(bytesOf(TRY(noticesOfExecutable(jdk, withJit))))));
  return {};
}

} // namespace jaot
