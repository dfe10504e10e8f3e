#include "runtime/tools/state/Library.h"

#include "frontend/support/Text.h"
#include "runtime/base/Options.h"
#include "runtime/base/Utf8.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jni/Libjava.h"
#include "runtime/library/natives/SystemProps.h"
#include "runtime/linking/Loading.h"

#include <algorithm>
#include <dlfcn.h>
#include <ranges>

namespace jaot {

Result<> requireModule(std::string_view module, std::string_view purpose) {
  if (host.carriedModules.empty() || std::ranges::count(splitAt(host.carriedModules, ','), module)) {
    if (callStaticByName("jdk/internal/module/Modules", "loadModule", TRY(newString(module))).ok()) return {};
    if (!pendingExceptionIs("java/lang/RuntimeException")) return Thrown{};
  }
  return throwForLackOf(module, purpose);
}

Thrown throwForLackOf(std::string_view module, std::string_view purpose) {
  return throwNew("java/lang/UnsupportedOperationException", concat(purpose, " needs --add-modules ", module));
}

Result<Class*> classOfModule(std::string_view module, std::string_view name, std::string_view purpose) {
  TRY(requireModule(module, purpose));
  return loadClass(bootLoader(), name);
}

Result<std::string> systemProperty(std::string_view name) {
  return toUtf8(TRY(callStaticByName("java/lang/System", "getProperty", TRY(newString(name)))));
}

std::string_view launchProperty(std::string_view name) {
  for (const auto& [key, value] : std::views::reverse(vmOptions.properties))
    if (key == name) return value;
  return {};
}

std::string describeVm() { return concat(kVmName, " (", vmVersion(), ' ', modeDescription(vmOptions.mode), ')'); }

std::string takeExceptionText() {
  Object* exception = takePendingException();
  Object* message = detailMessage(exception);
  return concat(exception->klass->externalName(), message ? ": " : "", toUtf8(message));
}

std::string toUtf8(Object* string) { return string ? standardUtf8(toModifiedUtf8(string)) : std::string(); }

void* zipFunction(const char* name) {
  static void* library = host.openLibrary((host.javaHome + "/lib/libzip.so").c_str());
  return library ? dlsym(library, name) : nullptr;
}

} // namespace jaot
