// Access control (JVMS §5.4.4).
#pragma once

#include "runtime/model/Class.h"

namespace jaot {

constexpr uint16_t kFirstVersionWithNests = 55;

/// Whether both are in one run-time package.
bool inSamePackage(const Class* first, const Class* second);

/// Whether an attribute that is a list of Class entries, such as NestMembers, has this name.
bool listsClass(const ConstantPool& pool, Bytes attribute, std::string_view name);

/// The accessors that core reflection generates are exempt from verification and access control.
bool isReflectionAccessor(const Class* klass);

bool canAccessClass(Class* from, Class* to);
/// `referenced` is the class that the symbolic reference names, and `holder` declares the member.
Result<bool> canAccessMember(Class* from, Class* referenced, Class* holder, uint16_t access);

} // namespace jaot
