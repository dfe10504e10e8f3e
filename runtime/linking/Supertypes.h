// Loading a new class's supertypes, and checking that it may have them (JVMS §5.3.5, steps 3 and 4).
#pragma once

#include "runtime/linking/Loading.h"

namespace jaot {

struct Supertypes {
  /// Null for java.lang.Object.
  Class* super = nullptr;
  std::vector<MetaPtr<Class>> interfaces;
};

Result<Supertypes> loadSupertypes(const Definition& definition, const ClassFile& file, std::string_view name);
/// The same for the bytes that a build derived this class from.
Result<Supertypes> loadSupertypes(const Definition& definition, const Class* prepared);
/// `klass` needs only its name, flags, loader, module and display.
Result<> checkSupertypes(Class* klass, const Supertypes& supertypes);

} // namespace jaot
