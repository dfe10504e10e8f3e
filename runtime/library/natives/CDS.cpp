#include "runtime/java/Exceptions.h"
#include "runtime/library/natives/Builtin.h"

namespace jaot {
namespace {

// Class data sharing is always off: snapshots take its place.

Result<> refuseDump() { return throwNew("java/lang/UnsupportedOperationException", "jaot has no class data sharing"); }

constexpr Builtin kBuiltins[] = {
    builtin<always<false>>("isDumpingClassList0"),
    builtin<always<false>>("isDumpingArchive0"),
    builtin<always<false>>("isSharingEnabled0"),
    builtin<always<0>>("getCDSConfigStatus"),
    builtin<always<false>>("needsClassInitBarrier0"),
    builtin<doNothing>("logLambdaFormInvoker"),
    builtin<doNothing>("initializeFromArchive"),
    builtin<doNothing>("defineArchivedModules"),
    builtin<always<int64_t{0}>>("getRandomSeedForDumping"),
    builtin<refuseDump>("dumpClassList"),
    builtin<refuseDump>("dumpDynamicArchive"),
};
const BuiltinClass registration{"jdk/internal/misc/CDS", kBuiltins};

} // namespace
} // namespace jaot
