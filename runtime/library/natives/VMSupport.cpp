#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"

namespace jaot {
namespace {

/// The VM has no agent properties to add.
Object* initAgentProperties(Object* properties) { return properties; }

Result<Object*> getVMTemporaryDirectory() { return newString("/tmp"); }

constexpr Builtin kBuiltins[] = {builtin<initAgentProperties>("initAgentProperties"),
                                 builtin<getVMTemporaryDirectory>("getVMTemporaryDirectory")};
const BuiltinClass registration{"jdk/internal/vm/VMSupport", kBuiltins};

} // namespace
} // namespace jaot
