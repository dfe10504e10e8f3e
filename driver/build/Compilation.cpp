#include "driver/build/Compilation.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/setup/Images.h"
#include "driver/setup/Installation.h"
#include "driver/setup/Preparation.h"
#include "driver/setup/Progress.h"
#include "runtime/library/jdk/MainMethod.h"
#include "runtime/linking/Adoption.h"
#include "runtime/vm/Snapshot.h"

#include <algorithm>
#include <sys/mman.h>

namespace jaot {
namespace {

/// What the program lists in META-INF/services. A file that cannot be read is for ServiceLoader to report.
std::set<std::string> providerNames(const Program& program) {
  // An estimate that bounds a build's time and memory, far above what real programs have.
  uint64_t bytesLeft = 4 * kMiB;
  std::set<std::string> names;
  for (const ClassPathEntry* entry : program.allEntries())
    for (const std::string& file : entry->entryNames()) {
      if (file.find("META-INF/services/") == file.npos || entry->sizeOf(file) > bytesLeft) continue;
      bytesLeft -= entry->sizeOf(file);
      Checked<std::vector<uint8_t>> bytes = entry->read(file);
      if (!bytes.ok()) continue;
      for (std::string line : splitAt(textOf(*bytes), '\n')) {
        line.resize(std::min(line.find('#'), line.size()));
        std::erase_if(line, [](unsigned char character) { return character <= ' '; });
        names.insert(std::move(line));
      }
    }
  return names;
}

/// A launcher's manifest names the class that it will start, as Spring Boot's does in Start-Class.
bool isStartedBy(const Program& program, const Class* klass) {
  if (!program.isJar) return false;
  const std::optional<Manifest>& manifest = program.parts[0].entry.manifest();
  return manifest && manifest->hasValue(klass->externalName());
}

Checked<> compileInVm(const Program& program, BuildOptions options, const Profiles& profiles, Compilation& result) {
  std::vector<Class*> classes = TRY(prepareProgram(program, ProgramUse::Executable, classesThatRan(profiles)));
  applyProfiles(profiles);
  auto found = std::ranges::find(classes, internalName(program.mainClass), &Class::name);
  Class* mainClass = found == classes.end() ? nullptr : *found;
  std::set<std::string> providers = providerNames(program);
  std::ranges::copy_if(classes, std::back_inserter(options.providers),
                       [&](const Class* klass) { return providers.contains(klass->externalName()); });
  std::vector<Class*> mainClasses;
  std::ranges::copy_if(classes, std::back_inserter(mainClasses),
                       [&](const Class* klass) { return klass == mainClass || isStartedBy(program, klass); });
  result.statistics = TRY(TRY(loadCompiler())->compileProgram(classes, mainClasses, options));
  result.classCount = classes.size();
  result.canStartPrepared =
      mainClass && !awaitsAdoption(mainClass) && jdk::isPlainMainClass(mainClass) && !needsLauncherHelper(program);
  return {};
}

Checked<SnapshotFile> imageToBuildOn(const Jdk& jdk, const BootSettings& boot) {
  if (boot.properties.empty()) return obtainImage(jdk, preferredLayer());
  progress::step("booting the program's modules");
  SnapshotFile booted = TRY(makeSnapshot(std::nullopt, [] { return Checked<>(); }, boot));
  return preferredLayer() == ImageLayer::Base ? withCompiledLibrary(booted) : booted;
}

} // namespace

std::string Compilation::summary() const {
  return concat(classCount, " classes, compiled ", statistics.optimized + statistics.baseline, " methods (",
                statistics.optimized, " optimised, ", statistics.cached, " from the cache)");
}

Checked<Compilation> compileProgram(const Jdk& jdk, const Program& program, const CompileSettings& settings,
                                    const Profiles& profiles) {
  void* shared = mmap(nullptr, sizeof(Compilation), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return systemFailure("cannot map", "shared memory");
  Compilation& result = *new (shared) Compilation;
  std::optional<SnapshotFile> base;
  if (!settings.standsAlone) base = TRY(imageToBuildOn(jdk, settings.boot));

  progress::step("loading and verifying classes");
  BuildOptions options{
      .processor = settings.processor, .standsAlone = !base, .hasJit = settings.withJit, .progress = progress::step};
  auto compile = [&, previewEnabled = vmOptions.previewEnabled] {
    // The executable always runs with the options of its build.
    vmOptions.previewEnabled = previewEnabled;
    return compileInVm(program, options, profiles, result);
  };
  SnapshotFile snapshot = TRY(makeSnapshot(base, compile, settings.boot));
  if (!canRestore(snapshot))
    printNotice("jaot: warning: with these VM options the executable boots the class library at each start, and "
                "cannot use its compiled code");
  result.snapshot = TRY(mapFile(snapshot.descriptor, "the snapshot"));
  metadata::reserve();
  mapSnapshot(snapshot);
  return result;
}

} // namespace jaot
