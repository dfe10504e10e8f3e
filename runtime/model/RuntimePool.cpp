#include "runtime/model/RuntimePool.h"

#include <algorithm>

namespace jaot {
namespace {

size_t sizeWithEntry(Bytes constant) { return alignUp(sizeof(PoolEntry) + constant.size(), alignof(PoolEntry)); }

} // namespace

size_t RuntimePool::sizeFor(const ConstantPool& source) {
  size_t size = sizeof(RuntimePool) + source.offsets.size_bytes();
  for (unsigned index = 1; index < source.size(); ++index)
    if (hasPoolEntry(source.tag(index))) size += sizeWithEntry(source.entry(index));
  return size;
}

RuntimePool* RuntimePool::make(const ConstantPool& source, Arena& arena, PartPlacer placeOf) {
  auto* made = new (arena.allocate(sizeFor(source))) RuntimePool;
  std::span offsets(made->offsets(), source.size());
  made->pool = {reinterpret_cast<const uint8_t*>(kMetadataBase), offsets};
  auto* next = reinterpret_cast<uint8_t*>(std::to_address(offsets.end()));
  for (unsigned index = 1; index < source.size(); ++index) {
    if (hasPoolEntry(source.tag(index))) {
      std::ranges::copy(source.entry(index), next + sizeof(PoolEntry));
      offsets[index] = next + sizeof(PoolEntry) - made->pool.base;
      next += sizeWithEntry(source.entry(index));
    } else if (source.tag(index) != ConstantTag::Invalid) {
      offsets[index] = placeOf(index) - made->pool.base;
    }
  }
  return made;
}

} // namespace jaot
