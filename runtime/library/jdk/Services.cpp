#include "runtime/library/jdk/Services.h"

#include "runtime/java/Call.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/linking/Creation.h"

namespace jaot::jdk {
namespace {

constinit KnownClass layerClass{"java/lang/ModuleLayer"}, catalogClass{"jdk/internal/module/ServicesCatalog"},
    providerClass{"jdk/internal/module/ServicesCatalog$ServiceProvider"}, listClass{"java/util/List"};
constinit KnownMethod bootLayer{layerClass, "boot"}, catalogOfLayer{layerClass, "getServicesCatalog"},
    findServices{catalogClass, "findServices"}, toArray{listClass, "toArray", "()[Ljava/lang/Object;"};
constinit KnownField<Object*> providerName{providerClass, "providerName"};

} // namespace

Result<std::vector<Class*>> providersOf(Class* service) {
  Object* catalog = TRY(call<Object*>(catalogOfLayer, TRY(call<Object*>(bootLayer))));
  Object* found = TRY(call<Object*>(findServices, catalog, TRY(newString(service->externalName()))));
  Array* entries = TRY(callVirtual<Array*>(toArray, found));
  std::vector<Class*> providers;
  for (int32_t i = 0; i < entries->length; ++i) {
    std::string name = internalName(toModifiedUtf8(providerName.get(entries->objectAt(i))));
    if (Class* provider = loadClassSpeculatively(applicationLoader(), name)) providers.push_back(provider);
  }
  return providers;
}

} // namespace jaot::jdk
