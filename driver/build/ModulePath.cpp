#include "driver/build/ModulePath.h"

#include "driver/build/ProgramFiles.h"
#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/VmOptionTable.h"
#include "driver/setup/ChildProcess.h"
#include "runtime/library/jdk/Restore.h"
#include "runtime/vm/ResolvedModules.h"

#include <filesystem>
#include <nlohmann/json.hpp>
#include <unistd.h>

namespace jaot {
namespace jdk {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PreparedModule, name, location, packages, requirements, version, mainClass, services)
} // namespace jdk

namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPathProperty = "jdk.module.path";

std::optional<std::string> modulePath() {
  std::optional<std::string> path;
  for (const auto& [name, value] : vmOptions.properties)
    if (name == kPathProperty) path = value;
  return path;
}

struct PathElement {
  std::string source, embeddedPath;
  bool isFolder;
};

std::vector<PathElement> elementsOfModulePath() {
  std::vector<PathElement> elements;
  std::optional<std::string> path = modulePath();
  for (const std::string& source : path ? splitAt(*path, ':') : Words()) {
    std::error_code error;
    if (!fs::exists(source, error)) continue;
    // A jar keeps its name, from which an automatic module takes its own.
    fs::path folder = concat(kEmbeddedModules, '/', elements.size());
    bool isFolder = fs::is_directory(source, error);
    elements.push_back({source, isFolder ? folder : folder / fs::path(source).filename(), isFolder});
  }
  return elements;
}

/// A module is an element of the path, or lies in one.
Checked<std::string> embeddedPathOf(const fs::path& module, std::span<const PathElement> elements) {
  std::error_code error;
  for (const PathElement& element : elements) {
    if (fs::equivalent(module, element.source, error)) return element.embeddedPath;
    if (fs::equivalent(module.parent_path(), element.source, error))
      return concat(element.embeddedPath, '/', module.filename().native());
  }
  return failure("the module ", module.native(), " is not on the module path; name its folder in full");
}

/// As Path.toUri spells it.
std::string uriOf(std::string_view path, bool isFolder) {
  return concat("file://", percentEncoded(path, "/-_.!~*'():@&=+$,;"), isFolder ? "/" : "");
}

Checked<> addModule(Program& program, jdk::PreparedModule module, std::span<const PathElement> elements) {
  ProgramPart part{.entry = TRY(ClassPathEntry::open(module.location, host.release)),
                   .embeddedPath = TRY(embeddedPathOf(module.location, elements)),
                   .module = module.name};
  if (!part.entry.isJar()) {
    part.contents = TRY(filesOfNamedFolder(module.location));
    part.entry.showOnly(part.contents.files);
  }
  if (part.entry.contains("module-info.class")) module.descriptor = TRY(part.entry.read("module-info.class"));
  module.location = uriOf(part.embeddedPath, !part.entry.isJar());
  program.parts.push_back(std::move(part));
  program.modules.push_back(std::move(module));
  return {};
}

bool hasOptionThatNeedsColdBoot() {
  return std::ranges::any_of(vmOptions.properties, [](const auto& property) {
    return jdk::needsColdBoot(property.first) && !jdk::shapesBootLayer(property.first);
  });
}

} // namespace

bool usesModulePath(const CommandLine& line) { return modulePath() || line.launch.mode == Launch::Mode::Module; }

Checked<> resolveModules(const CommandLine& line, Program& program) {
  int answer = TRY(makeFileInMemory());
  auto describe = [&](Class* mainClass) -> Result<> {
    nlohmann::json facts{{"main", mainClass->externalName()}, {"modules", TRY(describeModulePath())}};
    if (!writeAll(answer, nlohmann::json::to_cbor(facts))) fatal("there is no memory to describe the modules");
    return {};
  };
  int status = TRY(runInChild([&]() -> int {
    // The JDK reports a failure to resolve modules on standard output.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    describeLaunch(line.launch, line.classPath.value_or(""));
    runProgram(std::nullopt,
               {.mode = line.launch.mode, .what = line.launch.what, .isDryRun = true, .onLoaded = describe});
  }));
  if (status != 0) return failure("cannot build ", line.launch.what, ", because it would not start");
  nlohmann::json facts = nlohmann::json::from_cbor(TRY(mapFile(answer, "the description of the modules")));
  close(answer);
  if (line.launch.mode == Launch::Mode::Module) program.mainClass = facts["main"];
  if (hasOptionThatNeedsColdBoot()) return {};
  std::vector<PathElement> elements = elementsOfModulePath();
  for (const nlohmann::json& module : facts["modules"]) TRY(addModule(program, module, elements));
  return {};
}

Checked<> embedModulePath(PackageWriter& package, const Outputs& outputs) {
  Words embedded;
  for (const auto& [source, embeddedPath, isFolder] : elementsOfModulePath()) {
    if (outputs.includes(source)) return failure("an output would replace an input, ", source);
    embedded.push_back(embeddedPath);
    TRY(isFolder ? addNamedFolder(package, source, embeddedPath, TRY(filesOfNamedFolder(source)), outputs)
                 : package.addFile(source, embeddedPath));
  }
  std::erase_if(vmOptions.arguments,
                [](const std::string& word) { return word.starts_with("-p=") || word.starts_with("--module-path="); });
  std::erase_if(vmOptions.properties, [](const auto& property) { return property.first == kPathProperty; });
  if (embedded.empty()) return {};
  return VmOptionParser().applyAll(Words{"--module-path=" + joinWith(embedded, ":")});
}

std::optional<BootSettings> settleBootLayer(const CommandLine& line, const Program& program,
                                            const ModuleChoice& modules) {
  if (hasOptionThatNeedsColdBoot()) return std::nullopt;
  if (!modules.keepsAll()) limitModules(modules.listed());
  describeLaunch(line.launch, "");
  BootSettings boot{.modules = modulePath() ? &program.modules : nullptr};
  std::ranges::copy_if(vmOptions.properties, std::back_inserter(boot.properties),
                       [](const auto& property) { return jdk::shapesBootLayer(property.first); });
  return boot;
}

} // namespace jaot
