// The VM's side of a class loader.
#pragma once

#include "runtime/model/Class.h"
#include "runtime/model/MetadataOwner.h"

namespace jaot {

struct ClassTable;
struct PackageTable;

struct Loader : MetadataOwner {
  /// The classes that it defined or initiated.
  MetaPtr<ClassTable> classes;
  /// Both belong to Modules.cpp, which makes them on first use.
  MetaPtr<PackageTable> packages;
  MetaPtr<Module> unnamedModule;
  /// A serial number; the boot loader has 0.
  uint32_t id = 0;

  bool isBoot() const { return id == 0; }
};

} // namespace jaot
