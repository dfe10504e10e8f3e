// Follows the translator's checks, calls and allocations through the optimiser, to say which pass did what to each.
#pragma once

#include "codegen/ir/IrContract.h"
#include "runtime/code/Inspector.h"

namespace jaot::codegen {

class FateTracker {
public:
  /// The unit is fresh from the translator.
  FateTracker(const Unit& unit, const Bindings& bindings);

  /// `index` is for Remark::passIndex.
  void passRan(llvm::StringRef pass, int index, llvm::Function& function);
  /// In the order of the bytecode.
  std::vector<Remark> remarks() const;

private:
  /// For each site, the number of loops around its deepest copy that can still run; nothing if there is none.
  using Depths = std::vector<std::optional<unsigned>>;
  Depths measure(llvm::Function& function) const;

  std::span<const RemarkSite> sites_;
  std::vector<Remark> remarks_;
  Depths depths_;
};

} // namespace jaot::codegen
