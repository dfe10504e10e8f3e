#include "runtime/base/Options.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jdk/Release.h"
#include "runtime/library/jni/Binding.h"
#include "runtime/library/jni/Libjava.h"
#include "runtime/library/jni/PlatformString.h"
#include "runtime/library/jni/References.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Loading.h"

#include <algorithm>
#include <cstdlib>

namespace jaot {
namespace {

constexpr std::string_view kRawName = "jdk/internal/util/SystemProps$Raw";
constinit KnownClass raw{kRawName}, versionProps{"java/lang/VersionProps"};
constinit KnownField<Object*> vendorField{versionProps, "VENDOR"};
constinit KnownMethod platformPropertiesMethod{raw, "platformProperties"};

using Property = std::pair<std::string_view, std::string_view>;

/// No option replaces these.
constexpr Property kVmIdentity[] = {
    {"java.vm.specification.name", "Java Virtual Machine Specification"},
    {"java.vm.specification.vendor", "Oracle Corporation"},
    {"java.vm.name", "jaot 64-Bit VM"},
    {"java.vm.vendor", "jaot"},
    {"java.vm.compressedOopsMode", "Zero based"},
    {"jdk.debug", "release"},
    {"sun.management.compiler", "jaot LLVM compiler"},
};

/// What a snapshot sees in place of its maker's platform, by the names of Raw's indices. No release has them all.
constexpr Property kCanonicalPlatform[] = {
    {"display_language", "en"},
    {"format_language", "en"},
    {"file_encoding", "UTF-8"},
    {"native_encoding", "UTF-8"},
    {"sun_jnu_encoding", "UTF-8"},
    {"file_separator", "/"},
    {"line_separator", "\n"},
    {"path_separator", ":"},
    {"java_io_tmpdir", "/tmp"},
    {"os_arch", processor::kJavaName},
    {"os_name", "Linux"},
    {"os_version", "0"},
    {"sun_arch_data_model", "64"},
    {"sun_cpu_endian", "little"},
    {"sun_io_unicode_encoding", "UnicodeLittle"},
    {"user_dir", "/"},
    {"user_home", "/"},
    {"user_name", "?"},
};

/// The folders are built into each JDK's HotSpot, and only Debian's packaging changes them.
std::string systemLibraryFolders() {
  constexpr std::string_view kDebianVendors[] = {"Debian", "Ubuntu", "Raspbian", "Private Build"};
  if (!std::ranges::count(kDebianVendors, toModifiedUtf8(vendorField.getStatic())))
    return "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib";
  std::string own = concat("/lib/", processor::kMultiarchName);
  return concat("/usr/java/packages/lib:/usr", own, "/jni:", own, ":/usr", own, ":/usr/lib/jni:/lib:/usr/lib");
}

Result<std::string> libraryPath() {
  TRY(initializeClass(versionProps));
  const char* own = makingSnapshot ? nullptr : std::getenv("LD_LIBRARY_PATH");
  return own ? concat(own, ':', systemLibraryFolders()) : std::string(systemLibraryFolders());
}

std::string_view modeDescription() {
  switch (makingSnapshot ? ExecutionMode::Mixed : vmOptions.mode) {
  case ExecutionMode::InterpretOnly: return "interpreted mode";
  case ExecutionMode::CompileFirst: return "compiled mode";
  default: return "mixed mode";
  }
}

/// Keys and values in turn. A later one wins.
Result<Array*> vmProperties() {
  std::vector<std::string> texts;
  auto add = [&](std::string_view key, std::string_view value) {
    texts.emplace_back(key);
    texts.emplace_back(value);
  };
  add("java.class.path", "");
  add("sun.java.launcher", "SUN_STANDARD");
  // A snapshot goes into executables, which must not tell where their JDK came from.
  std::string home = makingSnapshot ? "/jdk" : host.javaHome;
  add("java.home", home);
  add("java.library.path", TRY(libraryPath()));
  std::string bootLibraryPath = home + "/lib";
  for (const auto& [key, value] : vmOptions.properties) {
    if (makingSnapshot && !jdk::needsColdBoot(key)) continue;
    if (key == "sun.boot.library.path") bootLibraryPath += concat(':', value);
    add(key, value);
  }
  add("sun.boot.library.path", bootLibraryPath);
  for (auto [key, value] : kVmIdentity) add(key, value);
  for (std::string_view key : {"java.vm.specification.version", "java.vm.version"}) add(key, concat(host.release));
  add("java.vm.info", modeDescription());
  return newPlatformStringArray(texts);
}

int32_t rawConstant(std::string_view name) { return raw->mirror()->get<int32_t>(findKnownField(raw, name)->offset); }

/// Either way, this also tells libjava how paths are encoded.
Result<Array*> platformProperties() {
  if (!makingSnapshot) return TRY(jni::callInLibrary(platformPropertiesMethod, nullptr)).as<Array*>();

  auto* initializeEncoding = TRY(jni::libjavaFunction<void(JNIEnv*, const char*)>("InitializeEncoding"));
  jni::NativeFrame frame;
  TRY(frame.run([&] { initializeEncoding(frame.env(), "UTF-8"); }));
  Array* values = TRY(heap::allocateArray(TRY(arrayClassOf(known::string)), rawConstant("FIXED_LENGTH")));
  for (auto [name, value] : kCanonicalPlatform)
    if (std::string index = concat('_', name, "_NDX"); raw->findField(index))
      values->setObjectAt(rawConstant(index), TRY(newString(value)));
  return values;
}

constexpr Builtin kBuiltins[] = {builtin<vmProperties>("vmProperties"),
                                 builtin<platformProperties>("platformProperties")};
const BuiltinClass registration{kRawName, kBuiltins};

} // namespace
} // namespace jaot
