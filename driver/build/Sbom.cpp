#include "driver/build/Sbom.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/setup/Installation.h"

#include <nlohmann/json.hpp>
#include <openssl/sha.h>

#include <filesystem>
#include <unistd.h>

namespace jaot {
namespace {

using Json = nlohmann::ordered_json;

std::string hexOf(uint8_t byte, const char* digits) { return {digits[byte >> 4], digits[byte & 15]}; }

Json hashesOf(Bytes contents) {
  uint8_t digest[SHA256_DIGEST_LENGTH];
  SHA256(contents.data(), contents.size(), digest);
  std::string hex;
  for (uint8_t byte : digest) hex += hexOf(byte, "0123456789abcdef");
  return Json::array({{{"alg", "SHA-256"}, {"content", hex}}});
}

std::string percentEncoded(std::string_view text) {
  std::string encoded;
  for (uint8_t byte : bytesOf(text))
    encoded += std::isalnum(byte) || std::string_view(".-_~").find(static_cast<char>(byte)) != std::string_view::npos
                   ? std::string(1, static_cast<char>(byte))
                   : '%' + hexOf(byte, "0123456789ABCDEF");
  return encoded;
}

/// From the lines of `name=value` that Maven and the JDK write; empty if there is none.
std::string propertyIn(std::string_view text, std::string_view name) {
  constexpr std::string_view kAround = " \t\r\"";
  for (const std::string& line : splitAt(text, '\n')) {
    if (!line.starts_with(concat(name, '='))) continue;
    size_t start = line.find_first_not_of(kAround, name.size() + 1);
    return start == line.npos ? "" : line.substr(start, line.find_last_not_of(kAround) + 1 - start);
  }
  return {};
}

/// One for the jar itself, and one for each that was merged into it.
Json mavenArtifactsIn(const ClassPathEntry& jar) {
  Json artifacts = Json::array();
  for (const std::string& entry : jar.entryNames()) {
    if (!entry.starts_with("META-INF/maven/") || !entry.ends_with("/pom.properties")) continue;
    std::vector<uint8_t> text = jar.read(entry).take();
    std::string group = propertyIn(textOf(text), "groupId"), name = propertyIn(textOf(text), "artifactId"),
                version = propertyIn(textOf(text), "version");
    if (group.empty() || name.empty() || version.empty()) continue;
    Json artifact = {
        {"type", "library"},
        {"group", group},
        {"name", name},
        {"version", version},
        {"purl", concat("pkg:maven/", percentEncoded(group), '/', percentEncoded(name), '@', percentEncoded(version))}};
    if (std::ranges::find(artifacts, artifact) == artifacts.end()) artifacts.push_back(std::move(artifact));
  }
  return artifacts;
}

/// Gives the artifact that the jar is named after, and leaves the others.
Json takeOwnArtifact(Json& artifacts, const std::string& fileName) {
  auto lengthOfMatch = [&](const Json& artifact) {
    const auto& name = artifact["name"].get_ref<const std::string&>();
    return fileName.starts_with(name) ? name.size() : 0;
  };
  auto own = std::max_element(artifacts.begin(), artifacts.end(), [&](const Json& first, const Json& second) {
    return lengthOfMatch(first) < lengthOfMatch(second);
  });
  if (own == artifacts.end() || !lengthOfMatch(*own)) return Json::object();
  Json artifact = std::move(*own);
  artifacts.erase(own);
  return artifact;
}

Checked<Json> describeJar(const std::string& source, const std::string& place, bool isNested);

Checked<Json> describeNestedJar(Bytes contents, const std::string& place) {
  int descriptor = TRY(makeFileInMemory());
  Checked<Json> described = writeAll(descriptor, contents)
                                ? describeJar(concat("/proc/self/fd/", descriptor), place, /*isNested=*/true)
                                : systemFailure("cannot write", "a file in memory");
  close(descriptor);
  return described;
}

Checked<Json> describeJar(const std::string& source, const std::string& place, bool isNested) {
  std::filesystem::path path = place;
  Bytes contents = TRY(mapFile(source));
  Json component = {
      {"type", "library"}, {"bom-ref", place}, {"name", path.stem().native()}, {"hashes", hashesOf(contents)}};
  unmapFile(contents);
  Checked<ClassPathEntry> jar = ClassPathEntry::open(source, 0);
  if (!jar.ok()) return component;
  for (const char* attribute : {"Bundle-Version", "Implementation-Version"})
    if (const std::optional<Manifest>& manifest = jar->manifest(); manifest && manifest->value(attribute))
      component["version"] = manifest->value(attribute).value_or("");
  Json parts = mavenArtifactsIn(*jar);
  component.update(takeOwnArtifact(parts, path.filename()));
  for (const std::string& entry : jar->entryNames())
    if (!isNested && entry.ends_with(".jar"))
      parts.push_back(TRY(describeNestedJar(TRY(jar->read(entry)), concat(place, "!/", entry))));
  if (!parts.empty()) component["components"] = std::move(parts);
  return component;
}

bool isJar(const std::string& path) {
  return path.ends_with(".jar") || (!path.ends_with(".class") && ClassPathEntry::open(path, 0).ok());
}

Json licensed(Json component, const char* expression) {
  component["licenses"] = Json::array({{{"expression", expression}}});
  return component;
}

Checked<Json> describeJdk(const Jdk& jdk, const ModuleChoice& modules) {
  std::string release = TRY(readFile(jdk.home + "/release")), vendor = propertyIn(release, "IMPLEMENTOR");
  std::string version = propertyIn(release, "JAVA_RUNTIME_VERSION");
  Words kept(modules.kept.begin(), modules.kept.end());
  Json component = {
      {"type", "platform"},
      {"bom-ref", "openjdk"},
      {"name", "OpenJDK"},
      {"version", version.empty() ? jdk.version : version},
      {"purl", "pkg:generic/openjdk@" + percentEncoded(jdk.version)},
      {"properties", Json::array({{{"name", "jaot:modules"},
                                   {"value", kept.empty() ? propertyIn(release, "MODULES") : joinWith(kept, " ")}}})}};
  if (!vendor.empty()) component["supplier"] = {{"name", vendor}};
  return licensed(std::move(component), "GPL-2.0-only WITH Classpath-exception-2.0");
}

} // namespace

Checked<std::string> sbomOf(const std::string& executable, const std::map<std::string, std::string>& programFiles,
                            const Jdk& jdk, const ModuleChoice& modules, bool withJit) {
  Json components = Json::array(), references = Json::array();
  for (const auto& [place, source] : programFiles)
    if (isJar(source)) components.push_back(TRY(describeJar(source, place, /*isNested=*/false)));
  components.push_back(TRY(describeJdk(jdk, modules)));
  Json jaot = {{"type", "application"}, {"name", "jaot"}, {"version", splitAt(productVersion(), ' ')[1]}};
  components.push_back({{"type", "platform"}, {"bom-ref", "jaot"}, {"name", "jaot"}, {"version", jaot["version"]}});
  if (withJit)
    components.push_back(
        licensed({{"type", "library"}, {"bom-ref", "llvm"}, {"name", "LLVM"}, {"version", JAOT_LLVM_VERSION}},
                 "Apache-2.0 WITH LLVM-exception"));
  for (const Json& component : components) references.push_back(component["bom-ref"]);

  Json self = {{"type", "application"},
               {"bom-ref", "executable"},
               {"name", std::filesystem::path(executable).filename().native()},
               {"hashes", hashesOf(TRY(mapFile(executable)))}};
  Json document = {{"bomFormat", "CycloneDX"},
                   {"specVersion", "1.5"},
                   {"version", 1},
                   {"metadata", {{"tools", {{"components", Json::array({jaot})}}}, {"component", self}}},
                   {"components", components},
                   {"dependencies", Json::array({{{"ref", "executable"}, {"dependsOn", references}}})}};
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace jaot
