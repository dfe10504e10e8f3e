#pragma once

#include <cstddef>
#include <string_view>

namespace jaot {

inline constexpr size_t kPageSize = 4096, kHugePageSize = 512 * kPageSize;

namespace processor {

inline constexpr std::string_view kJavaName = "amd64", kMultiarchName = "x86_64-linux-gnu";

inline constexpr std::string_view kDefaultModel = "x86-64-v2";
inline constexpr std::string_view kModelHelp =
    "the processor to compile for: x86-64-v2 (the default), x86-64-v3, native...";
inline constexpr std::string_view kUsualModels = "x86-64-v2|x86-64-v3|x86-64-v4|native";

} // namespace processor
} // namespace jaot
