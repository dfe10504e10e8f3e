#include "runtime/java/Arrays.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/library/reflection/Reflection.h"

namespace jaot {
namespace {

constinit KnownClass parameterClass{"java/lang/reflect/Parameter"};
constinit KnownMethod newParameter{parameterClass, "<init>"};

/// The format check lets any index through here, and the library reports a bad one as malformed parameters.
Result<Object*> parameterName(const ConstantPool& pool, uint16_t index) {
  if (index == 0) return nullptr;
  if (index >= pool.size()) return throwIllegalArgument("Constant pool index out of bounds");
  if (pool.tag(index) != ConstantTag::Utf8) return throwIllegalArgument("Wrong type at constant pool index");
  return newString(pool.utf8(index));
}

Result<Array*> getParameters(Object* self) {
  Method* method = methodOf(self);
  const ConstantPool& pool = method->holder->pool;
  std::optional<Bytes> attribute = method->attributes().find(pool, "MethodParameters");
  if (!attribute) return nullptr;
  Array* parameters = TRY(newArrayOf(parameterClass, attribute->size() / 4));
  const uint8_t* at = attribute->data() + 1;
  for (int32_t i = 0; i < parameters->length; ++i, at += 4) {
    Object* name = TRY(parameterName(pool, readBig16(at)));
    parameters->setObjectAt(i, TRY(construct(newParameter, name, int32_t{readBig16(at + 2)}, self, i)));
  }
  return parameters;
}

Result<Array*> getTypeAnnotationBytes(Object* self) {
  Method* method = methodOf(self);
  return attributeBytes(method->holder, method->attributes(), kTypeAnnotationsAttribute);
}

constexpr Builtin kBuiltins[] = {
    builtin<getParameters>("getParameters0"),
    builtin<getTypeAnnotationBytes>("getTypeAnnotationBytes0"),
};
const BuiltinClass registration{"java/lang/reflect/Executable", kBuiltins};

} // namespace
} // namespace jaot
