#include "runtime/base/Options.h"
#include "runtime/library/jdk/Boot.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/threads/Thread.h"

namespace jaot {
namespace {

void halt(int32_t status) {
  jdk::prepareToEnd();
  threads::exitProcess(status);
}

constexpr Builtin kBuiltins[] = {builtin<doNothing>("beforeHalt"), builtin<halt>("halt0")};
const BuiltinClass registration{"java/lang/Shutdown", kBuiltins};

} // namespace
} // namespace jaot
