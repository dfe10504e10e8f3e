// A snapshot keeps only part of a class of the JDK's module image: its constants, bytecode, handlers and lines, and the
// attributes of the class and its members. The rest, such as stack maps and the names of locals, is more than a third
// of it, and is read from the image again when it is wanted.
#pragma once

#include "runtime/model/Class.h"

namespace jaot {

/// Copies those parts, but for the constants, to the snapshot's sections, and makes `file` point there.
void saveAbridged(ClassFile& file);

/// The method's Code with all its attributes. Its bytecode equals that of `method->code()`, but may lie elsewhere.
const Code& wholeCodeOf(const Method* method);
MethodInfo wholeInfoOf(const Method* method);
/// Empty without debug information.
std::string_view localNameOf(const Method* method, unsigned slot, unsigned bci);

} // namespace jaot
