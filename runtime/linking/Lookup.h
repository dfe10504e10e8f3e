// Finding members by name, and the rules of method resolution that instructions and method handles share.
#pragma once

#include "runtime/linking/Resolution.h"

namespace jaot {

/// Every interface that a class implements; an interface's include itself.
std::vector<Class*> allInterfaces(const Class* klass);

/// The superinterface methods with this name and descriptor that no other of them overrides (JVMS §5.4.3.3).
std::vector<Method*> maximallySpecificMethods(Class* klass, std::string_view name, std::string_view descriptor);

/// A method of MethodHandle or VarHandle that takes any descriptor (JVMS §2.9.3), or null.
Method* findPolymorphicMethod(Class* klass, std::string_view name);
/// Whether a method reference, which need not be resolved, names such a method. May load a boot class.
bool namesPolymorphicMethod(const ConstantPool& pool, unsigned index);

// These look a member up, and check that `from` may use it in this way. A null `from` may use anything.
Result<Field*> linkField(Class* from, Class* referenced, NameAndType member, bool isStatic);
Result<Method*> linkMethod(Class* from, Class* referenced, NameAndType member, Use use);
/// How an instruction dispatches to a method that it has resolved.
Result<CallTarget> targetOf(Class* from, Class* referenced, Method* resolved, Use use);

/// "class", "abstract class" or "interface", for messages.
inline const char* kindWord(const Class* klass) {
  return klass->isInterface() ? "interface" : klass->is(kAccAbstract) ? "abstract class" : "class";
}

/// Throws the error for a call of an abstract method, or of a Method that stands for a failed selection.
Thrown throwFailedSelection(Method* selected, Class* receiver);
Thrown throwNotImplemented(Class* receiver, Class* interface);

} // namespace jaot
