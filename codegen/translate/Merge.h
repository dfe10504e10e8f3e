// The merging of paths into SSA form.
#pragma once

#include "codegen/translate/Emitter.h"

namespace jaot::codegen {

/// A point that paths lead to, each with a value (or null, for a dead one) for the same list of variables.
class Merge {
public:
  using Values = llvm::SmallVector<Value*, 8>;

  Merge(Emitter& emitter, const Twine& name) : emitter_(&emitter), name_(name.str()) {}

  /// Ends the present block, if there is one, with a jump here.
  void jump(ArrayRef<Value*> values);
  /// Records an edge from a terminator that the caller writes in `from`, and gives its target.
  BasicBlock* edgeFrom(BasicBlock* from, ArrayRef<Value*> values);
  bool isWaiting() const { return !edges_.empty(); }

  /// Continues here, with a phi for each variable that differs. There must be an edge.
  Values enter() { return enter(nullptr); }
  /// The same where more edges will come, which change no variables but the `changing` ones.
  Values enterLoop(const llvm::BitVector& changing) { return enter(&changing); }
  /// For a single variable. Null, with the emitter unreachable, if no path came.
  Value* enterWithResult() { return isWaiting() ? enter()[0] : nullptr; }

private:
  struct Edge {
    BasicBlock* from;
    Values values;
    Facts facts;
    llvm::DebugLoc location;
  };

  BasicBlock* block();
  Values enter(const llvm::BitVector* changing);
  Value* mergeVariable(size_t variable, bool changesLater);

  Emitter* emitter_;
  std::string name_;
  BasicBlock* block_ = nullptr;
  /// The blocks of jumps have no terminator yet: a lone one just goes on.
  std::vector<Edge> edges_;
  bool isEntered_ = false;
  std::vector<std::pair<size_t, llvm::PHINode*>> phis_;
};

} // namespace jaot::codegen
