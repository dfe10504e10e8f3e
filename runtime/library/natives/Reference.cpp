#include "runtime/heap/References.h"
#include "runtime/library/natives/Builtin.h"

namespace jaot {
namespace {

bool refersTo(Object* reference, Object* object) { return heap::referentSlot(reference)->get() == object; }

void clear(Object* reference) { *heap::referentSlot(reference) = nullptr; }

constexpr Builtin kBuiltins[] = {
    builtin<heap::pendingReferences::take>("getAndClearReferencePendingList"),
    builtin<heap::pendingReferences::exist>("hasReferencePendingList"),
    builtin<heap::pendingReferences::await>("waitForReferencePendingList"),
    builtin<refersTo>("refersTo0"),
    builtin<clear>("clear0"),
};
const BuiltinClass registration{"java/lang/ref/Reference", kBuiltins};

constexpr Builtin kPhantomBuiltins[] = {builtin<clear>("clear0"), builtin<refersTo>("refersTo0")};
const BuiltinClass phantomRegistration{"java/lang/ref/PhantomReference", kPhantomBuiltins};

} // namespace
} // namespace jaot
