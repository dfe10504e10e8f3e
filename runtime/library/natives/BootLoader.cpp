#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Modules.h"

namespace jaot {
namespace {

Result<Array*> getSystemPackageNames() { return newStringArray(bootPackageNames()); }

Result<Object*> getSystemPackageLocation(Object* name) {
  std::string_view location = bootPackageLocation(toModifiedUtf8(name));
  return location.empty() ? nullptr : newString(location);
}

constexpr Builtin kBuiltins[] = {
    builtin<getSystemPackageNames>("getSystemPackageNames"),
    builtin<getSystemPackageLocation>("getSystemPackageLocation"),
    builtin<setBootUnnamedModule>("setBootLoaderUnnamedModule0"),
};
const BuiltinClass registration{"jdk/internal/loader/BootLoader", kBuiltins};

} // namespace
} // namespace jaot
