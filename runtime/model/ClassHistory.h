// What is kept about a class that a tool has transformed or redefined.
#pragma once

#include "runtime/model/Class.h"

#include <atomic>

namespace jaot {

/// Counts the redefinitions in this process. One may cover several classes.
inline constinit std::atomic<int32_t> redefinitionCount = 0;

struct ClassHistory {
  struct Redefinition {
    /// The `redefinitionCount` that it brought.
    int32_t count = 0;
    /// For each method, the obsolete copy that has its former body, or null if it was left alone.
    std::span<MetaPtr<Method>> obsolete;
    MetaPtr<Redefinition> earlier;
  };

  MetaPtr<Redefinition> latest;
  /// Each method's Code in the present class file. Empty until a redefinition.
  std::span<const Code> codes;
  /// What a retransformation starts from. Empty if that is the present class file.
  Bytes untransformed;

  static ClassHistory& of(Class* klass);
};

/// A method's tables of lines and locals, with the pool that they refer to. They come from the present class file, even
/// if the method has kept the equivalent body of an earlier one.
struct DebugInfo {
  const Code& code;
  const ConstantPool& pool;
};
DebugInfo debugInfoOf(const Method* method);

/// The method or, if it has changed since `redefinitionCount` had this value, its obsolete copy.
Method* versionAt(Method* method, int32_t count);

} // namespace jaot
