// Profiles as files: see docs/profiles.md.
#pragma once

#include "frontend/Support.h"

namespace jaot {

/// If `vmOptions` ask for a profile, checks that it can be written, and has it written when the VM exits.
Checked<> arrangeToSaveProfile();

/// Refuses a file that `loadProfile` would refuse. It needs no VM.
Checked<> checkProfile(const std::string& path);

/// Adds a file's counts to the profiles of a build's methods, and loads the library's classes that it names.
Checked<> loadProfile(const std::string& path);

} // namespace jaot
