// Profiles as files: see docs/profiles.md.
#pragma once

#include "frontend/support/Support.h"

namespace jaot {

/// If `vmOptions` ask for a profile, checks that it can be written, and has it written when the VM exits.
Checked<> arrangeToSaveProfile();

/// The contents of a file that is a whole profile. It needs no VM.
Checked<std::string> readProfile(const std::string& path);

/// Adds the counts that `readProfile` gave to the profiles of a build's methods, and loads the library's classes that
/// they name.
void applyProfile(const std::string& contents);

} // namespace jaot
