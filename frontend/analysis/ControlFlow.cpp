#include "frontend/analysis/ControlFlow.h"

#include <algorithm>

namespace jaot {
namespace {

constexpr unsigned kNone = ~0u;
/// Bounds the work on subroutines: the number of their copies, times the number of Runs in the method. An estimate,
/// meant to be far above what a compiler produces.
constexpr size_t kMaxCopyTable = size_t{1} << 20;

void addOnce(std::vector<unsigned>& values, unsigned value) {
  if (std::find(values.begin(), values.end(), value) == values.end()) values.push_back(value);
}

} // namespace

class ControlFlowBuilder {
public:
  explicit ControlFlowBuilder(const Code& code) : code_(code) {}

  Checked<ControlFlow> build() {
    TRY(findRunes());
    addActivation(kNone, 0, kNone);
    nodeFor(0, 0);
    TRY(search());
    renumber();
    return std::move(flow_);
  }

private:
  /// A straight run of code, which becomes one block for each activation that reaches it.
  struct Run {
    unsigned start, last, end;
  };

  /// The method's body, or one chain of jsr instructions from it.
  struct Activation {
    unsigned caller, entry, returnOffset;
    /// The runs that it reaches without returning; empty in a method without subroutines.
    std::vector<bool> reaches;
    std::vector<unsigned> nodes;
  };

  struct Node {
    BytecodeBlock block;
    unsigned activation;
    bool visited = false;
  };

  Checked<> findRunes() {
    enum : uint8_t { kInstruction = 1, kLeader = 2 };
    std::vector<uint8_t> marks(code_.length + 1);
    auto lead = [&](unsigned bci) { marks[std::min<unsigned>(bci, code_.length)] |= kLeader; };
    for (unsigned bci = 0; bci < code_.length;) {
      Instruction instruction = decode(code_, bci);
      if (!instruction.length) return Error{concat("bad instruction at offset ", bci)};
      marks[bci] |= kInstruction;
      bci = instruction.next();
      if (!instruction.info().endsBlock()) continue;
      hasSubroutines_ |= instruction.generalOpcode() == Opcode::jsr;
      instruction.forEachTarget(lead);
      lead(bci);
    }
    for (unsigned index = 0; index < code_.handlerCount; index++) {
      ExceptionHandler entry = code_.handler(index);
      for (unsigned bci : {entry.start, entry.end, entry.handler}) lead(bci);
    }
    if (!code_.length) return Error{"the method has no code"};
    lead(0);
    for (unsigned bci = 0; bci < code_.length; bci++) {
      if (marks[bci] == kLeader) return Error{concat("offset ", bci, " is inside an instruction")};
      if (marks[bci] & kLeader) runs_.push_back({.start = bci});
      if (marks[bci]) runs_.back().last = bci;
      runs_.back().end = bci + 1;
    }
    return {};
  }

  unsigned runAt(unsigned bci) const { return std::ranges::lower_bound(runs_, bci, {}, &Run::start) - runs_.begin(); }

  template <class Visit> void forEachHandler(unsigned bci, const Visit& visit) const {
    for (unsigned index = 0; index < code_.handlerCount; index++)
      if (ExceptionHandler entry = code_.handler(index); bci >= entry.start && bci < entry.end) visit(entry);
  }

  std::vector<bool> reachWithoutReturning(unsigned entry) const {
    std::vector<bool> reached(runs_.size());
    std::vector<unsigned> pending{entry};
    while (!pending.empty()) {
      unsigned run = runAt(pending.back());
      pending.pop_back();
      if (run == runs_.size() || reached[run]) continue;
      reached[run] = true;
      Instruction last = decode(code_, runs_[run].last);
      bool calls = last.generalOpcode() == Opcode::jsr;
      if (calls || !last.is(OpcodeInfo::kNoFallThrough)) pending.push_back(last.next());
      if (!calls) last.forEachTarget([&](unsigned target) { pending.push_back(target); });
      forEachHandler(last.bci, [&](ExceptionHandler handler) { pending.push_back(handler.handler); });
    }
    return reached;
  }

  unsigned addActivation(unsigned caller, unsigned entry, unsigned returnOffset) {
    activations_.push_back({caller, entry, returnOffset,
                            hasSubroutines_ ? reachWithoutReturning(entry) : std::vector<bool>(),
                            std::vector<unsigned>(runs_.size(), kNone)});
    return activations_.size() - 1;
  }

  /// A jump or an exception may leave a subroutine, so code belongs to the outermost activation that reaches it.
  unsigned nodeFor(unsigned activation, unsigned bci) {
    unsigned run = runAt(bci);
    for (unsigned outer = activations_[activation].caller; outer != kNone; outer = activations_[outer].caller)
      if (activations_[outer].reaches[run]) activation = outer;
    unsigned& node = activations_[activation].nodes[run];
    if (node == kNone) {
      node = nodes_.size();
      auto [start, last, end] = runs_[run];
      nodes_.push_back({{.start = start, .last = last, .end = end}, activation});
    }
    return node;
  }

  /// A ret returns from the innermost subroutine that began by storing to its local.
  unsigned returningActivation(unsigned activation, unsigned local) const {
    for (; activation != 0; activation = activations_[activation].caller) {
      Instruction first = decode(code_, activations_[activation].entry);
      if (first.generalOpcode() == Opcode::astore && first.index == local) return activation;
    }
    return kNone;
  }

  Checked<> addEdges(unsigned node) {
    Instruction last = decode(code_, nodes_[node].block.last);
    unsigned activation = nodes_[node].activation;
    std::vector<HandlerEdge> handlers;
    forEachHandler(last.bci, [&](ExceptionHandler entry) {
      handlers.push_back({entry.catchType, nodeFor(activation, entry.handler)});
    });

    std::vector<unsigned> targets;
    if (!last.is(OpcodeInfo::kNoFallThrough)) targets.push_back(last.next());
    last.forEachTarget([&](unsigned target) { addOnce(targets, target); });
    if (last.generalOpcode() == Opcode::jsr) {
      if (activations_.size() * runs_.size() > kMaxCopyTable) return Error{"too many nested subroutine calls"};
      for (unsigned outer = activation; outer != 0; outer = activations_[outer].caller)
        if (activations_[outer].entry == last.target) return Error{concat("recursive jsr at offset ", last.bci)};
      activation = addActivation(activation, last.target, last.next());
    } else if (last.opcode == Opcode::ret) {
      unsigned returning = returningActivation(activation, last.index);
      if (returning == kNone) return Error{concat("the ret at offset ", last.bci, " matches no jsr")};
      targets.push_back(activations_[returning].returnOffset);
      activation = activations_[returning].caller;
    }
    for (unsigned& target : targets) {
      if (target >= code_.length) return Error{concat("control leaves the code at offset ", last.bci)};
      target = nodeFor(activation, target);
    }
    nodes_[node].block.successors = std::move(targets);
    nodes_[node].block.handlers = std::move(handlers);
    return {};
  }

  /// Handlers are searched first and fall-through last, so that the reverse order stays close to the code's.
  Checked<> search() {
    struct Step {
      unsigned node;
      bool leaving;
    };
    std::vector<Step> pending{{0, false}};
    while (!pending.empty()) {
      auto [node, leaving] = pending.back();
      pending.pop_back();
      if (leaving) postOrder_.push_back(node);
      if (std::exchange(nodes_[node].visited, true)) continue;
      TRY(addEdges(node));
      pending.push_back({node, true});
      for (unsigned successor : nodes_[node].block.successors) pending.push_back({successor, false});
      for (HandlerEdge edge : nodes_[node].block.handlers) pending.push_back({edge.block, false});
    }
    return {};
  }

  void renumber() {
    std::vector<BytecodeBlock>& blocks = flow_.blocks_;
    std::vector<unsigned> indexOf(nodes_.size());
    blocks.reserve(nodes_.size());
    for (size_t place = postOrder_.size(); place-- > 0;) {
      BytecodeBlock& block = nodes_[postOrder_[place]].block;
      block.index = indexOf[postOrder_[place]] = blocks.size();
      blocks.push_back(std::move(block));
    }
    for (BytecodeBlock& block : blocks) {
      auto link = [&](unsigned& target, std::vector<unsigned> BytecodeBlock::* sources) {
        target = indexOf[target];
        std::vector<unsigned>& list = blocks[target].*sources;
        if (list.empty() || list.back() != block.index) list.push_back(block.index);
        if (target <= block.index) flow_.hasLoops_ = blocks[target].isLoopHeader = true;
      };
      for (unsigned& successor : block.successors) link(successor, &BytecodeBlock::predecessors);
      for (HandlerEdge& edge : block.handlers) link(edge.block, &BytecodeBlock::throwers);
    }
    for (unsigned node : activations_[0].nodes)
      if (node != kNone) flow_.byOffset_.push_back(indexOf[node]);
  }

  const Code& code_;
  std::vector<Run> runs_;
  std::vector<Activation> activations_;
  std::vector<Node> nodes_;
  std::vector<unsigned> postOrder_;
  bool hasSubroutines_ = false;
  ControlFlow flow_;
};

Checked<ControlFlow> ControlFlow::build(const Code& code) { return ControlFlowBuilder(code).build(); }

const BytecodeBlock* ControlFlow::blockAt(unsigned bci) const {
  auto found = std::ranges::upper_bound(byOffset_, bci, {}, [&](unsigned index) { return blocks_[index].end; });
  return found != byOffset_.end() && blocks_[*found].start <= bci ? &blocks_[*found] : nullptr;
}

const BytecodeBlock& ControlFlow::successorAt(const BytecodeBlock& block, unsigned bci) const {
  for (unsigned successor : block.successors)
    if (blocks_[successor].start == bci) return blocks_[successor];
  fatal(concat("the block at offset ", block.start, " has no successor at ", bci));
}

} // namespace jaot
