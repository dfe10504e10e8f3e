#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Modules.h"

namespace jaot {
namespace {

constinit KnownField<Object*> nameField{known::module, "name"};

std::string textOrEmpty(Object* string) { return string ? toModifiedUtf8(string) : std::string{}; }

Result<Module*> definedModule(Object* object, std::string_view role) {
  if (!object) return throwNew("java/lang/NullPointerException", concat(role, " is null"));
  Module* module = TRY(moduleOf(object));
  if (!module) return throwIllegalArgument(concat(role, " is not valid"));
  return module;
}

Result<> define(Object* module, bool isOpen, Object* version, Object* location, Array* packages) {
  if (!module) return throwNew("java/lang/NullPointerException", "Null module object");
  Object* name = nameField.get(module);
  if (!name) return throwIllegalArgument("Module name cannot be null");
  ModuleDefinition definition{module, toModifiedUtf8(name), textOrEmpty(version), textOrEmpty(location), isOpen};
  for (int32_t i = 0; packages && i < packages->length; ++i) {
    Object* package = packages->objectAt(i);
    if (!package || package->klass != known::string.get()) return throwIllegalArgument("Bad package name");
    definition.packages.push_back(internalName(toModifiedUtf8(package)));
  }
  return defineModule(definition);
}

Result<> read(Object* from, Object* to) {
  Module* reader = TRY(definedModule(from, "from_module"));
  addReads(reader, to ? TRY(definedModule(to, "to_module")) : nullptr);
  return {};
}

Result<> exportPackage(Object* from, Object* package, ExportScope scope, Module* to) {
  if (!package) return throwNew("java/lang/NullPointerException", "package is null");
  Module* owner = TRY(definedModule(from, "from_module"));
  return addExport(owner, internalName(toModifiedUtf8(package)), scope, to);
}

Result<> exportToOne(Object* from, Object* package, Object* to) {
  return exportPackage(from, package, ExportScope::OneModule, TRY(definedModule(to, "to_module")));
}

template <ExportScope Scope> Result<> exportWidely(Object* from, Object* package) {
  return exportPackage(from, package, Scope, nullptr);
}

constexpr Builtin kBuiltins[] = {
    builtin<define>("defineModule0"),
    builtin<read>("addReads0"),
    builtin<exportToOne>("addExports0"),
    builtin<exportWidely<ExportScope::All>>("addExportsToAll0"),
    builtin<exportWidely<ExportScope::AllUnnamed>>("addExportsToAllUnnamed0"),
};
const BuiltinClass registration{"java/lang/Module", kBuiltins};

} // namespace
} // namespace jaot
