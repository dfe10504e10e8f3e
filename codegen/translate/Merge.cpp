#include "codegen/translate/Merge.h"

namespace jaot::codegen {

BasicBlock* Merge::block() { return block_ ? block_ : block_ = emitter_->newBlock(name_); }

void Merge::jump(ArrayRef<Value*> values) {
  BasicBlock* from = emitter_->GetInsertBlock();
  if (!from) return;
  if (isEntered_)
    emitter_->CreateBr(edgeFrom(from, values));
  else
    edges_.push_back({from, Values(values), emitter_->known.facts, emitter_->getCurrentDebugLocation()});
  emitter_->ClearInsertionPoint();
}

BasicBlock* Merge::edgeFrom(BasicBlock* from, ArrayRef<Value*> values) {
  if (!isEntered_) edges_.push_back({from, Values(values), emitter_->known.facts, emitter_->getCurrentDebugLocation()});
  for (auto [variable, phi] : phis_) phi->addIncoming(values[variable], from);
  return block();
}

Merge::Values Merge::enter(const llvm::BitVector* changing) {
  Emitter& emitter = *emitter_;
  isEntered_ = true;
  if (!changing && !block_ && edges_.size() == 1) {
    emitter.SetInsertPoint(edges_[0].from);
  } else {
    for (const Edge& edge : edges_)
      if (!edge.from->getTerminator()) llvm::BranchInst::Create(block(), edge.from)->setDebugLoc(edge.location);
    emitter.startBlock(block());
  }
  Values values;
  for (size_t variable = 0; variable < edges_[0].values.size(); ++variable)
    values.push_back(mergeVariable(variable, changing && changing->test(variable)));
  emitter.known.facts = std::move(edges_[0].facts);
  for (const Edge& edge : llvm::drop_begin(edges_)) emitter.known.facts.intersect(edge.facts);
  edges_.clear();
  return values;
}

Value* Merge::mergeVariable(size_t variable, bool changesLater) {
  Value* first = edges_[0].values[variable];
  if (!first) return nullptr;
  if (!changesLater && llvm::all_of(edges_, [&](const Edge& edge) { return edge.values[variable] == first; }))
    return first;
  llvm::PHINode* phi = emitter_->CreatePHI(first->getType(), edges_.size() + changesLater);
  for (const Edge& edge : edges_) phi->addIncoming(edge.values[variable], edge.from);
  phis_.emplace_back(variable, phi);
  if (changesLater) return phi;
  if (isReference(phi)) {
    std::optional<ReferenceInfo> merged;
    bool mayBeNull = false;
    for (const Edge& edge : edges_) {
      ReferenceInfo info = emitter_->known.of(edge.values[variable], edge.facts);
      mayBeNull = mayBeNull || !info.isNonNull;
      if (!isNullConstant(edge.values[variable])) merged = merged ? either(*merged, info) : info;
    }
    if (merged) emitter_->known.describe(phi, {merged->klass, merged->isExact, !mayBeNull});
  } else if (llvm::all_of(phi->incoming_values(), [&](Value* value) { return emitter_->known.isBoolean(value); })) {
    emitter_->known.describeBoolean(phi);
  }
  return phi;
}

} // namespace jaot::codegen
