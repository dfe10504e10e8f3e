// What a method's own profile says of its instructions, or the JDK's if it has too few counts. Counts differ from run
// to run, so only coarse classes of them reach the IR, whose hash is the key of the cache.
#pragma once

#include "codegen/translate/JdkProfile.h"

namespace jaot::codegen {

struct ExpectedReceivers {
  /// The commoner first.
  std::vector<Class*> classes;
  /// Whether the call has run often in this program, and met no other class.
  bool areAll = false;
  /// Whether other classes are rare.
  bool areMost = false;
  /// The method that every receiver so far has selected, or null.
  Method* selected = nullptr;
};

class Expectations {
public:
  explicit Expectations(const Method* method);

  /// Whether the method has run enough for its counts to tell what is common.
  bool areKnown() const;
  /// For a branch's two outcomes or a switch's default and cases; empty where they are not known.
  llvm::SmallVector<uint32_t, 2> weightsAt(unsigned bci, unsigned outcomes) const;
  ExpectedReceivers receiversAt(unsigned bci) const;
  /// Whether a call has not run although the method has been busy in this program.
  bool hasNeverCalledAt(unsigned bci) const;

  // These need `areKnown`.
  float callsPerEntry(unsigned bci) const;
  /// How many times the busiest instruction runs for each call of the method.
  float peakPerEntry() const;

private:
  CallProfile callAt(unsigned bci) const;

  /// At most one of these two is set.
  const Profile* profile_ = nullptr;
  std::optional<jdkProfile::Counts> ofJdk_;
  uint32_t calls_ = 0, peak_ = 0;
};

} // namespace jaot::codegen
