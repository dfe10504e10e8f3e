#include "runtime/linking/Verification.h"

#include "runtime/java/Exceptions.h"
#include "runtime/linking/Abridging.h"
#include "runtime/linking/Access.h"
#include "runtime/linking/Placeholder.h"

#include <algorithm>

namespace jaot {
namespace {

class LoadingOracle final : public TypeOracle {
public:
  explicit LoadingOracle(Class* current) : current_(current) {}

  Handle current() override { return current_; }
  Handle load(std::string_view name) override {
    if (name == nameOf(current_)) return current_;
    Result<Class*> klass = loadClassFor(current_, name);
    if (klass.ok() && awaitsAdoption(current_)) loaded.emplace_back(*klass);
    return klass.ok() ? *klass : nullptr;
  }
  std::string_view nameOf(Handle klass) override { return classOf(klass)->pool.text(classOf(klass)->thisIndex); }
  Handle superclassOf(Handle klass) override { return classOf(klass)->super.get(); }
  bool isInterface(Handle klass) override { return classOf(klass)->isInterface(); }
  bool isInCurrentPackage(Handle klass) override { return inSamePackage(classOf(klass), current_); }
  std::optional<uint16_t> declaredAccess(Handle klass, NameAndType member) override {
    const Member* found = classOf(klass)->findField(member.name, member.descriptor);
    if (!found) found = classOf(klass)->findMethod(member.name, member.descriptor);
    return found ? std::optional(found->access) : std::nullopt;
  }
  bool hasDirectInterface(std::string_view name) override {
    return std::ranges::any_of(current_->interfaces, [&](Class* interface) { return interface->name == name; });
  }
  static const Class* classOf(Handle klass) { return static_cast<const Class*>(klass); }

  /// Only for a class of the placeholder.
  std::vector<MetaPtr<Class>> loaded;

private:
  Class* current_;
};

/// A failure to load a class has left its own exception pending.
Result<> resultOf(Checked<>& verdict) {
  if (verdict.ok()) return {};
  return verdict.error().kind == Error::Kind::Other ? Thrown{} : throwClassFileError(verdict.error());
}

} // namespace

Result<> verifyMethods(Class* klass, VerifyFailure* failure) {
  if (klass->adopter && TRY(confirmVerification(klass))) return {};
  std::vector<MethodInfo> methods;
  methods.reserve(klass->methods.size());
  for (const Method& method : klass->methods) methods.push_back(wholeInfoOf(&method));
  LoadingOracle oracle(klass);
  Checked<> verdict = verifyClass({klass->pool, oracle.nameOf(klass), klass->majorVersion, methods, failure}, oracle);
  if (verdict.ok() && awaitsAdoption(klass)) placeholder::noteVerified(klass, oracle.loaded);
  return resultOf(verdict);
}

Result<> verifyReplacements(Class* klass, const ClassFile& file, std::span<const MethodInfo> methods) {
  LoadingOracle oracle(klass);
  Checked<> verdict = verifyClass({file.pool(), file.name(), file.majorVersion, methods}, oracle);
  return resultOf(verdict);
}

Checked<std::map<unsigned, InstructionTypes>> frameTypesOf(const Method& method) {
  Class* klass = method.holder;
  LoadingOracle oracle(klass);
  auto types = inferFrameTypes({klass->pool, oracle.nameOf(klass), klass->majorVersion}, oracle, wholeInfoOf(&method),
                               [](TypeOracle::Handle sub, TypeOracle::Handle super) {
                                 return LoadingOracle::classOf(sub)->isSubtypeOf(LoadingOracle::classOf(super));
                               });
  takePendingException();
  return types;
}

} // namespace jaot
