// java.lang.String objects. Text is modified UTF-8, as in class files and JNI, unless a name says otherwise.
#pragma once

#include "runtime/heap/Heap.h"

namespace jaot {

/// Takes standard UTF-8 too.
Result<Object*> newString(std::string_view text);
Result<Object*> newString(std::u16string_view text);
std::string toModifiedUtf8(Object* string);
std::u16string toUtf16(Object* string);
int32_t stringLength(Object* string);

Result<Array*> newStringArray(std::span<const std::string> texts);

Result<Object*> internString(Object* string);
Result<Object*> internString(std::string_view text);

} // namespace jaot
