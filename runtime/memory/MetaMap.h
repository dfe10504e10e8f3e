// A hash table that is saved with the VM. It has a header of its own because <unordered_map> is slow to compile.
#pragma once

#include "runtime/memory/Metadata.h"

#include <unordered_map>

namespace jaot {

template <class Key, class Value>
using MetaMap =
    std::unordered_map<Key, Value, std::hash<Key>, std::equal_to<Key>, MetaAllocator<std::pair<const Key, Value>>>;

} // namespace jaot
