// These replace the library's methods, and only in a snapshot that has PreparedModules.
#include "runtime/java/Arrays.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jdk/PreparedModules.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Loading.h"

namespace jaot {
namespace {

using jdk::PreparedModule;

constexpr std::string_view kReference = "jdk/internal/module/ModuleReferenceImpl",
                           kDescriptor = "java/lang/module/ModuleDescriptor";
constexpr Object* kNull = nullptr;
constinit KnownClass referenceClass{kReference}, descriptorClass{kDescriptor}, pathClass{"java/nio/file/Path"};
constinit KnownField<Object*> readerSupplier{referenceClass, "readerSupplier"}, packages{descriptorClass, "packages"};

Result<Object*> collectionOf(std::string_view interface, std::span<const std::string> texts) {
  return callStaticByName(interface, "of([", TRY(newStringArray(texts)));
}

Result<Object*> automaticDescriptorOf(const PreparedModule& module) {
  Object* builder = TRY(callStaticByName(kDescriptor, "newAutomaticModule", TRY(newString(module.name))));
  if (!module.version.empty()) TRY(callByName(builder, "version(Ljava/lang/String;)", TRY(newString(module.version))));
  TRY(callByName(builder, "packages", TRY(collectionOf("java/util/Set", module.packages))));
  for (std::span<const std::string> service : module.services)
    TRY(callByName(builder, "provides", TRY(newString(service[0])),
                   TRY(collectionOf("java/util/List", service.subspan(1)))));
  if (!module.mainClass.empty()) TRY(callByName(builder, "mainClass", TRY(newString(module.mainClass))));
  return callByName(builder, "build");
}

Result<Object*> descriptorOf(const PreparedModule& module) {
  if (module.descriptor.empty()) return automaticDescriptorOf(module);
  Array* bytes = TRY(newByteArray(module.descriptor));
  Object* descriptor = TRY(callStaticByName(kDescriptor, "read(Ljava/nio/ByteBuffer;)",
                                            TRY(callStaticByName("java/nio/ByteBuffer", "wrap", bytes))));
  // The file need not list them.
  packages.set(descriptor, TRY(collectionOf("java/util/Set", module.packages)));
  return descriptor;
}

Result<Object*> finderFor(Object* property) {
  if (toModifiedUtf8(property) != "jdk.module.path") return nullptr;
  Object* byName = TRY(constructByName("java/util/LinkedHashMap", "()"));
  for (const PreparedModule& module : *jdk::preparedModules) {
    Object* location =
        TRY(callStaticByName("java/net/URI", "create(Ljava/lang/String;)", TRY(newString(module.location))));
    Object* reference = TRY(
        constructByName(kReference, "", TRY(descriptorOf(module)), location, kNull, kNull, kNull, kNull, kNull, kNull));
    TRY(callByName(byName, "put", TRY(newString(module.name)), reference));
  }
  Object* all =
      TRY(constructByName("java/util/LinkedHashSet", "(Ljava/util/Collection;)", TRY(callByName(byName, "values"))));
  return constructByName("jdk/internal/module/SystemModuleFinders$SystemModuleFinder", "(Ljava/util/Set;", all, byName);
}

/// The reference that the library would have made as it booted.
Result<Object*> findAgain(Object* reference) {
  Object* location = TRY(callByName(TRY(callByName(reference, "location")), "get"));
  Array* paths = TRY(newArrayOf(pathClass, 1));
  paths->setObjectAt(0, TRY(callStaticByName("java/nio/file/Path", "of(Ljava/net/URI;)", location)));
  Object* finder = TRY(callStaticByName("java/lang/module/ModuleFinder", "of", paths));
  Object* name = TRY(callByName(TRY(callByName(reference, "descriptor")), "name"));
  return callByName(TRY(callByName(finder, "find", name)), "get");
}

Result<Object*> open(Object* self) {
  if (!readerSupplier.get(self)) readerSupplier.set(self, readerSupplier.get(TRY(findAgain(self))));
  Result<Object*> reader = callByName(readerSupplier.get(self), "get");
  if (reader.ok() || !pendingExceptionIs("java/io/UncheckedIOException")) return reader;
  return throwObject(TRY(callByName(takePendingException(), "getCause")));
}

constexpr Builtin kBootstrapBuiltins[] = {builtin<finderFor>("finderFor")},
                  kReferenceBuiltins[] = {builtin<open>("open")};
const BuiltinClass registrations[] = {{"jdk/internal/module/ModuleBootstrap", kBootstrapBuiltins},
                                      {kReference, kReferenceBuiltins}};

} // namespace
} // namespace jaot
