#include "frontend/support/Hash.h"

// Inlined, because executables must need no shared library but the C library.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace jaot {

uint64_t contentHash(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }
uint64_t contentHash(Bytes bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

} // namespace jaot
