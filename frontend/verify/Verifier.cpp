#include "frontend/Verifier.h"

#include "frontend/verify/MethodVerifier.h"

namespace jaot {
namespace verify {

MethodVerifier::MethodVerifier(TypeSystem& types, const MethodInfo& method, bool infers)
    : types_(types), pool_(types.klass.pool), method_(method), code_(method.code), infers_(infers) {}

void MethodVerifier::fail(std::string_view message, std::string_view reason) {
  if (failed()) return;
  std::string_view owner = types_.klass.name;
  std::string text;
  if (infers_) {
    text = concat("(class: ", owner, ", method: ", method_.name, " signature: ", method_.descriptor, ") ", message);
  } else {
    text = concat(message, "\nException Details:\n  Location:\n    ", owner, '.', method_.name, method_.descriptor,
                  " @", instruction_.bci, ": ", instruction_.length ? instruction_.info().mnemonic : "<illegal>",
                  "\n  Reason:\n    ", reason.empty() ? "Error exists in the bytecode" : reason, '\n');
  }
  failure_ = {std::move(text), Error::Kind::Verify};
}

void MethodVerifier::failFormat(std::string_view message) {
  if (failed()) return;
  failure_ = {concat(message, " in method ", dottedName(types_.klass.name), '.', method_.name, method_.descriptor),
              Error::Kind::ClassFormat};
}

Checked<> MethodVerifier::outcome() {
  if (types_.loadFailed()) return Error{concat("a class needed to verify ", types_.klass.name, " could not be loaded")};
  if (failure_) return *failure_;
  return {};
}

} // namespace verify

Checked<> verifyClass(const VerifiedClass& klass, TypeOracle& oracle) {
  constexpr unsigned kFirstVersionWithStackMaps = 50;
  verify::TypeSystem types(klass, oracle);
  auto verifyMethods = [&](auto verifyMethod) -> Checked<> {
    for (const MethodInfo* method : klass.methods)
      if (method->code.bytecode) TRY(verifyMethod(types, *method));
    return {};
  };
  if (klass.majorVersion >= kFirstVersionWithStackMaps) {
    Checked<> checked = verifyMethods(verify::checkAgainstStackMap);
    if (checked.ok() || types.loadFailed() || klass.majorVersion > kFirstVersionWithStackMaps) return checked;
  }
  return verifyMethods(verify::inferTypes);
}

} // namespace jaot
