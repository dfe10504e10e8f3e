#include "frontend/verify/Verifier.h"

#include "frontend/verify/MethodVerifier.h"

namespace jaot {
namespace verify {

MethodVerifier::MethodVerifier(TypeSystem& types, const MethodInfo& method, bool infers)
    : types_(types), pool_(types.klass.pool), method_(method), code_(method.code), infers_(infers) {}

void MethodVerifier::fail(std::string_view message, std::string_view reason) {
  if (failed()) return;
  if (VerifyFailure* details = types_.klass.failure)
    *details = {method_, instruction_.bci, std::string(message), std::string(reason)};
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

void MethodVerifier::failFormat(std::string_view message, bool namesMethod) {
  if (failed()) return;
  failure_ = {std::string(message), Error::Kind::ClassFormat};
  if (!namesMethod) return;
  std::string parameters;
  std::string_view result = forEachParameter(method_.descriptor, [&](std::string_view type) {
    parameters += concat(parameters.empty() ? "" : ", ", sourceTypeName(type));
  });
  failure_->message += concat(" in method '", sourceTypeName(result), ' ', dottedName(types_.klass.name), '.',
                              method_.name, '(', parameters, ")'");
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
    for (const MethodInfo& method : klass.methods)
      if (method.code.bytecode) TRY(verifyMethod(method));
    return {};
  };
  if (klass.majorVersion >= kFirstVersionWithStackMaps) {
    bool isUnreadable = false;
    Checked<> checked = verifyMethods(
        [&](const MethodInfo& method) { return verify::checkAgainstStackMap(types, method, isUnreadable); });
    if (checked.ok() || isUnreadable || types.loadFailed() || klass.majorVersion > kFirstVersionWithStackMaps)
      return checked;
  }
  types.primitiveArraysFitInterfaces = true;
  return verifyMethods([&](const MethodInfo& method) { return verify::inferTypes(types, method); });
}

} // namespace jaot
