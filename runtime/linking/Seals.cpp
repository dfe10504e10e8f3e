#include "runtime/linking/Seals.h"

#include "runtime/java/Known.h"
#include "runtime/java/Urls.h"
#include "runtime/model/Loader.h"
#include "runtime/model/Upcalls.h"

namespace jaot::seals {
namespace {

struct SealedJar {
  std::string_view path;
  /// The jar of the class path that leads to this one, and then each Class-Path reference on the way.
  MetaVector<std::string_view> route;
  MetaVector<MetaPtr<Root>> packages;
};
constinit Saved<MetaVector<SealedJar>> sealedJars{"sealed jars"};

constinit KnownClass packageClass{"java/lang/Package"}, versionInfoClass{"java/lang/Package$VersionInfo"};
constinit KnownField<Object*> versionInfo{packageClass, "versionInfo"}, sealBase{versionInfoClass, "sealBase"};

void addRoute(SealedJar& sealed, std::span<const PreparedSource> classPath, const PreparedSource& jar) {
  if (jar.referrer) addRoute(sealed, classPath, classPath[jar.referrer->index]);
  sealed.route.push_back(metadata::copy(jar.referrer ? jar.referrer->url : jar.path));
}

} // namespace

void add(Object* package, std::span<const PreparedSource> classPath, const PreparedSource& jar) {
  if (sealedJars->empty() || sealedJars->back().path != jar.path)
    addRoute(sealedJars->emplace_back(metadata::copy(jar.path)), classPath, jar);
  sealedJars->back().packages.emplace_back(bootLoader()->arena.make<Root>())->set(package);
}

Result<> restore(FunctionRef<Result<Object*>(std::string_view)> pathOnTarget) {
  for (const SealedJar& jar : *sealedJars) {
    // Spelled as the loader will spell it, since a seal holds for that URL alone.
    Object* url = TRY(newFileUrl(TRY(pathOnTarget(jar.route[0]))));
    for (std::string_view reference : std::span(jar.route).subspan(1)) url = TRY(newRelativeUrl(url, reference));
    for (Root* package : jar.packages) sealBase.set(versionInfo.get(package->get()), url);
  }
  return {};
}

} // namespace jaot::seals
