#include "runtime/base/SnapshotHooks.h"
#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/vm/Signals.h"

#include <csignal>

namespace jaot {
namespace {

constexpr std::string_view kSignalClass = "jdk/internal/misc/Signal";

int32_t findSignal(Object* name) { return signals::numberOf(toModifiedUtf8(name)); }

void raiseSignal(int32_t number) { std::raise(number); }

constexpr Builtin kBuiltins[] = {
    builtin<findSignal>("findSignal0"),
    builtin<signals::setHandler>("handle0"),
    builtin<raiseSignal>("raise0"),
};
const BuiltinClass registration{kSignalClass, kBuiltins};

constexpr Builtin kBuildBuiltins[] = {builtin<signals::recordHandler>("handle0")};
const SnapshotHook useBuildBuiltins{SnapshotEvent::BuildStarts,
                                    [] { static const BuiltinClass replacement{kSignalClass, kBuildBuiltins}; }};

} // namespace
} // namespace jaot
