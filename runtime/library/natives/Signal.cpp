#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/vm/Signals.h"

#include <csignal>

namespace jaot {
namespace {

int32_t findSignal(Object* name) { return signals::numberOf(toModifiedUtf8(name)); }

void raiseSignal(int32_t number) { std::raise(number); }

constexpr Builtin kBuiltins[] = {
    builtin<findSignal>("findSignal0"),
    builtin<signals::setHandler>("handle0"),
    builtin<raiseSignal>("raise0"),
};
const BuiltinClass registration{"jdk/internal/misc/Signal", kBuiltins};

} // namespace
} // namespace jaot
