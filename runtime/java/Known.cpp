#include "runtime/java/Known.h"

#include "runtime/heap/Heap.h"
#include "runtime/model/Upcalls.h"

namespace jaot {

Class* KnownClass::find() {
  // Its users cannot throw, and there are few such classes.
  bool wasSet = std::exchange(heap::allocationMustSucceed, true);
  klass_ = loadClassQuietly(bootLoader(), name_);
  heap::allocationMustSucceed = wasSet;
  if (!klass_) fatal(concat("cannot load ", dottedName(name_), " from the class library"));
  return klass_;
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
