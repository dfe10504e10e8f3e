#include "driver/setup/Program.h"

#include "driver/common/Messages.h"
#include "driver/setup/ClassPathWalk.h"
#include "frontend/image/ModuleImage.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/library/jdk/MainMethod.h"

#include <algorithm>
#include <filesystem>

namespace jaot {
namespace {

/// Manifest attributes that the JDK's LauncherHelper acts on.
constexpr std::string_view kLauncherAttributes[] = {"Add-Opens", "Add-Exports", "Launcher-Agent-Class",
                                                    "Enable-Native-Access", "JavaFX-Application-Class"};

struct FoundClass {
  std::vector<uint8_t> bytes;
  std::string source;
};

Checked<std::optional<FoundClass>> findClass(const Program& program, const std::string& name) {
  ModuleImage image = TRY(ModuleImage::open(host.moduleImage));
  std::string path = name + ".class";
  if (std::string_view module = image.moduleOfPackage(name.substr(0, name.rfind('/'))); !module.empty())
    if (std::optional<Bytes> bytes = image.find(module, path))
      return FoundClass{{bytes->begin(), bytes->end()}, std::string(module)};
  for (const ProgramPart& part : program.parts)
    if (part.entry.contains(path)) return FoundClass{TRY(part.entry.read(path)), part.entry.path()};
  return std::nullopt;
}

} // namespace

Checked<Program> openProgram(const CommandLine& line, ProgramUse use) {
  bool isJar = line.launch.mode == Launch::Mode::Jar;
  Words roots;
  if (isJar) {
    if (std::error_code error; std::filesystem::is_directory(line.launch.what, error))
      return failure(line.launch.what, " is a folder, not a jar");
    roots.push_back(line.launch.what);
  } else if (line.classPath) {
    for (const std::string& path : splitAt(*line.classPath, ':')) {
      // `java` passes over what is not there, so a class path that works for it must work here.
      std::error_code error;
      if (path.empty() || std::filesystem::exists(path, error) || error)
        roots.push_back(path);
      else if (use != ProgramUse::Run)
        printNotice(concat("jaot: warning: ", path, " is on the class path, but does not exist"));
    }
  }
  Program program = TRY(walkClassPath(roots, use, line.launch));
  program.isJar = isJar;
  program.mainClass = isJar ? "" : line.launch.what;
  if (isJar) {
    const ClassPathEntry& jar = program.parts[0].entry;
    TRY(jar.checkLaunchable());
    if (const std::optional<Manifest>& manifest = jar.manifest()) program.mainClass = manifest->mainClass();
  }
  program.mainClass = dottedName(program.mainClass);
  return program;
}

std::vector<const ClassPathEntry*> Program::allEntries() const {
  std::vector<const ClassPathEntry*> entries;
  entries.reserve(parts.size() + loaderSources.size());
  for (const ProgramPart& part : parts) entries.push_back(&part.entry);
  for (const ClassPathEntry& entry : loaderSources) entries.push_back(&entry);
  return entries;
}

bool needsLauncherHelper(const Program& program) {
  if (!program.isJar) return false;
  const std::optional<Manifest>& manifest = program.parts[0].entry.manifest();
  return std::ranges::any_of(kLauncherAttributes, [&](auto name) { return manifest && manifest->value(name); });
}

bool declaresMain(const ClassFile& file) { return std::ranges::any_of(file.methods, jdk::mayBeMain); }

Checked<> checkMainClass(const Program& program) {
  if (program.mainClass.empty())
    return failure(program.parts[0].entry.path(), " has no Main-Class in its manifest; name one with -cp JAR CLASS");
  std::set<std::string> visited;
  std::string name = internalName(program.mainClass);
  // The main method may be inherited.
  while (!name.empty() && visited.insert(name).second) {
    std::optional<FoundClass> found = TRY(findClass(program, name));
    if (!found && visited.size() > 1)
      return failure("cannot load main class ", program.mainClass, ": its superclass ", name, " was not found");
    if (!found)
      return failure("main class ", program.mainClass, " was not found ",
                     program.isJar ? "in " + program.parts[0].entry.path() : "on the class path");
    if (std::string advice = jdk::versionAdvice(name, found->bytes); !advice.empty()) return failure(advice);
    Checked<ClassFile> file = parseClassFile(
        found->bytes,
        {.expectedName = name, .newestVersion = jdk::newestClassVersion(), .previewEnabled = vmOptions.previewEnabled});
    if (!file.ok()) return failure("cannot load ", name, ".class in ", found->source, ": ", file.error().message);
    if (file->name() != name) return failure(name, ".class in ", found->source, " holds another class, ", file->name());
    if (declaresMain(*file)) return {};
    name = file->superClass ? file->pool().text(file->superClass) : "";
  }
  return failure("main class ", program.mainClass, " has no method 'public static void main(String[])'");
}

} // namespace jaot
