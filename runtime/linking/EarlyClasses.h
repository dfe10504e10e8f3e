// The classes that a build has tried to initialise ahead of their first use. library/early decides which qualify.
#pragma once

#include "runtime/model/Class.h"

namespace jaot {

struct EarlyVerdict {
  MetaPtr<Class> klass;
  /// Why it was left to the run, as in "calls the native method ..."; empty if it has been initialised.
  std::string_view refusal;
};

/// One for each such class that has an initialiser, in this build and the one that it starts from.
inline constinit Saved<MetaVector<EarlyVerdict>> earlyVerdicts{"early classes"};

/// While it is set, `runInitialization` asks it first. It gives whether it has seen to the class.
inline constinit Result<bool> (*initializeInBuild)(Class*) = nullptr;

// The steps of initialisation (JVMS §5.5), for a VM with one thread.

/// The supertypes that are initialised before the class, in order. Each has its own in turn.
std::vector<Class*> initializedBefore(Class* klass);
/// Marks the class as being initialised by this thread, and sets its constant fields.
Result<> beginInitialization(Class* klass);
void endInitialization(Class* klass);
/// Makes the class as it was before. Code and pools that rely on its state are the caller's concern.
void undoInitialization(Class* klass);

} // namespace jaot
