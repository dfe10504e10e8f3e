// Class files compress a quarter better once their parts are sorted into streams by kind, with each index written as
// its distance from the likely one.
#pragma once

#include "frontend/support/Support.h"

#include <array>

namespace jaot {

constexpr size_t kClassStreamCount = 11;

/// Takes class files that follow each other, with any other bytes between them. A malformed one may not come back the
/// same, which only `joinClasses` can tell.
std::array<std::string, kClassStreamCount> splitClasses(Bytes contents);
/// False unless the streams give exactly as many bytes as `contents` has.
bool joinClasses(const std::array<Bytes, kClassStreamCount>& streams, std::span<uint8_t> contents);

} // namespace jaot
