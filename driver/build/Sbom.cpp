#include "driver/build/Sbom.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/setup/Installation.h"

#include <nlohmann/json.hpp>
#include <openssl/sha.h>

#include <asmjit/core.h>
#include <filesystem>
#include <xxhash.h>
#include <zlib.h>
#include <zstd.h>

namespace jaot {
namespace {

using Json = nlohmann::ordered_json;

Json hashesOf(Bytes contents) {
  uint8_t digest[SHA256_DIGEST_LENGTH];
  SHA256(contents.data(), contents.size(), digest);
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  for (uint8_t byte : digest) hex += {kDigits[byte / 16], kDigits[byte % 16]};
  return Json::array({{{"alg", "SHA-256"}, {"content", hex}}});
}

/// From the lines of a properties file, as Maven and the JDK write them; empty if there is none.
std::string propertyIn(std::string_view text, std::string_view name) {
  constexpr std::string_view kSpace = " \t\f", kSeparators = "=: \t\f", kAround = " \t\f\"";
  std::string_view value;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line.remove_prefix(std::min(line.find_first_not_of(kSpace), line.size()));
    if (line.substr(0, line.find_first_of(kSeparators)) != name) continue;
    value = line.substr(std::min(line.find_first_not_of(kSeparators, name.size()), line.size()));
  }
  size_t start = value.find_first_not_of(kAround);
  return start == value.npos ? "" : std::string(value.substr(start, value.find_last_not_of(kAround) + 1 - start));
}

/// Whether a jar's name, without its extension, is the artifact's with at most a version or a classifier after it.
/// A classifier alone might be the rest of another name, so the manifest must then confirm the version.
bool isNamedAfter(std::string_view stem, const Json& artifact, const Json& jar) {
  std::string name = artifact["name"], version = artifact["version"];
  if (stem == name) return true;
  if (!stem.starts_with(name + '-')) return false;
  std::string_view rest = stem.substr(name.size() + 1);
  return rest.find_first_of("0123456789") == 0 || rest.starts_with(version) || jar.value("version", "") == version;
}

/// Moves the jar's own Maven coordinates from `artifacts` to `jar`. The rest are of artifacts that were merged into it.
void takeOwnArtifact(Json& jar, Json& artifacts, std::string_view stem) {
  auto lengthOfMatch = [&](const Json& artifact) {
    return isNamedAfter(stem, artifact, jar) ? artifact["name"].get_ref<const std::string&>().size() : 0;
  };
  auto own = std::max_element(artifacts.begin(), artifacts.end(), [&](const Json& first, const Json& second) {
    return lengthOfMatch(first) < lengthOfMatch(second);
  });
  if (own == artifacts.end() || !lengthOfMatch(*own)) return;
  jar.update(*own);
  artifacts.erase(own);
}

bool hasJarName(const std::filesystem::path& path) {
  return std::ranges::any_of(std::array{".jar", ".war", ".ear"},
                             [&](const char* suffix) { return equalIgnoringCase(path.extension().native(), suffix); });
}

/// Describes one file of the program, with all the jars within it.
class FileDescriber {
public:
  Checked<Json> describe(Bytes contents, const std::string& place, unsigned depth = 0) {
    std::filesystem::path path = place;
    Checked<ClassPathEntry> jar = ClassPathEntry::openJar(place, contents, host.release);
    bool isLibrary = jar.ok() || hasJarName(path);
    Json component = {{"type", isLibrary ? "library" : "file"},
                      {"bom-ref", place},
                      {"name", (isLibrary ? path.stem() : path.filename()).native()},
                      {"hashes", hashesOf(contents)}};
    if (!jar.ok()) return component;
    if (depth > kDeepest) return failure("cannot write an SBOM: ", place, " is nested more than ", kDeepest, " deep");
    for (const char* attribute : {"Bundle-Version", "Implementation-Version"})
      if (const std::optional<Manifest>& manifest = jar->manifest(); manifest && manifest->value(attribute))
        component["version"] = manifest->value(attribute).value_or("");
    Json parts = TRY(mavenArtifactsIn(*jar));
    takeOwnArtifact(component, parts, path.stem().native());
    for (const std::string& entry : jar->entryNames()) {
      if (!hasJarName(entry)) continue;
      std::vector<uint8_t> inner = TRY(unpack(*jar, entry, kMaxEntryBytes - heldBytes_));
      heldBytes_ += inner.size();
      parts.push_back(TRY(describe(inner, concat(place, "!/", entry), depth + 1)));
      heldBytes_ -= inner.size();
    }
    if (!parts.empty()) component["components"] = std::move(parts);
    return component;
  }

private:
  // Limits against zip bombs. They are estimates, meant to be far above what a real program has.
  static constexpr unsigned kDeepest = 8, kMostEntries = 10'000;
  static constexpr uint64_t kMostUnpackedBytes = 2048 * kMiB, kMostPomBytes = 16 * kKiB;

  Checked<std::vector<uint8_t>> unpack(const ClassPathEntry& jar, const std::string& entry, uint64_t mostBytes) {
    auto refuse = [&](const auto&... reason) {
      return failure("cannot write an SBOM: ", jar.path(), "!/", entry, reason...);
    };
    uint64_t size = jar.sizeOf(entry);
    if (size > mostBytes) return refuse(" is larger than the limit of ", mostBytes, " bytes");
    unpackedBytes_ += size;
    if (++entryCount_ > kMostEntries || unpackedBytes_ > kMostUnpackedBytes)
      return refuse(" is past the limit of ", kMostEntries, " components or ", kMostUnpackedBytes / kMiB,
                    " MB in a jar");
    return jar.read(entry);
  }

  /// One for the jar itself, and one for each that was merged into it.
  Checked<Json> mavenArtifactsIn(const ClassPathEntry& jar) {
    Json artifacts = Json::array();
    std::set<std::string> seen;
    for (const std::string& entry : jar.entryNames()) {
      if (!entry.starts_with("META-INF/maven/") || !entry.ends_with("/pom.properties")) continue;
      std::vector<uint8_t> text = TRY(unpack(jar, entry, kMostPomBytes));
      std::string group = propertyIn(textOf(text), "groupId"), name = propertyIn(textOf(text), "artifactId"),
                  version = propertyIn(textOf(text), "version");
      std::string url =
          concat("pkg:maven/", percentEncoded(group), '/', percentEncoded(name), '@', percentEncoded(version));
      if (group.empty() || name.empty() || version.empty() || !seen.insert(url).second) continue;
      artifacts.push_back({{"type", "library"}, {"group", group}, {"name", name}, {"version", version}, {"purl", url}});
    }
    return artifacts;
  }

  uint64_t unpackedBytes_ = 0, heldBytes_ = 0;
  unsigned entryCount_ = 0;
};

std::string jsonText(const Json& value) { return value.dump(2, ' ', false, Json::error_handler_t::replace); }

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

Checked<> SbomWriter::addProgram(const std::map<std::string, std::string>& files) {
  for (const auto& [place, source] : files) {
    if (place.ends_with(".class")) continue;
    Bytes contents = TRY(mapFile(source));
    programComponents_.push_back(jsonText(TRY(FileDescriber().describe(contents, place))));
    unmapFile(contents);
  }
  return {};
}

Checked<std::string> SbomWriter::finish(const std::string& executable, const Jdk& jdk, const ModuleChoice& modules,
                                        bool withJit) const {
  Json components = Json::array(), references = Json::array();
  for (const std::string& component : programComponents_) components.push_back(Json::parse(component));
  components.push_back(TRY(describeJdk(jdk, modules)));
  Json jaot = {{"type", "application"}, {"name", "jaot"}, {"version", splitAt(productVersion(), ' ')[1]}};
  components.push_back({{"type", "platform"}, {"bom-ref", "jaot"}, {"name", "jaot"}, {"version", jaot["version"]}});
  auto addLibrary = [&](const char* reference, const char* name, const std::string& version, const char* licence) {
    components.push_back(
        licensed({{"type", "library"}, {"bom-ref", reference}, {"name", name}, {"version", version}}, licence));
  };
  if (withJit) addLibrary("llvm", "LLVM", JAOT_LLVM_VERSION, "Apache-2.0 WITH LLVM-exception");
  addLibrary("zlib", "zlib", zlibVersion(), "Zlib");
  addLibrary(
      "asmjit", "AsmJit",
      concat(ASMJIT_LIBRARY_VERSION >> 16, '.', ASMJIT_LIBRARY_VERSION >> 8 & 0xff, '.', ASMJIT_LIBRARY_VERSION & 0xff),
      "Zlib");
  addLibrary("xxhash", "xxHash", concat(XXH_VERSION_MAJOR, '.', XXH_VERSION_MINOR, '.', XXH_VERSION_RELEASE),
             "BSD-2-Clause");
  addLibrary("zstd", "Zstandard", ZSTD_versionString(), "BSD-3-Clause OR GPL-2.0-only");
  addLibrary("nlohmann-json", "JSON for Modern C++", Json::meta()["version"]["string"].get<std::string>(), "MIT");
  addLibrary("gcc", "GCC runtime libraries", concat(_GLIBCXX_RELEASE), "GPL-3.0-or-later WITH GCC-exception-3.1");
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
  return jsonText(document) + '\n';
}

} // namespace jaot
