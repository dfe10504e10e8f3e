// java.lang.invoke.MemberName, which ties a method handle to the VM's methods and fields.
#pragma once

#include "runtime/java/Known.h"

namespace jaot {

namespace known {
inline constinit KnownClass methodHandle{"java/lang/invoke/MethodHandle"}, lambdaForm{"java/lang/invoke/LambdaForm"},
    memberName{"java/lang/invoke/MemberName"}, resolvedMethodName{"java/lang/invoke/ResolvedMethodName"},
    methodHandleNatives{"java/lang/invoke/MethodHandleNatives"};

// The path from a handle to the method that invokeBasic runs. `vmtarget` holds a Method's address.
inline constinit KnownField<Object*> handleForm{methodHandle, "form"}, formEntry{lambdaForm, "vmentry"},
    memberMethod{memberName, "method"};
inline constinit KnownField<uint32_t> methodTarget{resolvedMethodName, "vmtarget"};
} // namespace known

inline Method* methodOfResolvedName(Object* resolved) {
  return reinterpret_cast<Method*>(uintptr_t{known::methodTarget.get(resolved)});
}

/// linkToVirtual and linkToInterface select on this with `selectMethod`; its holder may be an interface for either.
inline Method* methodOfMemberName(Object* memberName) {
  Object* resolved = known::memberMethod.get(memberName);
  return resolved ? methodOfResolvedName(resolved) : nullptr;
}

/// The method that invokeBasic runs.
inline Method* methodOfHandle(Object* handle) {
  return methodOfMemberName(known::formEntry.get(known::handleForm.get(handle)));
}

} // namespace jaot
