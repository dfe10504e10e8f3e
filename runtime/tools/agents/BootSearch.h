#pragma once

#include <string>

namespace jaot::jvmti {

/// Adds a jar or a folder to where the boot loader looks last. False if it is neither.
bool appendToBootSearch(const std::string& path);

} // namespace jaot::jvmti
