// Text in the encoding of the process's locale, such as arguments and paths. Other than ASCII, it can be converted
// only once the system properties have been read.
#pragma once

#include "runtime/heap/Heap.h"

namespace jaot {

Result<Object*> newPlatformString(std::string_view bytes);
Result<Array*> newPlatformStringArray(std::span<const std::string> texts);
Result<std::string> toPlatformBytes(Object* string);

} // namespace jaot
