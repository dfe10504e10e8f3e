// How deriving a class consults what library/jdk knows about the class library.
#pragma once

#include "runtime/model/Class.h"

namespace jaot {

struct LibraryHooks {
  /// The fields that the VM adds to a boot class.
  std::vector<MemberInfo> (*injectedFields)(std::string_view className);
  /// Sets the flags of a boot class and of its members, before its fields are laid out.
  void (*markBootClass)(Class* klass);
  /// Sets the flags that the JDK's own annotations stand for, in a class that may use them.
  void (*applyAnnotations)(Class* klass);
  /// A class file of an event, with the members that the flight recorder expects; empty if it needs no more.
  std::vector<uint8_t> (*completeEventClass)(const ClassFile& file, Bytes bytes);
};

/// Set before `main`.
inline constinit const LibraryHooks* libraryHooks = nullptr;

} // namespace jaot
