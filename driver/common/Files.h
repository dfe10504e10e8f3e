// Files, with errors that name them.
#pragma once

#include "frontend/support/Support.h"
#include "runtime/base/Writing.h"

namespace jaot {

/// Maps a whole file until `unmapFile`, or for the rest of the process's life.
Checked<Bytes> mapFile(const std::string& path);
/// The same for an open file; `path` is for the message.
Checked<Bytes> mapFile(int descriptor, std::string_view path);
void unmapFile(Bytes mapped);
/// Reads a file of any kind, a pipe too, to its end.
Checked<std::string> readFile(const std::string& path);
/// The descriptor of a new file that has no name.
Checked<int> makeFileInMemory();
/// All that an open file holds, whatever its position.
Checked<std::string> readDescriptor(int descriptor);

} // namespace jaot
