#include "driver/build/Compilation.h"
#include "driver/build/Coverage.h"
#include "driver/build/JarProfiles.h"
#include "driver/build/JdkFiles.h"
#include "driver/build/ModuleChoice.h"
#include "driver/build/ModulePath.h"
#include "driver/build/Outputs.h"
#include "driver/build/ProgramFiles.h"
#include "driver/build/Report.h"
#include "driver/build/Sbom.h"
#include "driver/build/Signatures.h"
#include "driver/commands/Commands.h"
#include "driver/commands/Training.h"
#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/Output.h"
#include "driver/common/ProfileFile.h"
#include "driver/setup/Display.h"
#include "driver/setup/Installation.h"
#include "driver/setup/LoaderClasses.h"
#include "driver/setup/Preparation.h"
#include "driver/setup/Progress.h"

#include <filesystem>

namespace jaot {
namespace {

Checked<> checkCommandLine(const CommandLine& line) {
  if (line.launch.what.empty()) return failure("no program to build; see 'jaot build --help'");
  if (line.isSmall && !line.base.empty())
    return failure("--small cannot be used with --base: what it keeps depends on the program, and a base must not");
  return {};
}

/// What the user would give to `java` to start the program that the executable holds.
std::string commandOf(const CommandLine& line, const Program& program) {
  if (line.launch.mode == Launch::Mode::Module) return line.launch.what;
  return program.isJar ? program.embeddedClassPath[0] : program.mainClass;
}

/// The jar that is shown beside the executable; null if the main class lies in a folder, a module or a fixed place.
const ProgramPart* mainJarOf(const Program& program) {
  auto main = std::ranges::find_if(program.parts, [&](const ProgramPart& part) {
    return program.isJar || part.entry.contains(internalName(program.mainClass) + ".class");
  });
  if (main == program.parts.end() || !main->entry.isJar() || main->group.empty()) return nullptr;
  // A real folder could not show the files of an embedded one.
  auto isFolderOfGroup = [&](const ProgramPart& part) { return part.isNamed && part.group == main->group; };
  return std::ranges::any_of(program.parts, isFolderOfGroup) ? nullptr : &*main;
}

Checked<Program> openWholeProgram(const CommandLine& line) {
  Program program = TRY(openProgram(line, ProgramUse::Executable));
  TRY(usesModulePath(line) ? resolveModules(line, program) : Checked<>());
  TRY(checkSizeOfClasses(program));
  TRY(usesModulePath(line) ? Checked<>() : checkMainClass(program));
  TRY(openLoaderSources(program, line.loaderPath));
  return program;
}

Checked<Bytes> contentsOf(SnapshotFile image) {
  return TRY(mapFile(image.descriptor, "the JDK's image")).subspan(image.offset);
}

std::string summaryOf(const std::optional<Compilation>& compiled) {
  if (!compiled)
    return "compiled 0 methods, because with these module options it boots the class library at each start";
  return compiled->summary();
}

} // namespace

Checked<int> buildCommand(const CommandLine& line) {
  TRY(checkCommandLine(line));
  Words profileFiles;
  for (const std::string& given : line.profiles)
    std::ranges::move(TRY(profilesAt(given)), std::back_inserter(profileFiles));
  Profiles profiles;
  for (const std::string& file : profileFiles) profiles.ofUser.push_back(TRY(readProfile(file)));
  Jdk jdk = TRY(selectJdk(line.jdkHome));
  Program program = TRY(openWholeProgram(line));
  Outputs outputs = TRY(chooseOutputs(line, program, profileFiles));
  Bytes launcher = TRY(mapFile(launcherPath()));
  // It needs the options as the user gave them.
  for (const std::string& arguments : line.trainings) profiles.ofUser.push_back(TRY(train(line, arguments)));
  ModuleChoice modules = line.isSmall ? TRY(chooseModules(program)) : ModuleChoice();
  bool withJit = !line.withoutJit && !line.isSmall;

  PackageWriter package;
  TRY(addClassPath(package, program, outputs));
  TRY(embedModulePath(package, outputs));
  SbomWriter sbom;
  if (!outputs.sbom.empty()) TRY(sbom.addProgram(package.programFiles()));
  TRY(addJdk(package, jdk, modules, withJit));
  if (!outputs.base.empty()) package.useBase(outputs.base, TRY(contentsOf(TRY(obtainImage(jdk, preferredLayer())))));
  std::optional<Compilation> compiled;
  if (std::optional<BootSettings> boot = settleBootLayer(line, program, modules)) {
    TRY(checkSignatures(jdk, program));
    profiles.ofJars = profilesOfJars(program);
    compiled = TRY(compileProgram(jdk, program, {line.processor, *boot, line.isSmall, withJit}, profiles));
    adviseOnCoverage(program, compiled->classCount);
  }

  progress::step("writing the executable");
  // The executable has a class path of its own, and this one is the build machine's.
  std::erase_if(vmOptions.arguments, [](const std::string& word) { return word.starts_with("-Djava.class.path="); });
  const ProgramPart* mainJar = mainJarOf(program);
  std::vector<SizedPart> sizes = TRY(package.write(
      outputs.executable, {.launcher = launcher,
                           .snapshot = compiled ? compiled->snapshot : Bytes(),
                           .mode = line.launch.mode,
                           .command = commandOf(line, program),
                           .preparedClass = compiled && compiled->canStartPrepared ? program.mainClass : "",
                           .classPath = joinWith(program.embeddedClassPath, ":"),
                           .targetFolders = program.targetFolders,
                           .mainFolder = mainJar ? std::filesystem::path(mainJar->embeddedPath).parent_path() : "",
                           .mainGroup = mainJar ? mainJar->group : "",
                           .version = versionText(jdk),
                           .modules = modules.listed(),
                           .options = joinWith(vmOptions.arguments, {"\0", 1})}));
  std::vector<progress::TimedStep> steps = progress::finish();
  if (!outputs.sbom.empty()) TRY(writeText(outputs.sbom, TRY(sbom.finish(outputs.executable, jdk, modules, withJit))));
  if (!outputs.report.empty())
    TRY(writeText(outputs.report, TRY(reportPage({outputs.executable, jdk, modules, sizes, steps, compiled}))));

  progress::notice(concat("wrote ", outputs.executable, ": ", summaryOf(compiled)));
  progress::notice(concat("its ", sizeText(totalOf(sizes)), outputs.base.empty() ? "" : " and " + outputs.base,
                          " hold OpenJDK ", jdk.version, withJit ? " and parts of LLVM" : "",
                          "; run it with JAOT_OPTIONS=--licenses for the terms of passing it on"));
  return 0;
}

} // namespace jaot
