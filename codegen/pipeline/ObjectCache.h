// Object code on disk, by the hash of the IR that it was made from. Any failure is only a miss.
#pragma once

#include "codegen/ir/Llvm.h"

#include <optional>

namespace jaot::codegen::objectCache {

/// `settings` is whatever else decides the code. Empty if there is no cache.
std::string keyOf(const llvm::Module& module, llvm::StringRef settings);
std::optional<std::string> load(const std::string& key);
/// Now and then this also removes the entries used longest ago, to keep the cache under 1 GB.
void store(const std::string& key, llvm::StringRef object);

} // namespace jaot::codegen::objectCache
