#include "driver/commands/Commands.h"
#include "driver/commands/Images.h"
#include "driver/commands/Installation.h"
#include "driver/commands/ModulePath.h"
#include "driver/commands/PackageWriter.h"
#include "driver/commands/Program.h"
#include "driver/commands/Training.h"
#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/Output.h"
#include "driver/common/ProfileFile.h"
#include "runtime/jdk/MainMethod.h"

#include <algorithm>
#include <dlfcn.h>
#include <filesystem>
#include <link.h>
#include <sys/mman.h>

namespace jaot {
namespace {

/// Parts of a JDK's lib folder that only HotSpot, its launchers, its agents or a person would use.
constexpr std::string_view kUnusedJdkFiles[] = {
    "server",          "client",       "src.zip",          "classlist",         "jfr",          "jexec",
    "libjli.so",       "libjsig.so",   "libjsvml.so",      "libjdwp.so",        "libsaproc.so", "libsimdsort.so",
    "libdt_socket.so", "libverify.so", "libinstrument.so", "libsplashscreen.so"};

/// Manifest attributes that the JDK's LauncherHelper acts on.
constexpr std::string_view kLauncherAttributes[] = {"Add-Opens", "Add-Exports", "Launcher-Agent-Class",
                                                    "Enable-Native-Access", "JavaFX-Application-Class"};

/// What the child that compiles the program tells its parent.
struct Outcome {
  BuildStatistics statistics;
  size_t classCount = 0;
  bool canStartPrepared = false;
};

bool isSameFile(const std::string& first, const std::string& second) {
  std::error_code error;
  return std::filesystem::equivalent(first, second, error);
}

Checked<> checkOutput(const std::string& output, const Program& program) {
  for (const ProgramPart& part : program.parts)
    if (isSameFile(output, part.entry.path())) return failure("the output ", output, " would replace an input");
  return checkWritable(output);
}

/// Debian's JDK uses the system's zlib, which the machine that runs the executable may lack.
Checked<> addZlib(PackageWriter& package) {
  link_map* library = nullptr;
  void* handle = dlopen("libz.so.1", RTLD_LAZY);
  if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library)) != 0)
    return failure("cannot find zlib: ", dlerror());
  return package.addFile(library->l_name, concat(kEmbeddedJdk, "/lib/libz.so.1"));
}

Checked<PackageWriter> collectFiles(const Jdk& jdk, const Program& program, const std::string& output) {
  PackageWriter package;
  auto isUsed = [](std::string_view name) { return std::ranges::count(kUnusedJdkFiles, name) == 0; };
  for (const char* part : {"/lib", "/conf", "/release"})
    TRY(package.addTree(jdk.home + part, concat(kEmbeddedJdk, part), isUsed));
  TRY(addZlib(package));
  for (const ProgramPart& part : program.parts) {
    // Otherwise each build into a folder of the class path would swallow the one before.
    auto isNotOutput = [&](std::string_view name) { return !isSameFile(concat(part.entry.path(), '/', name), output); };
    TRY(package.addTree(part.entry.path(), part.embeddedPath, isNotOutput));
  }
  return package;
}

bool needsLauncherHelper(const Program& program) {
  if (!program.isJar) return false;
  const std::optional<Manifest>& manifest = program.parts[0].entry.manifest();
  return std::ranges::any_of(kLauncherAttributes, [&](auto name) { return manifest && manifest->value(name); });
}

Checked<> compileProgram(const Program& program, const BuildOptions& options, const Words& profiles, Outcome& outcome) {
  std::vector<Class*> classes = TRY(prepareProgram(program));
  for (const std::string& profile : profiles) applyProfile(profile);
  auto found = std::ranges::find(classes, internalName(program.mainClass), &Class::name);
  Class* mainClass = found == classes.end() ? nullptr : *found;
  outcome.statistics = TRY(TRY(loadCompiler())->compileProgram(classes, mainClass, options));
  outcome.classCount = classes.size();
  outcome.canStartPrepared = mainClass && jdk::isPlainMainClass(mainClass) && !needsLauncherHelper(program);
  return {};
}

/// What the user would give to `java` to start the program that the executable holds.
std::string commandOf(const CommandLine& line, const Program& program) {
  if (line.launch.mode == Launch::Mode::Module) return line.launch.what;
  return program.isJar ? program.embeddedClassPath[0] : program.mainClass;
}

Checked<int> writeModular(const CommandLine& line, const Program& program, PackageWriter& package, Bytes launcher) {
  TRY(embedModulePath(package, line.output));
  TRY(package.write(line.output, {.launcher = launcher,
                                  .mode = line.launch.mode,
                                  .launched = commandOf(line, program),
                                  .command = commandOf(line, program),
                                  .classPath = joinWith(program.embeddedClassPath, ":"),
                                  .options = joinWith(vmOptions.arguments, {"\0", 1})}));
  printNotice(concat("jaot: wrote ", line.output,
                     ": compiled 0 methods, because a program with modules of its own "
                     "boots the class library at each start and relies on the JIT"));
  return 0;
}

void reportOutcome(const std::string& output, const Outcome& outcome) {
  const BuildStatistics& counts = outcome.statistics;
  printNotice(concat("jaot: wrote ", output, ": ", outcome.classCount, " classes, compiled ",
                     counts.optimized.methods + counts.quick.methods, " methods (", counts.optimized.methods,
                     " optimised, ", counts.cached, " from the cache)"));
}

} // namespace

Checked<int> buildCommand(const CommandLine& line) {
  if (line.launch.what.empty()) return failure("no program to build; see 'jaot build --help'");
  if (line.output.empty()) return failure("no output named; add -o EXE");
  if (usesModulePath(line) && line.profiles.size() + line.trainings.size() > 0)
    return failure("a program on the module path is not compiled ahead of time, so it cannot use a profile");
  Words profiles;
  for (const std::string& profile : line.profiles) {
    profiles.push_back(TRY(readProfile(profile)));
    if (isSameFile(profile, line.output)) return failure("the output ", line.output, " would replace a profile");
  }
  Jdk jdk = TRY(selectJdk(line.jdkHome));
  Program program = TRY(openProgram(line));
  TRY(usesModulePath(line) ? checkModularProgram(line) : checkMainClass(program));
  TRY(checkOutput(line.output, program));
  Bytes launcher = TRY(mapFile(launcherPath()));
  PackageWriter package = TRY(collectFiles(jdk, program, line.output));
  if (!line.withoutJit) TRY(package.addFile(compilerPath(), kEmbeddedCompiler));

  if (usesModulePath(line)) return writeModular(line, program, package, launcher);

  for (const std::string& arguments : line.trainings) profiles.push_back(TRY(train(line, arguments)));
  void* shared = mmap(nullptr, sizeof(Outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return systemFailure("cannot map", "shared memory");
  Outcome& outcome = *new (shared) Outcome;
  SnapshotFile base = TRY(obtainImage(jdk, preferredLayer()));
  SnapshotFile snapshot = TRY(makeSnapshot(base, [&, previewEnabled = vmOptions.previewEnabled] {
    // The executable always runs with the options of its build.
    vmOptions.previewEnabled = previewEnabled;
    return compileProgram(program, {line.processor}, profiles, outcome);
  }));

  std::string command = commandOf(line, program);
  TRY(package.write(line.output, {.launcher = launcher,
                                  .snapshot = TRY(mapFile(snapshot.descriptor, "the snapshot")),
                                  .mode = outcome.canStartPrepared ? Launch::Mode::Prepared : line.launch.mode,
                                  .launched = outcome.canStartPrepared ? program.mainClass : command,
                                  .command = command,
                                  .classPath = joinWith(program.embeddedClassPath, ":"),
                                  .options = joinWith(vmOptions.arguments, {"\0", 1})}));
  reportOutcome(line.output, outcome);
  return 0;
}

} // namespace jaot
