// Classes that a build has prepared for the program's own loaders. See docs/loaders.md.
//
// The build derives them under a placeholder loader, which Placeholder.h describes. In a run, the first real loader
// that defines the same bytes over the same supertypes adopts the class, with its saved code.
#pragma once

#include "runtime/linking/Loading.h"
#include "runtime/model/Loader.h"

namespace jaot {

using ClassList = std::span<const MetaPtr<Class>>;

/// What the build took for granted about one class.
struct Adoptable {
  uint64_t fileHash = 0;
  MetaPtr<Class> klass;
  bool isVerified = false, isClaimed = false;
  /// The classes of java.* that its code uses without a test.
  ClassList usedUntested;
  /// What the verifier loaded, in order.
  ClassList verifiedWith;
};

/// How the build linked an invokedynamic of such a class. The appendix is in the CallSite.
struct PreparedLink {
  MetaPtr<Method> invoker;
  /// Null unless the link made a hidden class.
  MetaPtr<Class> generated;
  /// What linking loaded, in order.
  ClassList linkedWith;
};

/// By rising hash.
inline constinit Saved<std::span<Adoptable>> adoptables{"adoptable classes"};

/// Whether the build derived the class under the placeholder, whoever has it now.
inline bool isAdoptable(const Class* klass) { return klass->owner->isPlaceholder; }
inline bool awaitsAdoption(const Class* klass) { return klass->loader->isPlaceholder; }
/// No loader can give another class for these names; it can only refuse them.
inline bool isReservedForJdk(std::string_view name) { return name.starts_with("java/"); }

/// The prepared class for this definition, now the loader's own; null if there is none that fits.
Result<Class*> adopt(const Definition& definition);
/// Loads what verifying an adopted class loads. True if the build's verdict therefore stands.
Result<bool> confirmVerification(Class* klass);
/// The same for a call site of one. If it is true, the link is ready for use.
Result<bool> confirmLink(Class* from, const PreparedLink& link);

} // namespace jaot
