#include "runtime/vm/SnapshotGuard.h"

#include "frontend/support/Hash.h"
#include "runtime/base/Options.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/execution/Jit.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jdk/Restore.h"

#include <algorithm>
#include <map>

namespace jaot {
namespace {

constinit Saved<MetaVector<std::string_view>> readProperties{"properties read"};

constinit Saved<uint64_t> savedBootOptions{"options of the boot"};

uint64_t hashOfBootOptions() {
  std::map<std::string_view, std::string_view> options;
  for (const auto& [name, value] : vmOptions.properties)
    if (jdk::needsColdBoot(name)) options[name] = value;
  std::string text;
  for (auto [name, value] : options) text += concat(name, '\0', value, '\0');
  return contentHash(text);
}

void observeSnapshotCall(Method* method, const Slot* arguments) {
  Object* property = jdk::propertyReadBy(method, arguments);
  if (!property) return;
  std::string name = toModifiedUtf8(property);
  if (!jdk::hasFixUp(name) && !jdk::needsColdBoot(name) && !std::ranges::count(*readProperties, name))
    readProperties->push_back(metadata::copy(name));
}
const SnapshotHook watchCalls{SnapshotEvent::BuildStarts, [] { jit::watchCalls(observeSnapshotCall); }};

} // namespace

void recordBootOptions() { *savedBootOptions = hashOfBootOptions(); }

Checked<std::string> capturedProperties() {
  std::string names = concat(*savedBootOptions, '\n');
  for (std::string_view name : *readProperties) {
    if (jdk::variesByProcess(name))
      return Error{concat("the class library read the property ", name, ", which a saved VM cannot put right")};
    names += concat(name, '\n');
  }
  return names;
}

bool servesOptions(std::string_view captured) {
  auto wasCaptured = [&](const auto& property) {
    return captured.find(concat('\n', property.first, '\n')) != std::string_view::npos;
  };
  // The library's classes have already decided whether their assertions are on.
  auto namesLibrary = [](const AssertionRule& rule) {
    return rule.enabled &&
           (rule.pattern.starts_with("java.") || rule.pattern.starts_with("jdk.") || rule.pattern.starts_with("sun."));
  };
  return captured.starts_with(concat(hashOfBootOptions(), '\n')) && !vmOptions.systemAssertions &&
         std::ranges::none_of(vmOptions.assertions, namesLibrary) &&
         std::ranges::none_of(vmOptions.properties, wasCaptured);
}

} // namespace jaot
