#include "driver/build/Compilation.h"
#include "driver/build/JarProfiles.h"
#include "driver/build/JdkFiles.h"
#include "driver/build/ModuleChoice.h"
#include "driver/build/ModulePath.h"
#include "driver/build/Outputs.h"
#include "driver/build/ProgramFiles.h"
#include "driver/build/Report.h"
#include "driver/build/Sbom.h"
#include "driver/commands/Commands.h"
#include "driver/commands/Training.h"
#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/Output.h"
#include "driver/common/ProfileFile.h"
#include "driver/setup/Display.h"
#include "driver/setup/Installation.h"
#include "driver/setup/Preparation.h"
#include "driver/setup/Progress.h"

namespace jaot {
namespace {

Checked<> checkCommandLine(const CommandLine& line) {
  if (line.launch.what.empty()) return failure("no program to build; see 'jaot build --help'");
  if (usesModulePath(line) && (line.isSmall || line.profiles.size() + line.trainings.size() > 0))
    return failure("a program on the module path is not compiled ahead of time, so it cannot use ",
                   line.isSmall ? "--small" : "a profile");
  return {};
}

/// What the user would give to `java` to start the program that the executable holds.
std::string commandOf(const CommandLine& line, const Program& program) {
  if (line.launch.mode == Launch::Mode::Module) return line.launch.what;
  return program.isJar ? program.embeddedClassPath[0] : program.mainClass;
}

std::string summaryOf(const std::optional<Compilation>& compiled) {
  if (!compiled)
    return "compiled 0 methods, because a program with modules of its own boots the class library at each start and "
           "relies on the JIT";
  const BuildStatistics& counts = compiled->statistics;
  return concat(compiled->classCount, " classes, compiled ", counts.optimized + counts.baseline, " methods (",
                counts.optimized, " optimised, ", counts.cached, " from the cache)");
}

} // namespace

Checked<int> buildCommand(const CommandLine& line) {
  TRY(checkCommandLine(line));
  Profiles profiles;
  for (const std::string& profile : line.profiles) profiles.ofUser.push_back(TRY(readProfile(profile)));
  Jdk jdk = TRY(selectJdk(line.jdkHome));
  Program program = TRY(openProgram(line, ProgramUse::Executable));
  TRY(checkSizeOfClasses(program));
  TRY(usesModulePath(line) ? checkModularProgram(line) : checkMainClass(program));
  Outputs outputs = TRY(chooseOutputs(line, program));
  Bytes launcher = TRY(mapFile(launcherPath()));
  ModuleChoice modules = line.isSmall ? TRY(chooseModules(program)) : ModuleChoice();
  bool withJit = !line.withoutJit && !line.isSmall;

  PackageWriter package;
  TRY(addClassPath(package, program, outputs));
  TRY(embedModulePath(package, outputs));
  SbomWriter sbom;
  if (!outputs.sbom.empty()) TRY(sbom.addProgram(package.programFiles()));
  TRY(addJdk(package, jdk, modules, withJit));
  for (const std::string& arguments : line.trainings) profiles.ofUser.push_back(TRY(train(line, arguments)));
  std::optional<Compilation> compiled;
  if (!usesModulePath(line)) {
    profiles.ofJars = profilesOfJars(program);
    compiled = TRY(compileProgram(jdk, program, line.processor, modules, withJit, profiles));
  }

  progress::step("writing the executable");
  std::string command = commandOf(line, program);
  // The executable has a class path of its own, and this one is the build machine's.
  std::erase_if(vmOptions.arguments, [](const std::string& word) { return word.starts_with("-Djava.class.path="); });
  bool startsPrepared = compiled && compiled->canStartPrepared;
  std::vector<SizedPart> sizes =
      TRY(package.write(outputs.executable, {.launcher = launcher,
                                             .snapshot = compiled ? compiled->snapshot : Bytes(),
                                             .mode = startsPrepared ? Launch::Mode::Prepared : line.launch.mode,
                                             .launched = startsPrepared ? program.mainClass : command,
                                             .command = command,
                                             .classPath = joinWith(program.embeddedClassPath, ":"),
                                             .targetFolders = program.targetFolders,
                                             .modules = modules.listed(),
                                             .options = joinWith(vmOptions.arguments, {"\0", 1})}));
  std::vector<progress::TimedStep> steps = progress::finish();
  if (!outputs.sbom.empty()) TRY(writeText(outputs.sbom, TRY(sbom.finish(outputs.executable, jdk, modules, withJit))));
  if (!outputs.report.empty())
    TRY(writeText(outputs.report,
                  TRY(reportPage({outputs.executable, jdk, modules, sizes, steps, compiled.has_value()}))));

  progress::notice(concat("wrote ", outputs.executable, ": ", summaryOf(compiled)));
  progress::notice(concat("its ", sizeText(totalOf(sizes)), " hold OpenJDK ", jdk.version,
                          withJit ? " and parts of LLVM" : "",
                          "; run it with JAOT_OPTIONS=--licenses for the terms of passing it on"));
  return 0;
}

} // namespace jaot
