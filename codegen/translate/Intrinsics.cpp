#include "codegen/translate/Intrinsics.h"

#include "codegen/translate/MethodTranslator.h"
#include "codegen/translate/TypeTests.h"
#include "runtime/threads/Thread.h"

namespace jaot::codegen {
namespace {

using enum llvm::AtomicOrdering;

struct Intrinsic {
  std::string_view holder, name, descriptor;
  IntrinsicResult (*emit)(const IntrinsicCall&);
};

constexpr Intrinsic kIntrinsics[] = {
#define INTRINSIC(holder, name, descriptor, emitter, ...)                                                              \
  {holder, name, descriptor,                                                                                           \
   [](const IntrinsicCall& call) { return intrinsics::emitter(call __VA_OPT__(, ) __VA_ARGS__); }},
#include "codegen/translate/Intrinsics.def"
};

constexpr std::string_view kTypeNames[] = {"Boolean", "Byte",  "Char",   "Short",    "Int",
                                           "Long",    "Float", "Double", "Reference"};

bool matches(llvm::StringRef pattern, llvm::StringRef name) {
  if (!pattern.contains('*')) return pattern == name;
  auto [prefix, suffix] = pattern.split('*');
  return name.consume_front(prefix) && name.consume_back(suffix) &&
         llvm::is_contained(kTypeNames, std::string_view(name));
}

const Intrinsic* findIntrinsic(const Method* method) {
  if (!isTrusted(method->holder)) return nullptr;
  for (const Intrinsic& intrinsic : kIntrinsics)
    if (intrinsic.holder == method->holder->name && matches(intrinsic.name, method->name) &&
        method->descriptor.starts_with(intrinsic.descriptor))
      return &intrinsic;
  return nullptr;
}

} // namespace

Value* IntrinsicCall::callReal() const { return callEntry(emitter, method, arguments); }

void IntrinsicCall::throwFromReal() const {
  callReal();
  emitter.endUnreachable();
}

void IntrinsicCall::throwIfNull(Value* reference) const {
  emitter.unless(emitter.isNonNull(reference), "null", [&] { throwFromReal(); });
  emitter.known.learnNonNull(reference);
}

bool hasIntrinsic(const Method* method) { return findIntrinsic(method); }

IntrinsicResult emitIntrinsic(const IntrinsicCall& call) {
  const Intrinsic* intrinsic = findIntrinsic(call.method);
  return intrinsic ? intrinsic->emit(call) : std::nullopt;
}

} // namespace jaot::codegen
