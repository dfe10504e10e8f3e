// What the library asks about the VM's options and abilities.
#include "runtime/base/Options.h"
#include "runtime/library/natives/Builtin.h"

namespace jaot {
namespace {

bool isPreviewEnabled() { return vmOptions.previewEnabled; }

constexpr Builtin kPreviewBuiltins[] = {builtin<isPreviewEnabled>("isPreviewEnabled")};
const BuiltinClass previewRegistration{"jdk/internal/misc/PreviewFeatures", kPreviewBuiltins};

constexpr Builtin kFinalizerBuiltins[] = {builtin<always<true>>("isFinalizationEnabled"),
                                          builtin<doNothing>("reportComplete")};
const BuiltinClass finalizerRegistration{"java/lang/ref/Finalizer", kFinalizerBuiltins};

constexpr Builtin kLinkerBuiltins[] = {builtin<always<true>>("isSupported0")};
const BuiltinClass linkerRegistration{"jdk/internal/vm/ForeignLinkerSupport", kLinkerBuiltins};

} // namespace
} // namespace jaot
