// What tools need of the class library.
#pragma once

#include "runtime/base/Result.h"
#include "runtime/model/Class.h"

namespace jaot {

/// Loads a module of the JDK that the program did not resolve. If the VM lacks it, the exception says that `purpose`
/// needs it, and which option adds it.
Result<> requireModule(std::string_view module, std::string_view purpose);
Thrown throwForLackOf(std::string_view module, std::string_view purpose);
/// The same, and then one of its classes.
Result<Class*> classOfModule(std::string_view module, std::string_view name, std::string_view purpose);

/// Empty if it is not set.
Result<std::string> systemProperty(std::string_view name);
/// The last value that the launcher or an option gave it, or an empty one. It runs no Java code.
std::string_view launchProperty(std::string_view name);
/// "jaot 64-Bit VM (17.0.9 mixed mode)", without running Java code.
std::string describeVm();

/// Clears the pending exception, and gives its class and message.
std::string takeExceptionText();
/// Standard UTF-8, for files and terminals. Null gives an empty text.
std::string toUtf8(Object* string);

/// A function of the JDK's libzip. Null if that cannot be loaded.
void* zipFunction(const char* name);

} // namespace jaot
