// What a class's attributes say about other classes: nesting, nests and permitted subclasses (JVMS §4.7).
#pragma once

#include "runtime/model/Class.h"

namespace jaot {

/// What `Class::modifiers` is to be, once the name, pool and attributes are set.
uint16_t sourceModifiers(Class* klass);
/// A nested class's name in the source; empty for a top-level or anonymous one.
std::string_view innerNameOf(Class* klass);
/// The class that this is a member of, or null.
Result<Class*> declaringClassOf(Class* klass);
Result<std::vector<Class*>> memberClassesOf(Class* klass);

// These leave out the classes that fail to load.
/// The host comes first.
Result<std::vector<Class*>> nestMembersOf(Class* klass);
Result<std::vector<Class*>> permittedSubclassesOf(Class* klass);
bool isSealed(Class* klass);

/// The entries of an attribute that is a count followed by constant-pool indices; empty if there is none.
std::vector<uint16_t> indexList(std::optional<Bytes> attribute);
/// Of a Record attribute (JVMS §4.7.30).
std::vector<MemberInfo> parseRecordComponents(const ConstantPool& pool, Bytes attribute);

} // namespace jaot
