#include "test/unit/frontend/Library.h"

#include "frontend/classfile/Descriptor.h"

#include <fcntl.h>
#include <map>
#include <sys/mman.h>
#include <unistd.h>

namespace jaot::test {

const ModuleImage& jdkImage() {
  static const ModuleImage image = [] {
    int file = open(JAOT_JDK "/lib/modules", O_RDONLY);
    if (file < 0) fatal("cannot open " JAOT_JDK "/lib/modules");
    size_t size = lseek(file, 0, SEEK_END);
    void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return ModuleImage::open({static_cast<const uint8_t*>(bytes), size}).take();
  }();
  return image;
}

const ClassFile* jdkClass(std::string_view name) {
  static std::map<std::string_view, ClassFile> parsed;
  if (auto known = parsed.find(name); known != parsed.end()) return &known->second;
  std::optional<Bytes> bytes = jdkImage().find(jdkImage().moduleOfPackage(packageOf(name)), concat(name, ".class"));
  if (!bytes) return nullptr;
  Checked<ClassFile> file = parseClassFile(*bytes, {});
  if (!file.ok()) fatal(file.error().message);
  name = file->name();
  return &parsed.emplace(name, file.take()).first->second;
}

Checked<> Library::verify(const ClassFile& file) {
  current_ = &file;
  for (Handle ancestor = superclassOf(current_); ancestor; ancestor = superclassOf(ancestor))
    if (ancestor == current_) return Error{"the class is its own superclass"};
  return verifyClass({file.pool(), file.name(), file.majorVersion, file.methods}, *this);
}

TypeOracle::Handle Library::load(std::string_view name) {
  loaded.emplace_back(name);
  return find(name);
}

TypeOracle::Handle Library::superclassOf(Handle klass) {
  const ClassFile& file = fileOf(klass);
  if (!file.superClass) return nullptr;
  std::string_view name = file.pool().text(file.superClass);
  return name == current_->name() ? current_ : find(name);
}

bool Library::isInCurrentPackage(Handle klass) { return packageOf(nameOf(klass)) == packageOf(current_->name()); }

std::optional<uint16_t> Library::declaredAccess(Handle klass, NameAndType member) {
  auto matches = [&](const MemberInfo& info) {
    return info.name == member.name && info.descriptor == member.descriptor;
  };
  for (const MemberInfo& field : fileOf(klass).fields)
    if (matches(field)) return field.access;
  for (const MethodInfo& method : fileOf(klass).methods)
    if (matches(method)) return method.access;
  return {};
}

bool Library::hasDirectInterface(std::string_view name) {
  for (uint16_t index : current_->interfaces)
    if (current_->pool().text(index) == name) return true;
  return false;
}

} // namespace jaot::test
