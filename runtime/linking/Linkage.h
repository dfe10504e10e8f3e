// Linking that the class library does for the VM, in java.lang.invoke.
#pragma once

#include "runtime/linking/Resolution.h"

namespace jaot {

/// `resolveCall` for a signature-polymorphic method.
Result<CallTarget> resolvePolymorphicCall(RuntimePool* from, unsigned index, Class* referenced, Use use);

/// Nothing for a signature-polymorphic method that the class library links.
std::optional<MethodKind> intrinsicKindOf(const Method* declaration);
/// The Method for invokeBasic or linkTo* with this descriptor; null if `declaration` is neither.
Result<Method*> intrinsicMethod(Method* declaration, std::string_view descriptor);

/// The bootstrap method's handle, and then its arguments, as constant-pool indices.
std::vector<uint16_t> bootstrapSpecifier(const RuntimePool* from, unsigned dynamicIndex);

} // namespace jaot
