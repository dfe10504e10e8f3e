#include "runtime/vm/SnapshotGuard.h"

#include "runtime/base/Options.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/execution/Jit.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jdk/Restore.h"

#include <algorithm>

namespace jaot {
namespace {

constinit Saved<MetaVector<std::string_view>> readProperties{"properties read"};

void observeSnapshotCall(Method* method, const Slot* arguments) {
  Object* property = jdk::propertyReadBy(method, arguments);
  if (!property) return;
  std::string name = toModifiedUtf8(property);
  if (!jdk::hasFixUp(name) && !std::ranges::count(*readProperties, name))
    readProperties->push_back(metadata::copy(name));
}
const SnapshotHook watchCalls{SnapshotEvent::BuildStarts, [] { jit::watchCalls(observeSnapshotCall); }};

} // namespace

Checked<std::string> capturedProperties() {
  std::string names = "\n";
  for (std::string_view name : *readProperties) {
    if (jdk::variesByProcess(name))
      return Error{concat("the class library read the property ", name, ", which a saved VM cannot put right")};
    names += concat(name, '\n');
  }
  return names;
}

bool servesOptions(std::string_view captured) {
  auto wasCaptured = [&](const auto& property) {
    return jdk::needsColdBoot(property.first) ||
           captured.find(concat('\n', property.first, '\n')) != std::string_view::npos;
  };
  // The library's classes have already decided whether their assertions are on.
  auto namesLibrary = [](const AssertionRule& rule) {
    return rule.enabled &&
           (rule.pattern.starts_with("java.") || rule.pattern.starts_with("jdk.") || rule.pattern.starts_with("sun."));
  };
  return !vmOptions.systemAssertions && std::ranges::none_of(vmOptions.assertions, namesLibrary) &&
         std::ranges::none_of(vmOptions.properties, wasCaptured);
}

} // namespace jaot
