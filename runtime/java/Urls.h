// java.net.URL objects, spelled as the library's class loaders spell them.
#pragma once

#include "runtime/base/Result.h"
#include "runtime/model/Object.h"

namespace jaot {

/// The URL for an absolute path. Unlike the library, it does not look at the file.
Result<Object*> newFileUrl(Object* path);
Result<Object*> newRelativeUrl(Object* base, std::string_view reference);

} // namespace jaot
