// Starting a child process, which has none of the launcher's wrappers.

#include "driver/launcher/ChildJava.h"
#include "driver/launcher/Interposing.h"
#include "driver/launcher/Libraries.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/library/jni/NativeCall.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Loading.h"
#include "runtime/threads/Thread.h"

#include <algorithm>
#include <cstring>
#include <unistd.h>

namespace jaot::embedded {
namespace {

constexpr std::string_view kProcessName = "java/lang/ProcessImpl";
constinit KnownClass processClass{kProcessName};
constinit KnownMethod forkAndExecMethod{processClass, "forkAndExec"};

/// Indices into the slots of that method's arguments.
constexpr size_t kMechanism = 1, kHelperPath = 2, kProgram = 3, kArguments = 4, kStandardStreams = 9, kSlots = 11;
constexpr int32_t kPosixSpawn = 2, kVfork = 3;

/// The path of a copy of the JDK's jspawnhelper. Empty if the system will not make a file in memory, or run one.
std::string copyHelper() {
  int copy = copyToMemory(*find(concat(kEmbeddedJdk, "/lib/jspawnhelper").c_str()).file);
  if (copy < 0) return {};
  std::string path = concat("/proc/self/fd/", copy);
  if (eaccess(path.c_str(), X_OK) == 0) return path;
  close(copy);
  return {};
}

Result<Slot> byteArrayOf(std::string_view text) { return Slot::of(TRY(newByteArray(bytesOf(text)))); }

std::string textIn(Slot array) {
  return {array.as<Array*>()->data<char>(), static_cast<size_t>(array.as<Array*>()->length)};
}

Result<Slot> forkAndExec(const Slot* given) {
  Slot arguments[kSlots];
  std::copy_n(given, kSlots, arguments);
  for (int descriptor : given[kStandardStreams].as<Array*>()->elements<int32_t>()) {
    int error = 0;
    Thread::current().blocking([&] { error = replaceWithCopy(descriptor) ? 0 : errno; });
    if (error) return throwNew("java/io/IOException", concat("error=", error, ", ", std::strerror(error)));
  }
  std::string program = textIn(given[kProgram]);
  if (find(program.c_str()).file == find(kEmbeddedJava).file) program = concat(kEmbeddedJava, '\0');
  arguments[kProgram] = TRY(byteArrayOf(redirectJava(program)));
  arguments[kArguments] = TRY(byteArrayOf(redirectJava(textIn(given[kArguments]))));
  if (given[kMechanism].as<int32_t>() == kPosixSpawn) {
    static const std::string helper = copyHelper();
    arguments[kHelperPath] = TRY(byteArrayOf(helper + '\0'));
    if (helper.empty()) arguments[kMechanism] = Slot::of(kVfork);
  }
  return jni::callInLibrary(forkAndExecMethod, arguments);
}

constexpr Builtin kBuiltins[] = {{"forkAndExec", "(I[B[B[BI[BI[B[IZ)", forkAndExec}};
const BuiltinClass registration{kProcessName, kBuiltins};

} // namespace
} // namespace jaot::embedded
