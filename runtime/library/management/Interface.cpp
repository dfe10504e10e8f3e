// The table that libmanagement and libmanagement_ext ask for as they load. Their natives that would call through it
// are builtins in this folder, so the libraries only read its version, and serve the operating system's bean.
#include "frontend/support/Support.h"

#include <jni.h>

namespace {

constexpr jint kVersion = 0x2004'0000;
constexpr size_t kVersionEntry = 2, kEntries = 64;

template <size_t Index> jint entry() {
  if constexpr (Index == kVersionEntry) return kVersion;
  jaot::fatal(jaot::concat("function ", Index, " of JVM_GetManagement's interface is not supported"));
}

template <size_t... Indices> const void* tableOf(std::index_sequence<Indices...> /*indices*/) {
  static constexpr jint (*kTable[])() = {entry<Indices>...};
  return static_cast<const void*>(kTable);
}

} // namespace

extern "C" const void* JVM_GetManagement(jint /*version*/) { return tableOf(std::make_index_sequence<kEntries>()); }
