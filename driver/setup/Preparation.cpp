#include "driver/setup/Preparation.h"

#include "driver/common/Messages.h"
#include "driver/setup/Images.h"
#include "driver/setup/LoaderClasses.h"
#include "driver/setup/Progress.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/code/Debugging.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Prepared.h"

#include <algorithm>
#include <ranges>

namespace jaot {
namespace {

/// Later releases allow a security manager only with a property, which makes an executable boot cold.
constexpr unsigned kLastReleaseThatAllowsManager = 17;

/// For each part, the classes that no earlier one hides.
Checked<std::vector<Words>> visibleClasses(const Program& program) {
  std::vector<Words> classes;
  std::set<std::string> seen;
  for (const ProgramPart& part : program.parts) {
    classes.push_back(TRY(part.entry.classNames()));
    if (part.module.empty())
      std::erase_if(classes.back(), [&](const std::string& name) { return !seen.insert(name).second; });
  }
  return classes;
}

/// The packages that several parts share, and one of them seals or signs. The loader then refuses some classes, and
/// which they are depends on what it has loaded before.
std::set<std::string> contestedPackages(const Program& program, const std::vector<Words>& classes) {
  std::map<std::string_view, std::set<const ClassPathEntry*>> holders;
  for (size_t index = 0; index < classes.size(); ++index)
    for (const std::string& name : classes[index]) holders[packageOf(name)].insert(&program.parts[index].entry);
  std::set<std::string> contested;
  for (const auto& [package, entries] : holders) {
    auto claims = [&](const ClassPathEntry* entry) {
      const std::optional<Manifest>& manifest = entry->manifest();
      return entry->isSigned() || (manifest && manifest->seals(package));
    };
    if (entries.size() > 1 && std::ranges::any_of(entries, claims)) contested.emplace(package);
  }
  return contested;
}

/// A security manager is asked about a package when a class first refers to it, so a build must not resolve such a
/// reference.
Checked<GuardedPackages> packagesThatMayBeGuarded(const Program& program) {
  if (host.release > kLastReleaseThatAllowsManager) return GuardedPackages::None;
  bool installsManager = false, choosesPackages = false;
  for (const ClassPathEntry* entry : program.allEntries())
    for (const std::string& name : TRY(entry->classNames())) {
      if (entry->sizeOf(name + ".class") > kMaxPreparedClassBytes) continue;
      Checked<std::vector<uint8_t>> bytes = entry->read(name + ".class");
      if (!bytes.ok()) continue;
      auto mentions = [&](std::string_view text) {
        return memmem(bytes->data(), bytes->size(), text.data(), text.size()) != nullptr;
      };
      installsManager |= mentions("setSecurityManager");
      // With the byte of its length in front, so that a longer string does not match.
      choosesPackages |= mentions("\x0epackage.access");
      if (!mentions("checkPackageAccess")) continue;
      Checked<ClassFile> file = parseClassFile(*bytes, {.newestVersion = jdk::newestClassVersion()});
      choosesPackages |= file.ok() && std::ranges::any_of(file->methods, [](const MethodInfo& method) {
                           return method.name == "checkPackageAccess" && !method.isStatic();
                         });
    }
  if (!installsManager) return GuardedPackages::None;
  return choosesPackages ? GuardedPackages::Any : GuardedPackages::Usual;
}

/// What is left out still hides later classes of its name. The executable's own loader checks signatures and seals,
/// and reports a damaged entry if the program reaches it.
void leaveDoubtfulClasses(const Program& program, std::vector<Words>& classes) {
  std::set<std::string> contested = contestedPackages(program, classes);
  for (size_t index = 0; index < classes.size(); ++index) {
    const ClassPathEntry& entry = program.parts[index].entry;
    bool mayBeRefused = entry.isSigned() && !program.parts[index].isVouchedFor;
    std::erase_if(classes[index], [&](const std::string& name) {
      return mayBeRefused || (entry.hasMalformedManifest() && !packageOf(name).empty()) ||
             contested.contains(std::string(packageOf(name))) || entry.sizeOf(name + ".class") > kMaxPreparedClassBytes;
    });
  }
}

PreparedSource sourceOf(const ProgramPart& part, Words classes) {
  const std::optional<Manifest>& manifest = part.entry.manifest();
  return {.path = part.embeddedPath,
          .module = part.module,
          .referrer = part.referrer,
          .attribute =
              [&](std::string_view package, std::string_view name) {
                return manifest ? manifest->packageValue(package, name) : std::nullopt;
              },
          .seals = [&](std::string_view package) { return manifest && manifest->seals(package); },
          .classes = std::move(classes),
          .read = [&](std::string_view name) { return part.entry.read(concat(name, ".class")); }};
}

Checked<std::vector<Class*>> prepareForOwnLoaders(const Program& program) {
  std::map<std::string, ClassFileRef> files = classesForOwnLoaders(
      program, [](const std::string& name) { return loadClassSpeculatively(applicationLoader(), name) != nullptr; });
  if (files.empty()) return std::vector<Class*>();
  PreparedSource source{.read = [&](std::string_view name) {
    const ClassFileRef& found = files.at(std::string(name));
    return found.entry->read(found.file);
  }};
  std::ranges::copy(std::views::keys(files), std::back_inserter(source.classes));
  Result<PreparedClasses> prepared = prepareForAdoption(source);
  if (!prepared.ok()) return pendingExceptionError("load the classes of the program's own loaders");
  return std::move(prepared->linked);
}

/// As libraries of mocks do, to redefine classes that the code around their calls may have inlined.
bool mayAttachToItself(const Class* klass) {
  for (unsigned index = 1; index < klass->pool.size(); ++index)
    if (klass->pool.tag(index) == ConstantTag::Utf8 && klass->pool.utf8(index).starts_with("com") &&
        internalName(klass->pool.utf8(index)) == "com/sun/tools/attach/VirtualMachine")
      return true;
  return klass->findMethod("agentmain");
}

} // namespace

Checked<> checkSizeOfClasses(const Program& program) {
  uint64_t total = 0;
  for (const ProgramPart& part : program.parts)
    for (const std::string& name : TRY(part.entry.classNames())) {
      total += std::min<uint64_t>(part.entry.sizeOf(name + ".class"), kMaxClassBytes + 1);
      if (total > kMaxClassBytes)
        return failure(part.entry.path(), ": the program's classes unpack to more than ", kMaxClassBytes / kMiB, " MB");
    }
  return {};
}

Checked<std::vector<Class*>> prepareProgram(const Program& program, ProgramUse use,
                                            const std::set<std::string>& leading,
                                            FunctionRef<bool(std::string_view)> isWanted) {
  std::vector<Words> classes = TRY(visibleClasses(program));
  GuardedPackages guarded = GuardedPackages::None;
  if (use != ProgramUse::Inspection) {
    guarded = TRY(packagesThatMayBeGuarded(program));
    leaveDoubtfulClasses(program, classes);
  }
  if (guarded == GuardedPackages::Any) {
    progress::notice("the program may install a security manager with its own rules for packages, so its classes are "
                     "left to the loader and the JIT");
    return std::vector<Class*>();
  }

  std::vector<PreparedSource> sources;
  sources.reserve(classes.size());
  for (size_t index = 0; index < classes.size(); ++index) {
    std::erase_if(classes[index], std::not_fn(isWanted));
    sources.push_back(sourceOf(program.parts[index], std::move(classes[index])));
  }
  Result<PreparedClasses> prepared = prepareClasses(sources, guarded, leading);
  if (!prepared.ok()) return pendingExceptionError("load the program's classes");
  if (use == ProgramUse::Inspection) return std::move(prepared->linked);
  for (const auto& [klass, message] : prepared->unverifiable)
    printNotice(concat("jaot: warning: class ", klass->externalName(),
                       " will fail verification: ", message.substr(0, message.find('\n'))));
  if (use == ProgramUse::Executable)
    std::ranges::copy(TRY(prepareForOwnLoaders(program)), std::back_inserter(prepared->linked));
  debugging::expectsRedefinition =
      !vmOptions.agents.empty() || std::ranges::any_of(prepared->linked, mayAttachToItself);
  return std::move(prepared->linked);
}

} // namespace jaot
