// For the files that the VM writes for people and tools.
#pragma once

#include "frontend/support/Text.h"

namespace jaot {

/// False, with errno set, if not all of it could be written.
bool writeAll(int descriptor, Bytes bytes);
inline bool writeAll(int descriptor, std::string_view text) { return writeAll(descriptor, bytesOf(text)); }

/// A time in nanoseconds since the epoch, as strftime formats it.
std::string formatTime(const char* format, int64_t nanos, bool isUtc = false);

/// Replaces %p with the process's id, %% with one percent sign and, if there is a `time`, %t with that.
std::string expandPlaceholders(std::string_view text, std::string_view time = {});

} // namespace jaot
