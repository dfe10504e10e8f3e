#include "runtime/base/Options.h"
#include "runtime/library/jni/Functions.h"
#include "runtime/library/jni/PlatformString.h"
#include "runtime/library/natives/Builtin.h"

namespace jaot {
namespace {

/// Shares the VM's own mapping of its module image. The library opens any other image itself.
Result<Object*> getNativeMap(Object* path) {
  if (TRY(toPlatformBytes(path)) != host.javaHome + "/lib/modules") return nullptr;
  // The library reads the index directly.
  if (host.unpackModules) host.unpackModules(host.moduleImage.first(1));
  return jni::newDirectBuffer(host.moduleImage.data(), static_cast<int64_t>(host.moduleImage.size()));
}

constexpr Builtin kBuiltins[] = {builtin<getNativeMap>("getNativeMap")};
const BuiltinClass registration{"jdk/internal/jimage/NativeImageBuffer", kBuiltins};

} // namespace
} // namespace jaot
