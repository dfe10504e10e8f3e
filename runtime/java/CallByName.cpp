#include "runtime/java/CallByName.h"

namespace jaot {

Method* methodNamed(Class* klass, std::string_view signature, size_t parameters) {
  std::string_view name = signature.substr(0, signature.find('(')), descriptor = signature.substr(name.size());
  for (Class* holder = klass; holder; holder = holder->super)
    for (Method& method : holder->methods)
      if (method.name == name && method.descriptor.starts_with(descriptor) &&
          method.argumentTypes.size() == parameters + !method.isStatic())
        return &method;
  fatal(concat("the class library has no method ", klass->externalName(), '.', signature));
}

} // namespace jaot
