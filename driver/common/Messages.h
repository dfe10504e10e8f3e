// What jaot and its executables say to the user.
#pragma once

#include "frontend/support/Support.h"

namespace jaot {

/// The exit code for bad input of every kind, as with `java`.
constexpr int kFailureExit = 1;

/// With its control characters escaped, but for newlines.
std::string printable(std::string_view text);
/// Writes a line on standard error, in that form.
void printNotice(std::string_view line);
/// Called before each of those lines.
inline constinit void (*beforeNotice)() = [] {};
/// Reports an error and returns the exit code for it.
int reportError(const Error& error);

template <class... Parts> Error failure(const Parts&... parts) { return {concat(parts...)}; }
/// "`action` `path`: " and the text of errno.
Error systemFailure(std::string_view action, std::string_view path);

} // namespace jaot
