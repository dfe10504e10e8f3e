#include "runtime/library/jdk/StartMethods.h"

#include "frontend/support/Text.h"
#include "runtime/code/DirectCalls.h"
#include "runtime/linking/Loading.h"

namespace jaot::jdk {

std::vector<Method*> startMethods() {
  // It serves all releases, so a JDK lacks some.
  constexpr std::string_view kNames =
#include "runtime/library/jdk/StartMethods.def"
      ;
  std::vector<Method*> methods;
  for (std::string_view name : splitAt(kNames, '\n')) {
    size_t dot = name.find('.');
    Class* klass = name.empty() ? nullptr : loadClassSpeculatively(bootLoader(), name.substr(0, dot));
    for (Method& method : klass ? klass->methods : std::span<Method>())
      if (method.name == name.substr(dot + 1)) methods.push_back(&method);
  }
  return methods;
}

void loadStartClasses() {
  // The first code is the start's.
  directCalls::reserveFlags();
  startMethods();
  for (std::string_view name :
       {"java/io/FileDescriptor", "java/io/FileInputStream", "java/io/UnixFileSystem", "java/lang/ClassLoader",
        "java/lang/Runtime", "java/lang/StringCoding", "java/nio/HeapCharBuffer", "java/nio/charset/Charset",
        "java/nio/charset/CoderResult", "java/util/IdentityHashMap$KeyIterator", "java/util/IdentityHashMap$KeySet",
        "java/util/Locale", "jdk/internal/loader/ClassLoaders", "jdk/internal/loader/ClassLoaders$AppClassLoader",
        "jdk/internal/misc/Blocker"})
    loadClassSpeculatively(bootLoader(), name);
}

} // namespace jaot::jdk
