// The verifier's type inference, run for its frames instead of its verdict.
#include "frontend/verify/MethodVerifier.h"

namespace jaot {
namespace {

using verify::Type;

/// Bounds the memory for one method: its length, times its slots. An estimate, far above real methods.
constexpr size_t kMaxSlots = size_t{1} << 24;

std::string sourceNameOf(Type type, const verify::TypeSystem& types, const Code& code) {
  switch (type.kind) {
  case Type::Top:
  case Type::SecondHalf: return {};
  case Type::Int: return "int";
  case Type::UninitializedThis: return "uninitialized this";
  case Type::Uninitialized: return "uninitialized " + dottedName(types.klass.pool.text(decode(code, type.data).index));
  case Type::Named: return types.isArray(type) ? sourceTypeName(types.nameOf(type)) : dottedName(types.nameOf(type));
  default: return types.describe(type);
  }
}

} // namespace

Checked<std::map<unsigned, InstructionTypes>> inferFrameTypes(const VerifiedClass& klass, TypeOracle& oracle,
                                                              const MethodInfo& method, SubtypeTest isSubtype) {
  const Code& code = method.code;
  if (size_t{code.length} * (code.maxLocals + code.maxStack) > kMaxSlots) return Error{"too many slots to list"};
  verify::TypeSystem types(klass, oracle);
  types.exactSubtypeTest = isSubtype;
  auto namesOf = [&](const verify::TypeFrame& frame) {
    FrameTypes names;
    for (Type type : frame.locals) names.locals.push_back(sourceNameOf(type, types, code));
    for (Type type : frame.stack) names.stack.push_back(sourceNameOf(type, types, code));
    return names;
  };
  std::map<unsigned, InstructionTypes> frames;
  auto record = [&](unsigned bci, const verify::TypeFrame& before, const verify::TypeFrame& after) {
    frames[bci] = {namesOf(before), namesOf(after)};
  };
  TRY(verify::inferTypes(types, method, record));
  return frames;
}

} // namespace jaot
