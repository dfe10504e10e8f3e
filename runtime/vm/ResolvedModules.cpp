#include "runtime/vm/ResolvedModules.h"

#include "runtime/java/CallByName.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jni/PlatformString.h"

#include <algorithm>

namespace jaot {
namespace {

using jdk::PreparedModule;

Result<> forEachIn(Object* collection, FunctionRef<Result<>(Object*)> visit) {
  Array* members = TRY(callByName<Array*>(collection, "toArray"));
  for (int32_t index = 0; index < members->length; ++index) TRY(visit(members->objectAt(index)));
  return {};
}

Result<> addTexts(std::vector<std::string>& texts, Object* collection) {
  return forEachIn(collection,
                   [&](Object* text) -> Result<> { return texts.push_back(toModifiedUtf8(text)), Result<>(); });
}

Result<std::string> optionalText(Object* owner, std::string_view getter) {
  Object* text = TRY(callByName(TRY(callByName(owner, getter)), "orElse", static_cast<Object*>(nullptr)));
  return text ? toModifiedUtf8(text) : std::string();
}

Result<PreparedModule> describe(Object* descriptor, Object* uri) {
  Object* path = TRY(callStaticByName("java/nio/file/Path", "of(Ljava/net/URI;)", uri));
  PreparedModule module{.name = toModifiedUtf8(TRY(callByName(descriptor, "name"))),
                        .location = TRY(toPlatformBytes(TRY(callByName(path, "toString")))),
                        .version = TRY(optionalText(descriptor, "rawVersion")),
                        .mainClass = TRY(optionalText(descriptor, "mainClass"))};
  TRY(addTexts(module.packages, TRY(callByName(descriptor, "packages"))));
  TRY(forEachIn(TRY(callByName(descriptor, "provides")), [&](Object* provides) -> Result<> {
    module.services.push_back({toModifiedUtf8(TRY(callByName(provides, "service")))});
    return addTexts(module.services.back(), TRY(callByName(provides, "providers")));
  }));
  TRY(forEachIn(TRY(callByName(descriptor, "requires")), [&](Object* requirement) -> Result<> {
    module.requirements.push_back(toModifiedUtf8(TRY(callByName(requirement, "name"))));
    return {};
  }));
  // The order of a set differs from run to run.
  std::ranges::sort(module.packages);
  std::ranges::sort(module.services);
  return module;
}

} // namespace

Result<std::vector<PreparedModule>> describeModulePath() {
  std::vector<PreparedModule> modules;
  Object* configuration = TRY(callByName(TRY(callStaticByName("java/lang/ModuleLayer", "boot")), "configuration"));
  TRY(forEachIn(TRY(callByName(configuration, "modules")), [&](Object* resolved) -> Result<> {
    Object* reference = TRY(callByName(resolved, "reference"));
    Object* uri = TRY(callByName(TRY(callByName(reference, "location")), "get"));
    if (toModifiedUtf8(TRY(callByName(uri, "getScheme"))) == "file")
      modules.push_back(TRY(describe(TRY(callByName(reference, "descriptor")), uri)));
    return {};
  }));
  std::ranges::sort(modules, {}, &PreparedModule::name);
  return modules;
}

} // namespace jaot
