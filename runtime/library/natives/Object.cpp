#include "runtime/heap/Heap.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/sync/Monitor.h"

namespace jaot {
namespace {

Object* getClass(Object* self) { return self->klass->mirror(); }

Result<Object*> clone(Object* self) {
  Class* klass = self->klass;
  if (!klass->isArray() && (!klass->isSubtypeOf(known::cloneable) || klass->kind == ClassKind::Reference))
    return throwNew("java/lang/CloneNotSupportedException", klass->externalName());
  return heap::clone(self);
}

Result<> notify(Object* self) { return monitor::notify(self, false); }

Result<> notifyAll(Object* self) { return monitor::notify(self, true); }

constexpr Builtin kBuiltins[] = {
    builtin<getClass>("getClass"),          builtin<heap::identityHash>("hashCode"), builtin<clone>("clone"),
    builtin<monitor::wait>("wait", "(J)V"), builtin<monitor::wait>("wait0"),         builtin<notify>("notify"),
    builtin<notifyAll>("notifyAll"),
};
const BuiltinClass registration{"java/lang/Object", kBuiltins};

} // namespace
} // namespace jaot
