// java.lang.String objects. Text is modified UTF-8, as in class files and JNI, unless a name says otherwise.
#pragma once

#include "runtime/heap/Heap.h"

namespace jaot {

/// A string's characters where they lie in the heap, which is valid until the next safepoint.
struct StringContents {
  Bytes bytes;
  /// One byte for each character. The class library uses this form for every string that fits it.
  bool isLatin1 = true;
};

StringContents contentsOf(Object* string);
/// ASCII text has the same bytes in UTF-8 and in Latin-1.
bool isAscii(std::string_view text);

/// Takes standard UTF-8 too.
Result<Object*> newString(std::string_view text);
Result<Object*> newString(std::u16string_view text);
std::string toModifiedUtf8(Object* string);
std::u16string toUtf16(Object* string);
int32_t stringLength(Object* string);

Result<Array*> newStringArray(std::span<const std::string> texts);

Result<Object*> internString(Object* string);
Result<Object*> internString(std::string_view text);
/// The interned string that Class.getName returns.
Result<Object*> classNameOf(Class* klass);

} // namespace jaot
