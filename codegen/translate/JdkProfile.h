// What the class library does in most programs: see docs/profiles.md. It is part of the compiler and no part of a VM,
// so a run neither reads nor writes it, and `Method::profile` holds only what the program itself did.
#pragma once

#include "codegen/ir/Llvm.h"
#include "runtime/model/Profile.h"

namespace jaot::codegen::jdkProfile {

struct Usage {
  /// The fraction of the programs that ran the method.
  float programs = 0;
  /// Its typical fraction of the work that a program does in the library.
  float work = 0;
};

/// Zero for a method that no program ran, or that is not the library's.
Usage usageOf(const Method* method);

/// Visits the internal name of each class that has a method that ran, the most widely used first. A JDK may lack some.
void forEachClassName(FunctionRef<void(std::string_view)> visit);

/// Like a `Profile`, but a count is zero only where the programs agree on that.
class Counts {
public:
  /// Nothing if the method ran little, or its bytecode is not what was counted.
  static std::optional<Counts> of(const Method* method);

  llvm::SmallVector<uint32_t, 2> countsAt(unsigned bci, unsigned outcomes) const;
  /// It names only those receivers that are loaded.
  CallProfile callAt(unsigned bci) const;

  uint32_t calls = 0, peak = 0;

private:
  /// Its fields, after the offset.
  llvm::StringRef siteAt(unsigned bci) const;

  llvm::StringRef sites_;
  uint32_t leastCount_ = 0;
};

} // namespace jaot::codegen::jdkProfile
