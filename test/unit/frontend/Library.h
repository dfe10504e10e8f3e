// The JDK's classes, as the verifier's oracle for a class under test.
#pragma once

#include "frontend/image/ModuleImage.h"
#include "frontend/verify/Verifier.h"

namespace jaot::test {

/// The module image of the JDK that the project was configured with.
const ModuleImage& jdkImage();
/// Null if the JDK has no such class.
const ClassFile* jdkClass(std::string_view name);

class Library : public TypeOracle {
public:
  virtual ~Library() = default;

  Checked<> verify(const ClassFile& file);
  /// The names that the verifier asked for, in order.
  std::vector<std::string> loaded;

protected:
  virtual const ClassFile* find(std::string_view name) { return jdkClass(name); }

private:
  static const ClassFile& fileOf(Handle klass) { return *static_cast<const ClassFile*>(klass); }

  Handle current() override { return current_; }
  Handle load(std::string_view name) override;
  std::string_view nameOf(Handle klass) override { return fileOf(klass).name(); }
  Handle superclassOf(Handle klass) override;
  bool isInterface(Handle klass) override { return fileOf(klass).access & kAccInterface; }
  bool isInCurrentPackage(Handle klass) override;
  std::optional<uint16_t> declaredAccess(Handle klass, NameAndType member) override;
  bool hasDirectInterface(std::string_view name) override;

  const ClassFile* current_ = nullptr;
};

} // namespace jaot::test
