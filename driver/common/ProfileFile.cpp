#include "driver/common/ProfileFile.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/Output.h"
#include "frontend/bytecode/Shape.h"
#include "runtime/base/Options.h"
#include "runtime/java/Exceptions.h"
#include "runtime/library/jdk/Prelinking.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Placeholder.h"
#include "runtime/model/Profile.h"
#include "runtime/threads/Thread.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <unistd.h>
#include <unordered_set>

namespace jaot {
namespace {

constexpr std::string_view kExtension = ".profile";

// An ordered object copies its members as it grows, recursively, so only what is written is ordered.
using Json = nlohmann::json;
using OrderedJson = nlohmann::ordered_json;

constexpr const char* kFormat = "jaot-profile";
constexpr unsigned kVersion = 1;

/// A hidden class is numbered anew in each run, so it is known by the methods that it calls.
std::string nameOf(const Class* klass) {
  if (!klass->isHidden) return klass->stableName();
  Fingerprint calls;
  for (const Method& method : klass->methods)
    forEachInstruction(method.code(), [&](const Instruction& instruction) {
      if (!instruction.is(OpcodeInfo::kInvokes) || method.isStatic()) return;
      NameAndType callee = method.pool().member(instruction.index);
      calls.add(concat(method.name, method.descriptor, callee.name, callee.descriptor));
    });
  return concat(klass->stableName(), '/', calls.value);
}

OrderedJson describe(const Method& method) {
  OrderedJson sites = OrderedJson::array();
  method.profile()->forEachSite(&method, [&](const Instruction& instruction, std::span<uint32_t> counts) {
    if (std::ranges::max(counts) == 0) return;
    sites.push_back({{"offset", instruction.bci}, {"counts", std::vector(counts.begin(), counts.end())}});
    if (!instruction.is(OpcodeInfo::kInvokes)) return;
    for (auto [klass, count] : method.profile()->callAt(instruction.bci).receivers)
      if (klass) sites.back()["receivers"][nameOf(klass)] = count;
  });
  return {{"class", nameOf(method.holder)},   {"name", method.name},
          {"descriptor", method.descriptor},  {"shape", shapeOf(method.code())},
          {"calls", method.profile()->calls}, {"sites", std::move(sites)}};
}

void saveProfile() {
  std::string text = concat(R"({"format":")", kFormat, R"(","version":)", kVersion, R"(,"methods":[)");
  const char* separator = "\n";
  threads::stopTheWorld([&] {
    forEachClass([&](Class* klass) {
      for (const Method& method : klass->methods)
        if (method.profile() && method.profile()->calls)
          text += std::exchange(separator, ",\n") +
                  describe(method).dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
    });
  });
  text += "\n]}\n";
  Checked<> saved = writeText(vmOptions.profilePath, text);
  if (!saved.ok()) reportError(saved.error());
}

bool isCount(const Json& value) { return value.is_number_unsigned() && value <= UINT32_MAX; }

template <class Test> bool has(const Json& object, const char* key, Test isValid) {
  return object.contains(key) && isValid(object[key]);
}

bool hasArrayOf(const Json& object, const char* key, bool (*isValid)(const Json&)) {
  return has(object, key, [&](const Json& array) { return array.is_array() && std::ranges::all_of(array, isValid); });
}

bool isSite(const Json& site) {
  auto areReceivers = [](const Json& value) { return value.is_object() && std::ranges::all_of(value, isCount); };
  return has(site, "offset", isCount) && hasArrayOf(site, "counts", isCount) &&
         (!site.contains("receivers") || areReceivers(site["receivers"]));
}

bool isMethod(const Json& method) {
  auto isText = [](const Json& value) { return value.is_string(); };
  return has(method, "class", isText) && has(method, "name", isText) && has(method, "descriptor", isText) &&
         has(method, "shape", isCount) && has(method, "calls", isCount) && hasArrayOf(method, "sites", isSite);
}

class ClassFinder {
public:
  /// Lambdas' classes exist once their call sites are linked, so this comes after that.
  void indexHiddenClasses() {
    forEachClass([&](Class* klass) {
      if (klass->isHidden) hidden_.try_emplace(nameOf(klass), klass);
    });
  }

  Class* classNamed(const std::string& name) const {
    Loader* loader = placeholder::loader() ? placeholder::loader() : applicationLoader();
    if (name.find('/') == name.npos) return loadClassSpeculatively(loader, internalName(name));
    auto found = hidden_.find(name);
    return found == hidden_.end() ? nullptr : found->second;
  }

  Method* methodOf(const Json& entry) const {
    Class* klass = classNamed(entry["class"]);
    if (!klass || !linkClass(klass).ok()) return takePendingException(), nullptr;
    Method* method = klass->findMethod(entry["name"].get<std::string>(), entry["descriptor"].get<std::string>());
    return method && method->kind == MethodKind::Bytecode ? method : nullptr;
  }

private:
  std::unordered_map<std::string, Class*> hidden_;
};

void addCounts(Method* method, const Json& entry, const ClassFinder& finder) {
  Profile::start(method);
  Profile* profile = method->profile();
  if (!profile) return;
  addToCount(profile->calls, entry["calls"]);
  if (entry["shape"] != shapeOf(method->code())) return;
  std::unordered_map<unsigned, const Json*> sites;
  for (const Json& site : entry["sites"]) sites[site["offset"]] = &site;
  profile->forEachSite(method, [&](const Instruction& instruction, std::span<uint32_t> counts) {
    const Json* site = sites[instruction.bci];
    if (!site || (*site)["counts"].size() != counts.size()) return;
    for (size_t i = 0; i < counts.size(); ++i) addToCount(counts[i], (*site)["counts"][i]);
    if (!instruction.is(OpcodeInfo::kInvokes) || !site->contains("receivers")) return;
    for (const auto& [name, count] : (*site)["receivers"].items())
      if (Class* klass = finder.classNamed(name);
          klass && (klass->isArray() || !klass->is(kAccAbstract | kAccInterface)))
        profile->callAt(instruction.bci).addReceiver(klass, count);
  });
}

void applyProfile(const std::string& contents, FunctionRef<bool(Method*)> admit) {
  Json methods = std::move(Json::parse(contents)["methods"]);
  ClassFinder finder;
  for (const Json& entry : methods)
    if (Method* method = finder.methodOf(entry)) prelinkCallSites(method);
  finder.indexHiddenClasses();
  for (const Json& entry : methods)
    if (Method* method = finder.methodOf(entry); method && admit(method)) addCounts(method, entry, finder);
}

} // namespace

Checked<> arrangeToSaveProfile() {
  if (vmOptions.profilePath.empty()) return {};
  host.beforeExit.push_back(saveProfile);
  if (std::error_code error; std::filesystem::is_directory(vmOptions.profilePath, error))
    vmOptions.profilePath += concat('/', getpid(), kExtension);
  return checkWritable(vmOptions.profilePath);
}

Checked<Words> profilesAt(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_directory(path, error)) return Words{path};
  Words paths;
  for (std::filesystem::directory_iterator file(path, error), end; !error && file != end; file.increment(error))
    if (file->path().extension() == kExtension && !file->path().filename().native().starts_with('.'))
      paths.push_back(file->path());
  if (error) return failure("cannot read ", path, ": ", error.message());
  if (paths.empty()) return failure("the folder ", path, " has no file that ends in ", kExtension);
  std::ranges::sort(paths);
  return paths;
}

Checked<> checkProfile(std::string_view contents, std::string_view name) {
  Json document = Json::parse(contents, nullptr, /*allow_exceptions=*/false);
  if (document.is_discarded()) return failure("the profile ", name, " is damaged: it is not whole JSON in UTF-8");
  if (!has(document, "format", [](const Json& value) { return value == kFormat; }) ||
      !has(document, "version", isCount))
    return failure(name, " is not a profile; --save-profile=FILE makes one");
  if (document["version"] != kVersion)
    return failure("the profile ", name, " has version ", document["version"].dump(), ", and this jaot reads ",
                   kVersion);
  if (!hasArrayOf(document, "methods", isMethod))
    return failure("the profile ", name, " is damaged: a method's entry is malformed");
  return {};
}

Checked<std::string> readProfile(const std::string& path) {
  std::string contents = TRY(readFile(path));
  TRY(checkProfile(contents, path));
  return contents;
}

std::set<std::string> classesThatRan(const Profiles& profiles) {
  std::set<std::string> names;
  for (const Words* group : {&profiles.ofUser, &profiles.ofJars})
    for (const std::string& contents : *group)
      for (Json profile = Json::parse(contents); const Json& entry : profile["methods"])
        names.insert(internalName(entry["class"].get<std::string>()));
  return names;
}

void applyProfiles(const Profiles& profiles) {
  std::unordered_set<Method*> namedByUser;
  for (const std::string& contents : profiles.ofUser)
    applyProfile(contents, [&](Method* method) { return namedByUser.insert(method), true; });
  for (const std::string& contents : profiles.ofJars)
    applyProfile(contents, [&](Method* method) { return !namedByUser.contains(method); });
}

} // namespace jaot
