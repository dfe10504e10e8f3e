#include "runtime/library/natives/URLClassPath.h"

#include "runtime/java/Call.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/java/Urls.h"
#include "runtime/library/jni/PlatformString.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/sync/Monitor.h"

#include <filesystem>

namespace jaot {
namespace {

constexpr std::string_view kClassPathName = "jdk/internal/loader/URLClassPath";
constinit KnownClass classPath{kClassPathName}, url{"java/net/URL"}, parseUtil{"sun/net/www/ParseUtil"},
    deque{"java/util/ArrayDeque"};
constinit KnownField<Object*> unopenedUrls{classPath, "unopenedUrls"}, urlFile{url, "file"};
constinit KnownMethod decodePath{parseUtil, "decode"}, addFirst{deque, "addFirst"};

Result<const TargetFolder*> targetFolderOf(Object* reference) {
  Object* file = urlFile.get(reference);
  if (targetFolders.empty() || !toModifiedUtf8(file).ends_with('/')) return nullptr;
  std::filesystem::path path = TRY(toPlatformBytes(TRY(call<Object*>(decodePath, file))));
  auto found = targetFolders.find(path.lexically_normal());
  return found == targetFolders.end() ? nullptr : &found->second;
}

Result<> addInFront(Object* queue, Array* references) {
  for (int32_t index = references->length; index-- > 0;) {
    Object* reference = references->objectAt(index);
    const TargetFolder* folder = TRY(targetFolderOf(reference));
    if (folder) TRY(call(addFirst, queue, TRY(newFileUrl(TRY(newPlatformString(folder->path))))));
    if (!folder || folder->hasClasses) TRY(call(addFirst, queue, reference));
  }
  return {};
}

/// Queues what a jar's Class-Path names. This replaces the library's method to put each TargetFolder at its place in
/// the search order.
Result<> push(Object* self, Array* references) {
  Object* queue = unopenedUrls.get(self);
  monitor::enter(queue);
  Result<> added = addInFront(queue, references);
  TRY(monitor::exit(queue));
  return added;
}

constexpr Builtin kBuiltins[] = {builtin<push>("push")};
const BuiltinClass registration{kClassPathName, kBuiltins};

} // namespace
} // namespace jaot
