// A fiber's frames, while it has no pages. Most words are zero, a 32-bit value or an address in the same stack.
//
// Each 16 words become a 32-bit cell of their kinds, followed by the cells that those kinds need.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace jaot::packedFrames {

/// `origin` is an address in the stack.
std::vector<uint32_t> pack(std::span<const uint64_t> words, uintptr_t origin);
/// `words` has the length that was packed.
void unpack(std::span<const uint32_t> cells, uintptr_t origin, std::span<uint64_t> words);

} // namespace jaot::packedFrames
