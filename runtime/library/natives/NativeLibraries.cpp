#include "runtime/base/Options.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jni/Functions.h"
#include "runtime/library/jni/Libjava.h"
#include "runtime/library/jni/PlatformString.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/sync/Fibers.h"

#include <cstdio>
#include <dlfcn.h>

namespace jaot {
namespace {

constinit KnownClass libraryClass{"jdk/internal/loader/NativeLibraries$NativeLibraryImpl"},
    rawLibraryClass{"jdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl"};
constinit KnownField<int64_t> handleField{libraryClass, "handle"}, rawHandleField{rawLibraryClass, "handle"};
constinit KnownField<int32_t> versionField{libraryClass, "jniVersion"};

/// The handle of libjava, which boot classes search first anyway, and of libjimage, whose one native is a builtin.
/// Unlike an address, it stays valid in a restored VM.
constexpr int64_t kBuiltinHandle = 1;

Result<Object*> findBuiltinLib(Object* fileName) {
  std::string name = toModifiedUtf8(fileName);
  if (name == "libjava.so") return newString("java");
  if (name == "libjimage.so") return newString("jimage");
  return nullptr;
}

void* openLibrary(const std::string& path) {
  // One that was linked with -ffast-math turns subnormal numbers off as it is loaded.
  processor::StandardFloatingMode mode;
  return host.openLibrary(path.c_str());
}

template <class Signature> Signature* hookOf(void* library, const char* name) {
  return reinterpret_cast<Signature*>(dlsym(library, name));
}

/// Gives the version of JNI that the library wants.
Result<jint> runOnLoad(void* library, const std::string& path) {
  jint version = JNI_VERSION_1_1;
  TRY(jni::NativeFrame().run([&] {
    if (auto* onLoad = hookOf<jint(JavaVM*, void*)>(library, "JNI_OnLoad")) version = onLoad(jni::javaVm(), nullptr);
  }));
  if (jni::isSupportedVersion(version)) return version;
  char hex[12];
  std::snprintf(hex, sizeof hex, "0x%X", version);
  return throwNew("java/lang/UnsatisfiedLinkError", concat("unsupported JNI version ", hex, " required by ", path));
}

Result<bool> load(Object* library, Object* name, bool isBuiltin, bool isJni, bool throwOnFailure) {
  if (isBuiltin) {
    handleField.set(library, kBuiltinHandle);
    versionField.set(library, JNI_VERSION_1_8);
    return true;
  }
  std::string path = TRY(toPlatformBytes(name)), failure;
  jni::admitLibrary(path);
  TRY(jni::loadLibjava());
  // The JDK's own natives fit in the reserve that every stack has. Others may overflow, and need guard pages.
  if (!path.starts_with(host.javaHome + "/lib/")) fibers::guardStacks();
  void* handle = nullptr;
  // The library's constructors may already call into the VM.
  TRY(jni::NativeFrame().run([&] {
    handle = openLibrary(path);
    if (!handle) failure = dlerror();
  }));
  if (!handle) {
    if (!throwOnFailure) return false;
    return throwNew("java/lang/UnsatisfiedLinkError", concat(path, ": ", failure));
  }
  if (isJni) {
    Result<jint> version = runOnLoad(handle, path);
    if (!version.ok()) {
      Thread::current().blocking([&] { dlclose(handle); });
      return Thrown{};
    }
    versionField.set(library, *version);
  }
  handleField.set(library, reinterpret_cast<int64_t>(handle));
  return true;
}

Result<> unload(Object* /*name*/, bool isBuiltin, bool isJni, int64_t handle) {
  if (isBuiltin) return {};
  return jni::NativeFrame().run([&] {
    auto* library = reinterpret_cast<void*>(handle);
    auto* onUnload = hookOf<void(JavaVM*, void*)>(library, "JNI_OnUnload");
    if (isJni && onUnload) onUnload(jni::javaVm(), nullptr);
    dlclose(library);
  });
}

Result<bool> loadForJni(Object* library, Object* name, bool isBuiltin, bool throwOnFailure) {
  return load(library, name, isBuiltin, /*isJni=*/true, throwOnFailure);
}

Result<> unloadForJni(Object* name, bool isBuiltin, int64_t handle) {
  return unload(name, isBuiltin, /*isJni=*/true, handle);
}

/// For a SymbolLookup, which runs none of JNI's hooks.
Result<bool> loadRaw(Object* library, Object* name) {
  std::string path = TRY(toPlatformBytes(name));
  void* handle = nullptr;
  Thread::current().blocking([&] { handle = openLibrary(path); });
  rawHandleField.set(library, reinterpret_cast<int64_t>(handle));
  return handle != nullptr;
}

Result<> unloadRaw(Object* name, int64_t handle) { return unload(name, /*isBuiltin=*/false, /*isJni=*/false, handle); }

int64_t findEntry(int64_t handle, Object* name) {
  if (handle == kBuiltinHandle) return 0;
  std::string symbol = toModifiedUtf8(name);
  void* entry = nullptr;
  // dlsym waits for any other thread's dlopen.
  Thread::current().blocking([&] { entry = dlsym(reinterpret_cast<void*>(handle), symbol.c_str()); });
  return reinterpret_cast<int64_t>(entry);
}

int64_t findEntryIn(Object* library, Object* name) { return findEntry(handleField.get(library), name); }

constexpr Builtin kBuiltins[] = {
    builtin<findBuiltinLib>("findBuiltinLib"),
    builtin<load>("load", "(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZZ)"),
    builtin<loadForJni>("load"),
    builtin<unload>("unload", "(Ljava/lang/String;ZZ"),
    builtin<unloadForJni>("unload"),
    builtin<findEntryIn>("findEntry0"),
};
const BuiltinClass registration{"jdk/internal/loader/NativeLibraries", kBuiltins};

constexpr Builtin kLibraryBuiltins[] = {builtin<findEntry>("findEntry0")};
const BuiltinClass libraryRegistration{"jdk/internal/loader/NativeLibrary", kLibraryBuiltins};

constexpr Builtin kRawBuiltins[] = {builtin<loadRaw>("load0"), builtin<unloadRaw>("unload0")};
const BuiltinClass rawRegistration{"jdk/internal/loader/RawNativeLibraries", kRawBuiltins};

} // namespace
} // namespace jaot
