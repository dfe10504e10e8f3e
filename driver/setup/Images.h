// The saved VMs that every run and build starts from.
#pragma once

#include "driver/setup/Jdk.h"
#include "runtime/library/jdk/PreparedModules.h"
#include "runtime/vm/Vm.h"

namespace jaot {

enum class ImageLayer : uint8_t {
  /// The class library, booted.
  Boot,
  /// That, with the code of its commonly used methods.
  Base,
};

/// Identifies this build of jaot and this JDK, either of which may be updated in place.
Checked<std::string> keyOfImage(const Jdk& jdk, ImageLayer layer);

/// Base, unless JAOT_BASE_IMAGE=boot asks for the layer that is quicker to make.
ImageLayer preferredLayer();

/// Tells the user, once, that long work on the JDK begins.
void announcePreparation(const Jdk& jdk);

/// The image from the cache, or else a new one.
Checked<SnapshotFile> obtainImage(const Jdk& jdk, ImageLayer layer);
/// The same, but settles for a lower layer, or none, rather than make an image that cannot be kept.
std::optional<SnapshotFile> obtainImageToRun(const Jdk& jdk, ImageLayer layer);

/// For a snapshot whose boot layer is not the usual one.
struct BootSettings {
  Properties properties;
  /// Null without a module path.
  const std::vector<jdk::PreparedModule>* modules = nullptr;
};

/// In a child process, starts a VM from `base` or else boots one, does `work` in it and saves it, as a file in memory.
Checked<SnapshotFile> makeSnapshot(std::optional<SnapshotFile> base, FunctionRef<Checked<>()> work,
                                   const BootSettings& boot = {});
/// Adds the code of the library's commonly used methods to a boot snapshot, and closes that.
Checked<SnapshotFile> withCompiledLibrary(SnapshotFile boot);

/// The error for a Java exception that is pending in a build's VM.
Error pendingExceptionError(std::string_view action);

} // namespace jaot
