// The VM's side of a java.lang.Module. linking/Modules.cpp keeps the graph, under its lock.
#pragma once

#include "runtime/model/Loader.h"

namespace jaot {

using ModuleList = MetaVector<MetaPtr<Module>>;

struct Module {
  /// Unset for the unnamed module of any loader but the boot loader: the ClassLoader holds that.
  Root object;
  MetaPtr<Loader> loader;
  /// Each is empty if the module has none. They do not change.
  std::string_view name, version, location;
  ModuleList reads;
  bool isOpen = false, readsAllUnnamed = false;
  /// See `letModuleReadAgents`.
  bool readsAgents = false;

  bool isNamed() const { return !name.empty(); }
};

inline bool isOfJdk(const Module* module) { return module->loader->isBoot() || module->location.starts_with("jrt:"); }

} // namespace jaot
