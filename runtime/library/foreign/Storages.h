#pragma once

#include "runtime/arch/ForeignFrame.h"
#include "runtime/execution/Transitions.h"
#include "runtime/java/Known.h"

namespace jaot::foreign {

/// Reads an array of the library's VMStorage. A null one is left out: it stands for the offset into a heap segment,
/// which goes where the segment's array does.
inline std::vector<Storage> storagesIn(Array* array) {
  static constinit KnownClass storageClass{"jdk/internal/foreign/abi/VMStorage"};
  static constinit KnownField<int8_t> type{storageClass, "type"};
  static constinit KnownField<int32_t> index{storageClass, "indexOrOffset"};
  std::vector<Storage> storages;
  for (Ref storage : array->elements<Ref>())
    if (storage.bits) storages.push_back({Storage::Type{type.get(storage.get())}, index.get(storage.get())});
  return storages;
}

} // namespace jaot::foreign
