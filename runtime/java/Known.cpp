#include "runtime/java/Known.h"

#include "runtime/heap/Heap.h"
#include "runtime/model/Upcalls.h"

namespace jaot {

Class* KnownClass::find() {
  // Callers cannot handle an exception. These classes are few, so they may exceed the limits on memory.
  bool wasSet = std::exchange(heap::allocationMustSucceed, true);
  Class* klass = loadClassSpeculatively(bootLoader(), name_);
  heap::allocationMustSucceed = wasSet;
  if (!klass) fatal(concat("cannot load ", dottedName(name_), " from the class library"));
  return klass_ = klass;
}

Field* findKnownField(Class* holder, std::string_view name) {
  for (Class* klass = holder; klass; klass = klass->super)
    if (Field* field = klass->findField(name)) return field;
  fatal(concat("the class library has no field ", holder->externalName(), '.', name));
}

Method* KnownMethod::find() {
  for (Class* klass = holder_->get(); klass; klass = klass->super)
    if (Method* method = klass->findMethod(name_, descriptor_)) return method_ = method;
  fatal(concat("the class library has no method ", holder_->get()->externalName(), '.', name_, descriptor_));
}

} // namespace jaot
