// What jaot and its executables say to the user.
#pragma once

#include "frontend/support/Support.h"
#include "frontend/support/Text.h"

namespace jaot {

/// The exit code for bad input of every kind, as with `java`.
constexpr int kFailureExit = 1;

/// Writes a line on standard error, as `printable` gives it.
void printNotice(std::string_view line);
/// Called before each of those lines.
inline constinit void (*beforeNotice)() = [] {};
/// Reports an error and returns the exit code for it.
int reportError(const Error& error);

template <class... Parts> Error failure(const Parts&... parts) { return {concat(parts...)}; }
/// "`action` `path`: " and the text of errno.
Error systemFailure(std::string_view action, std::string_view path);

} // namespace jaot
