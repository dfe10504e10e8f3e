// Profiles as files: see docs/profiles.md.
#pragma once

#include "frontend/support/Text.h"

#include <set>

namespace jaot {

/// If `vmOptions` ask for a profile, checks that it can be written, and has it written when the VM exits.
Checked<> arrangeToSaveProfile();

// These three need no VM.

/// The file itself, or the profiles in a folder.
Checked<Words> profilesAt(const std::string& path);
/// Fails unless the text is a whole profile. The name is for the message.
Checked<> checkProfile(std::string_view contents, std::string_view name);
/// The contents of a file that passes that check.
Checked<std::string> readProfile(const std::string& path);

/// The contents of a build's profiles, all checked.
struct Profiles {
  Words ofUser;
  /// These serve only the methods that the user's do not name.
  Words ofJars;
};

/// Adds their counts to the profiles of a build's methods, and loads the library's classes that they name.
void applyProfiles(const Profiles& profiles);

/// By their internal names.
std::set<std::string> classesThatRan(const Profiles& profiles);

} // namespace jaot
