#include "runtime/library/jni/Libjava.h"

#include "runtime/base/Options.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/library/jni/NativeCall.h"
#include "runtime/linking/Loading.h"

#include <algorithm>
#include <dlfcn.h>

namespace jaot::jni {
namespace {

constinit void* libjava = nullptr;
constinit Saved<MetaVector<MetaPtr<Method>>> initializers{"jni.initializers"};

constinit bool allowsOnlyListedNatives = false;
const SnapshotHook restrictNatives{SnapshotEvent::BuildStarts, [] { allowsOnlyListedNatives = true; }};

/// Natives that only store IDs and references in the library's own variables.
constexpr std::string_view kInitializers[] = {
    "java.io.FileDescriptor.initIDs(",   "java.io.FileInputStream.initIDs(", "java.io.FileOutputStream.initIDs(",
    "java.io.RandomAccessFile.initIDs(", "java.io.UnixFileSystem.initIDs(",  "java.io.ObjectStreamClass.initNative(",
};

/// Natives that leave nothing in the library, and whose results are the same in every process or are replaced at a
/// restore. An entry is the start of a qualified name.
constexpr std::string_view kStateless[] = {
    "java.lang.StrictMath.",
    "java.lang.System.mapLibraryName(",
    // The class path is canonicalised. It is the root folder in a snapshot.
    "java.io.UnixFileSystem.canonicalize0(",
    "java.io.UnixFileSystem.getBooleanAttributes0(",
    // So that a failed start can say why.
    "java.io.FileOutputStream.writeBytes(",
};

bool isAmong(std::string_view name, std::span<const std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

} // namespace

Result<> loadLibjava() {
  if (libjava) return {};
  std::string path = host.javaHome + "/lib/libjava.so";
  libjava = host.openLibrary(path.c_str());
  if (!libjava) fatal(concat("cannot load ", path, ": ", dlerror()));
  for (Method* initializer : *initializers) TRY(callInLibrary(initializer, nullptr));
  return {};
}

void* findInLibjava(const char* symbol) { return dlsym(libjava, symbol); }

void admitLibrary(std::string_view path) {
  if (allowsOnlyListedNatives) fatal(concat("the library ", path, " may not be loaded while a snapshot is made"));
}

void admitNative(Method* method) {
  if (!allowsOnlyListedNatives) return;
  std::string name = method->qualifiedName();
  if (isAmong(name, kInitializers)) {
    if (std::ranges::find(*initializers, method, &MetaPtr<Method>::get) == initializers->end())
      initializers->push_back(method);
  } else if (!isAmong(name, kStateless)) {
    fatal(concat("the native method ", name, " may not run while a snapshot is made"));
  }
}

} // namespace jaot::jni
