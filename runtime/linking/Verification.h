#pragma once

#include "frontend/verify/Verifier.h"
#include "runtime/model/Class.h"

namespace jaot {

/// Runs the verifier on one class, loading the classes that it asks about.
Result<> verifyMethods(Class* klass, VerifyFailure* failure = nullptr);

/// The same for methods of a file that is to redefine the class.
Result<> verifyReplacements(Class* klass, const ClassFile& file, std::span<const MethodInfo> methods);

/// `inferFrameTypes` for a method of a linked class.
Checked<std::map<unsigned, InstructionTypes>> frameTypesOf(const Method& method);

} // namespace jaot
