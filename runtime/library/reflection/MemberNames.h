// Filling in a java.lang.invoke.MemberName, for method handles and for stack walks.
#pragma once

#include "runtime/java/MemberName.h"
#include "runtime/linking/Resolution.h"

namespace jaot::memberNames {

// A MemberName's flags, above the member's modifiers.
constexpr int32_t kIsMethod = 0x10000, kIsConstructor = 0x20000, kIsField = 0x40000, kCallerSensitive = 0x100000,
                  kTrustedFinal = 0x200000, kHiddenMember = 0x400000, kKindShift = 24, kKindMask = 0xf;

inline constinit KnownField<Mirror*> memberClass{known::memberName, "clazz"};
inline constinit KnownField<int32_t> memberFlags{known::memberName, "flags"};

inline int32_t flagsOf(ReferenceKind kind) { return static_cast<int32_t>(kind) << kKindShift; }
/// Without the kind of reference.
int32_t flagsOf(const Method* method);

Result<Object*> newResolvedMethodName(Method* method);

/// Sets a MemberName's class, flags and method. `referenced` is the class through which the method was found.
Result<> setMethod(Object* member, const CallTarget& target, Class* referenced);
/// The same for a direct call.
inline Result<> setMethod(Object* member, Method* method) {
  return setMethod(member, {.method = method}, method->holder);
}

} // namespace jaot::memberNames
