// Finding the JDK's own classes: in its module image, and where --patch-module and -Xbootclasspath/a add to that.
#include "frontend/image/ModuleImage.h"
#include "runtime/base/Options.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/heap/Heap.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Modules.h"
#include "runtime/linking/Speculative.h"
#include "runtime/linking/Transformation.h"

namespace jaot {
namespace {

const ModuleImage& moduleImage() {
  static const ModuleImage image = [] {
    auto opened = ModuleImage::open(host.moduleImage, host.unpackModules);
    if (!opened.ok()) fatal(concat(host.javaHome, "/lib/modules: ", opened.error().message));
    return *opened;
  }();
  return image;
}

/// Deriving takes the format of the library's classes on trust.
Result<Class*> deriveChecked(const Definition& definition) {
  Checked<ClassFile> checked = parseClassFile(
      definition.bytes,
      {.expectedName = definition.name, .newestVersion = jdk::newestClassVersion(), .previewEnabled = true});
  if (!checked.ok()) return resolvingSpeculatively ? Thrown{} : throwClassFileError(checked.error());
  return deriveClass(definition, /*isFromImage=*/false);
}

Result<Class*> loadFromBootPaths(std::string_view name) {
  std::string_view package = packageOf(name), module = moduleNameOfPackage(bootLoader(), package);
  // Until the module system is up, only the image says what is in java.base.
  if (module.empty() && moduleImage().moduleOfPackage(package) == "java.base") module = "java.base";
  std::optional<BootClassFile> file = host.findBootClass(module, name);
  if (!file) return nullptr;
  Result<Class*> klass =
      defineTransformed({.loader = bootLoader(), .name = name, .bytes = file->bytes},
                        [](const Definition& definition, bool) { return deriveChecked(definition); });
  if (Class* winner = findLoadedClass(bootLoader(), name)) return takePendingException(), winner;
  if (klass.ok() && module.empty()) setBootPackageLocation(package, file->source);
  return registerClass(TRY(klass));
}

/// Empty if the image lacks it.
std::vector<uint8_t> readFromImage(std::string_view module, std::string_view name) {
  std::optional<Bytes> place = moduleImage().placeOf(module, concat(name, ".class"));
  std::vector<uint8_t> bytes(place ? place->size() : 0);
  if (place && !host.copyFromModules(*place, bytes.data())) bytes.clear();
  return bytes;
}

} // namespace

std::vector<uint8_t> readAgainFromImage(const Class* klass) {
  std::vector<uint8_t> bytes = readFromImage(moduleImage().moduleOfPackage(packageOf(klass->name)), klass->name);
  if (bytes.empty()) fatal(concat("cannot read ", klass->externalName(), " from the JDK's modules again"));
  return bytes;
}

Result<Class*> loadFromImage(Loader* loader, std::string_view name) {
  if (Class* known = findLoadedClass(loader, name)) return known;
  // Only what the VM itself cannot do without is loaded behind the back of a tool.
  if (resolvingSpeculatively && isLoadingWatched && !heap::allocationMustSucceed) return nullptr;
  if (loader->isBoot() && host.findBootClass)
    if (Class* klass = TRY(loadFromBootPaths(name))) return klass;
  std::string_view package = packageOf(name);
  std::string_view module =
      loader->isBoot() ? moduleImage().moduleOfPackage(package) : moduleNameOfPackage(loader, package);
  if (module.empty()) return nullptr;
  if (loader->isBoot() && !isVisibleToBootLoader(package, module)) {
    if (!resolvingSpeculatively) host.missedModule(module);
    return nullptr;
  }
  std::vector<uint8_t> bytes = readFromImage(module, name);
  if (bytes.empty()) return nullptr;
  Definition original{.loader = loader, .name = name, .bytes = bytes};
  Result<Class*> derived = defineTransformed(original, [&](const Definition& definition, bool isChanged) {
    return isChanged ? deriveChecked(definition) : deriveClass(original, /*isFromImage=*/true);
  });
  // A transformer may itself have needed the class.
  if (Class* winner = derived.ok() ? nullptr : findLoadedClass(loader, name)) return takePendingException(), winner;
  Class* klass = TRY(derived);
  klass->awaitsDefinition = !loader->isBoot();
  return registerClass(klass);
}

} // namespace jaot
