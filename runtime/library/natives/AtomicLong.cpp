#include "runtime/library/natives/Builtin.h"

namespace jaot {
namespace {

bool hasLongCompareAndSet() { return __atomic_always_lock_free(sizeof(int64_t), nullptr); }

constexpr Builtin kBuiltins[] = {builtin<hasLongCompareAndSet>("VMSupportsCS8")};
const BuiltinClass registration{"java/util/concurrent/atomic/AtomicLong", kBuiltins};

} // namespace
} // namespace jaot
