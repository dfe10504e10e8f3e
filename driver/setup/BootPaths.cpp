#include "driver/setup/BootPaths.h"

#include "driver/common/VmOptionTable.h"
#include "frontend/jar/ClassPath.h"
#include "frontend/support/Text.h"

namespace jaot {
namespace {

/// By module; the appended path has the empty name.
std::multimap<std::string, ClassPathEntry, std::less<>>& entries() {
  [[clang::no_destroy]] static std::multimap<std::string, ClassPathEntry, std::less<>> byModule;
  return byModule;
}

/// As on `java`, what cannot be opened is passed over.
void add(const std::string& module, std::string_view paths) {
  for (const std::string& path : splitAt(paths, ':'))
    if (Checked<ClassPathEntry> entry = ClassPathEntry::open(path, host.release); entry.ok())
      entries().emplace(module, entry.take());
}

std::optional<BootClassFile> findBootClass(std::string_view module, std::string_view name) {
  std::string file = concat(name, ".class");
  for (auto [each, end] = entries().equal_range(module); each != end; ++each)
    if (const ClassPathEntry& entry = each->second; entry.contains(file))
      if (Checked<std::vector<uint8_t>> bytes = entry.read(file); bytes.ok()) return {{bytes.take(), entry.path()}};
  return std::nullopt;
}

} // namespace

void useBootPaths() {
  for (const auto& [name, value] : vmOptions.properties) {
    size_t equals = value.find('=');
    if (name == kBootPathProperty) add("", value);
    if (name.starts_with("jdk.module.patch.") && equals != value.npos)
      add(value.substr(0, equals), value.substr(equals + 1));
  }
  if (!entries().empty()) host.findBootClass = findBootClass;
}

} // namespace jaot
