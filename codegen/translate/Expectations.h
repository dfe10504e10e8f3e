// What a method's profile says of its instructions. Counts differ from run to run, so only coarse classes of them reach
// the IR, whose hash is the key of the cache.
#pragma once

#include "codegen/ir/Llvm.h"
#include "runtime/model/Profile.h"

namespace jaot::codegen {

struct ExpectedReceivers {
  /// The commoner first.
  std::vector<Class*> classes;
  /// Whether the call has run often, and met no other class.
  bool areAll = false;
  /// Whether other classes are rare.
  bool areMost = false;
  /// The method that every receiver so far has selected, or null.
  Method* selected = nullptr;
};

class Expectations {
public:
  /// `isUsed` is false for code that has no use for a profile.
  Expectations(const Method* method, bool isUsed);

  /// Whether the method has run enough for its counts to tell what is common.
  bool areKnown() const;
  /// For a branch's two outcomes or a switch's default and cases; empty where they are not known.
  llvm::SmallVector<uint32_t, 2> weightsAt(unsigned bci, unsigned outcomes) const;
  ExpectedReceivers receiversAt(unsigned bci) const;
  /// Whether a call has not run although the method has been busy.
  bool hasNeverCalledAt(unsigned bci) const;

  // These need `areKnown`.
  float callsPerEntry(unsigned bci) const;
  /// How many times the busiest instruction runs for each call of the method.
  float peakPerEntry() const;

private:
  const Profile* profile_;
  uint32_t peak_ = 0;
};

} // namespace jaot::codegen
