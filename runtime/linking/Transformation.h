// Letting agents change a class file before it is used.
#pragma once

#include "runtime/linking/Loading.h"

#include <atomic>

namespace jaot {

struct TransformedFile {
  /// Empty if no agent has changed the file.
  std::vector<uint8_t> bytes;
  /// What a retransformation must start from; empty if that is the result itself.
  std::vector<uint8_t> untransformed;
};

/// Null until an agent asks to see class files. It runs their Java code.
inline constinit std::atomic<TransformedFile (*)(const Definition& definition)> transformClassFile = nullptr;

/// Set once a tool wants to know of each class as it is loaded. Compilers then load none.
inline constinit std::atomic<bool> isLoadingWatched = false;

/// Calls `define` with the definition as agents leave it.
Result<Class*> defineTransformed(const Definition& definition,
                                 FunctionRef<Result<Class*>(const Definition& transformed, bool isChanged)> define);

/// Keeps `file.untransformed` with a class that has just been given `file.bytes`.
void keepUntransformed(Class* klass, const TransformedFile& file);

/// A changed class may call into its agent, so its module must read the unnamed modules of the library's loaders.
Result<> letModuleReadAgents(Class* klass);

/// The entries of its present constant pool, as a class file has them.
std::vector<uint8_t> poolBytesOf(const Class* klass);
/// The class's present file, put together again from its metadata.
std::vector<uint8_t> classFileOf(const Class* klass);

} // namespace jaot
