// The JDK's lib/modules file, which holds the classes and resources of its modules.
#pragma once

#include "frontend/Support.h"

namespace jaot {

class ModuleImage {
public:
  /// Checks only the header and one entry, so that opening touches few pages. The image points into `bytes`.
  static Checked<ModuleImage> open(Bytes bytes);

  /// The module that holds a package ("java/lang"), or nothing.
  std::string_view moduleOfPackage(std::string_view package) const;
  /// A resource ("java/lang/Object.class") of a module, in place.
  std::optional<Bytes> find(std::string_view module, std::string_view path) const;
  /// Visits the module and internal name of every class, in no useful order.
  void forEachClass(FunctionRef<void(std::string_view module, const std::string& name)> visit) const;

private:
  Bytes bytes_;
};

} // namespace jaot
