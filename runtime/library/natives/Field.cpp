#include "runtime/library/natives/Builtin.h"
#include "runtime/library/reflection/Reflection.h"

namespace jaot {
namespace {

Result<Array*> getTypeAnnotationBytes(Object* self) {
  Field* field = fieldOf(self);
  return attributeBytes(field->holder, field->attributes(), kTypeAnnotationsAttribute);
}

constexpr Builtin kBuiltins[] = {builtin<getTypeAnnotationBytes>("getTypeAnnotationBytes0")};
const BuiltinClass registration{"java/lang/reflect/Field", kBuiltins};

} // namespace
} // namespace jaot
