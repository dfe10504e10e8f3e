#include "runtime/library/natives/SystemProps.h"

#include "runtime/heap/Heap.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jni/NativeCall.h"
#include "runtime/library/jni/PlatformString.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Loading.h"

#include <algorithm>
#include <cstdlib>

namespace jaot {
namespace {

constinit KnownClass raw{kRawPropertiesClass}, versionProps{"java/lang/VersionProps"};
constinit KnownField<Object*> vendorField{versionProps, "VENDOR"};
constinit KnownMethod platformPropertiesMethod{raw, "platformProperties"};

using Property = std::pair<std::string_view, std::string_view>;

/// No option replaces these.
constexpr Property kVmIdentity[] = {
    {"java.vm.specification.name", "Java Virtual Machine Specification"},
    {"java.vm.specification.vendor", "Oracle Corporation"},
    {"java.vm.name", kVmName},
    {"java.vm.vendor", "jaot"},
    {"java.vm.compressedOopsMode", "Zero based"},
    {"jdk.debug", "release"},
    {"sun.management.compiler", "jaot LLVM compiler"},
};

/// The folders are built into each JDK's HotSpot, and only Debian's packaging changes them.
std::string systemLibraryFolders() {
  constexpr std::string_view kDebianVendors[] = {"Debian", "Ubuntu", "Raspbian", "Private Build"};
  if (!std::ranges::count(kDebianVendors, toModifiedUtf8(vendorField.getStatic())))
    return "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib";
  std::string own = concat("/lib/", processor::kMultiarchName);
  return concat("/usr/java/packages/lib:/usr", own, "/jni:", own, ":/usr", own, ":/usr/lib/jni:/lib:/usr/lib");
}

Result<std::string> libraryPath(const char* own) {
  TRY(initializeClass(versionProps));
  return own ? concat(own, ':', systemLibraryFolders()) : std::string(systemLibraryFolders());
}

Result<Array*> vmProperties() {
  return vmPropertiesOf({host.javaHome, std::getenv("LD_LIBRARY_PATH"), vmOptions.mode, vmOptions.properties});
}

/// This also tells libjava how paths are encoded.
Result<Array*> platformProperties() { return TRY(jni::callInLibrary(platformPropertiesMethod, nullptr)).as<Array*>(); }

constexpr Builtin kBuiltins[] = {builtin<vmProperties>("vmProperties"),
                                 builtin<platformProperties>("platformProperties")};
const BuiltinClass registration{kRawPropertiesClass, kBuiltins};

} // namespace

std::string_view modeDescription(ExecutionMode mode) {
  switch (mode) {
  case ExecutionMode::InterpretOnly: return "interpreted mode";
  case ExecutionMode::CompileFirst: return "compiled mode";
  default: return "mixed mode";
  }
}

Result<Array*> vmPropertiesOf(const ProcessSettings& process) {
  std::vector<std::string> texts;
  auto add = [&](std::string_view key, std::string_view value) {
    texts.emplace_back(key);
    texts.emplace_back(value);
  };
  add("java.class.path", "");
  add("sun.java.launcher", "SUN_STANDARD");
  add("java.home", process.javaHome);
  add("java.library.path", TRY(libraryPath(process.libraryPath)));
  std::string bootLibraryPath = concat(process.javaHome, "/lib");
  for (const auto& [key, value] : process.properties) {
    if (key == "sun.boot.library.path") bootLibraryPath += concat(':', value);
    add(key, value);
  }
  add("sun.boot.library.path", bootLibraryPath);
  for (auto [key, value] : kVmIdentity) add(key, value);
  add("java.vm.specification.version", concat(host.release));
  add("java.vm.version", vmVersion());
  add("java.vm.info", modeDescription(process.mode));
  return newPlatformStringArray(texts);
}

} // namespace jaot
