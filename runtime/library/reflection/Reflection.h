// Conversions between the VM's classes and members and the objects of java.lang.reflect, whose `slot` indexes
// Class::fields or Class::methods.
#pragma once

#include "runtime/model/Class.h"

namespace jaot {

Result<Object*> reflectField(Field* field);
/// A Constructor for <init>, otherwise a Method.
Result<Object*> reflectMethod(Method* method);

Field* fieldOf(Object* reflectedField);
Method* methodOf(Object* methodOrConstructor);
/// Whether the library must refuse to set this field, even once it has been made accessible.
bool isUnmodifiable(const Field* field);

/// The work of Method.invoke and Constructor.newInstance once access is granted. `arguments` may be null.
Result<Object*> invokeReflected(Object* reflectedMethod, Object* receiver, Array* arguments);
Result<Object*> constructReflected(Object* reflectedConstructor, Array* arguments);

/// An attribute's contents as a byte[], for the class library to parse; null if there is none.
Result<Array*> attributeBytes(Class* holder, Attributes attributes, std::string_view name);
/// The text of a Signature attribute; null if there is none.
Result<Object*> genericSignature(Class* holder, Attributes attributes);

constexpr std::string_view kAnnotationsAttribute = "RuntimeVisibleAnnotations",
                           kTypeAnnotationsAttribute = "RuntimeVisibleTypeAnnotations";

} // namespace jaot
