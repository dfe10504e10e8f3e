// The exceptions that the VM itself throws; Upcalls.h declares a few more. Each `throw` function leaves one pending in
// the current thread.
#pragma once

#include "runtime/model/Upcalls.h"

namespace jaot {

Thrown throwObject(Object* throwable);
/// With no message, so that the library asks for the helpful one.
Thrown throwNullPointer();
Thrown throwDivisionByZero();
Thrown throwIndexOutOfBounds(int32_t index, int32_t length);
Thrown throwClassCast(Class* actual, Class* wanted);
Thrown throwArrayStore(Class* stored);
Thrown throwIllegalArgument(std::string_view message = {});
/// ClassFormatError, UnsupportedClassVersionError or VerifyError, by the error's kind.
Thrown throwClassFileError(const Error& error);
/// Throws StackOverflowError at the stack's end. For recursion in the runtime that enters no Java method.
Result<> requireStack();

/// If not null, this is called before the VM throws OutOfMemoryError. It may be a safepoint, and may end the process.
inline constinit void (*beforeOutOfMemoryError)(std::string_view message) = nullptr;

/// Makes the spare StackOverflowError and OutOfMemoryError, and initialises the exceptions that the VM may need when
/// there is no room for that.
Result<> preallocateExceptions();

/// Clears the pending exception and returns it.
Object* takePendingException();
/// Whether the pending exception is an instance of this boot class.
bool pendingExceptionIs(std::string_view className);
/// A Throwable's message as it is stored; null if it has none.
Object* detailMessage(Object* throwable);
/// Prints a throwable with its trace and causes on standard error, without running Java code.
void printThrowable(Object* throwable);

} // namespace jaot
