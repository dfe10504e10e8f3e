// What the system and other tools call the processor, and the size of its pages.
//
// A header of this folder declares what every processor supplies. Constants and inline functions are defined by the
// header of the same name with "Impl", which the include path finds in the processor's folder.
#pragma once

#include <PlatformImpl.h>

namespace jaot {

extern const size_t kPageSize;

namespace processor {

/// The value of the property os.arch.
extern const std::string_view kJavaName;
/// The folder of /usr/lib in which Debian keeps this processor's libraries.
extern const std::string_view kMultiarchName;

/// What a build compiles for by default, as LLVM names it.
extern const std::string_view kDefaultModel;
/// For `--march`: its line of help, and the values to complete, with bars between them.
extern const std::string_view kModelHelp, kUsualModels;

} // namespace processor
} // namespace jaot
