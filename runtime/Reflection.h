#pragma once

#include "runtime/Result.h"
#include "runtime/classes/Class.h"

// Conversions between the VM's members and the objects of java.lang.reflect, whose `slot` indexes
// Class::fields or Class::methods.
namespace jaot {

Result<Object*> reflectField(Field* field);
// A Constructor for <init>, otherwise a Method.
Result<Object*> reflectMethod(Method* method);

Field* fieldOf(Object* reflectedField);
Method* methodOf(Object* methodOrConstructor);

}  // namespace jaot
