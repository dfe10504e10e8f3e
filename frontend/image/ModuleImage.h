// The JDK's lib/modules file, which holds the classes and resources of its modules.
#pragma once

#include "frontend/support/Support.h"

namespace jaot {

class ModuleImage {
public:
  /// Makes some bytes of a packed image readable; false if they were left out. The whole index comes with the header.
  using Unpacker = bool (*)(Bytes part);

  /// Checks only the header and one entry, so that opening touches few pages. The image points into `bytes`.
  static Checked<ModuleImage> open(Bytes bytes, Unpacker unpack = nullptr);

  /// The module that holds a package ("java/lang"), or nothing.
  std::string_view moduleOfPackage(std::string_view package) const;
  /// A resource ("java/lang/Object.class") of a module, in place.
  std::optional<Bytes> find(std::string_view module, std::string_view path) const;
  /// The same, not unpacked.
  std::optional<Bytes> placeOf(std::string_view module, std::string_view path) const;
  /// Visits the module and internal name of every class, in no useful order.
  void forEachClass(FunctionRef<void(std::string_view module, const std::string& name)> visit) const;

  struct Resource {
    /// The image's own lists of folders have the modules "modules" and "packages", or none.
    std::string_view module, folder, name, extension;
    /// Not unpacked.
    Bytes contents;
  };
  /// Visits everything, in no useful order.
  void forEachResource(FunctionRef<void(const Resource&)> visit) const;

private:
  std::optional<Bytes> read(std::string_view name) const;

  Bytes bytes_;
  Unpacker unpack_ = nullptr;
};

} // namespace jaot
