// Verification by type inference (JVMS §4.10.2), for class files that have no StackMapTable.
//
// A subroutine is verified once for all its callers. Each frame records which locals the active subroutines have
// written, so that a ret can give every other local back the type that it had at each jsr.
#include "frontend/verify/MethodVerifier.h"

#include <algorithm>
#include <map>
#include <set>

namespace jaot::verify {
namespace {

/// Bounds the memory for one method's frames. An estimate, far above real methods.
constexpr size_t kMaxSlots = size_t{1} << 26;

struct Subroutine {
  unsigned entry;
  std::vector<bool> written;
};

struct State : TypeFrame {
  /// The outermost is first.
  std::vector<Subroutine> subroutines;
};

/// Keeps the subroutines that are active on both paths, and returns whether anything changed.
bool mergeSubroutines(std::vector<Subroutine>& into, const std::vector<Subroutine>& from) {
  bool changed = false;
  auto rest = from.begin();
  for (auto own = into.begin(); own != into.end();) {
    auto other = std::ranges::find(rest, from.end(), own->entry, &Subroutine::entry);
    if (other == from.end()) {
      own = into.erase(own);
      changed = true;
      continue;
    }
    for (size_t local = 0; local < own->written.size(); local++)
      if (other->written[local] && !own->written[local]) changed = own->written[local] = true;
    rest = other + 1;
    ++own;
  }
  return changed;
}

void forgetUninitialized(TypeFrame& frame) {
  for (std::vector<Type>* slots : {&frame.locals, &frame.stack})
    std::ranges::replace_if(*slots, [](Type type) { return type.kind == Type::Uninitialized; }, Type::Top);
}

class TypeInference : MethodVerifier {
public:
  TypeInference(TypeSystem& types, const MethodInfo& method, std::optional<FrameObserver> observer)
      : MethodVerifier(types, method, /*infers=*/!observer), observer_(observer), isJoin_(method.code.length) {}

  Checked<> run() {
    findInstructions();
    checkExceptionTable();
    for (unsigned bci = 0; bci < code_.length && !failed(); bci = instruction_.next()) {
      instruction_ = decode(code_, bci);
      if (!observer_) checkOperands();
      if (!failed()) noteJoins();
    }
    for (unsigned index = 0; index < code_.handlerCount; index++) isJoin_[code_.handler(index).handler] = true;
    isJoin_[0] = true;

    frame_ = initialFrame();
    frame_.locals.resize(code_.maxLocals);
    if (observer_) (*observer_)(kMethodEntry, {}, frame_);
    flowTo(0, frame_, {});
    for (unsigned bci = 0; !changed_.empty() && !failed();) {
      auto next = changed_.lower_bound(bci);
      bci = changed_.extract(next == changed_.end() ? changed_.begin() : next).value();
      runFrom(bci++);
    }
    return outcome();
  }

private:
  /// A jsr and a ret count as joins, since each needs the other's frame.
  void noteJoins() {
    instruction_.forEachTarget([&](unsigned target) {
      if (!isInstruction(target)) return fail("Illegal target of jump or branch");
      isJoin_[target] = true;
    });
    Opcode opcode = instruction_.generalOpcode();
    if (opcode == Opcode::jsr || opcode == Opcode::ret) isJoin_[instruction_.bci] = true;
    if (opcode != Opcode::jsr) return;
    callers_[instruction_.target].push_back(instruction_.bci);
    if (instruction_.next() < code_.length) isJoin_[instruction_.next()] = true;
  }

  void runFrom(unsigned bci) {
    frame_ = states_[bci];
    subroutines_ = states_[bci].subroutines;
    do {
      instruction_ = decode(code_, bci);
      flowToHandlers();
      TypeFrame before = observer_ ? frame_ : TypeFrame();
      step();
      if (failed()) return;
      if (observer_) (*observer_)(bci, before, frame_);
      if (instruction_.generalOpcode() == Opcode::jsr) return enterSubroutine();
      if (instruction_.opcode == Opcode::ret) return leaveSubroutine();
      instruction_.forEachTarget([&](unsigned target) { flowTo(target, frame_, subroutines_); });
      if (instruction_.is(OpcodeInfo::kNoFallThrough)) return;
      bci = instruction_.next();
    } while (bci < code_.length && !isJoin_[bci]);
    flowTo(bci, frame_, subroutines_);
  }

  void step() {
    std::vector<Type> before = subroutines_.empty() ? std::vector<Type>() : frame_.locals;
    execute();
    bool stores = instruction_.is(OpcodeInfo::kStoresLocal) && instruction_.opcode != Opcode::iinc;
    for (Subroutine& subroutine : subroutines_) {
      if (stores) subroutine.written[instruction_.index] = true;
      if (stores && frame_.locals[instruction_.index].isTwoSlots()) subroutine.written[instruction_.index + 1] = true;
      for (size_t local = 0; local < before.size(); local++)
        if (before[local] != frame_.locals[local]) subroutine.written[local] = true;
    }
    if (callsConstructor()) flowToHandlers();
  }

  void flowToHandlers() {
    for (unsigned index = 0; index < code_.handlerCount; index++) {
      ExceptionHandler entry = code_.handler(index);
      if (instruction_.bci >= entry.start && instruction_.bci < entry.end)
        flowTo(entry.handler, {frame_.locals, {caughtType(entry)}, frame_.thisIsUninitialized}, subroutines_);
    }
  }

  void enterSubroutine() {
    unsigned entry = instruction_.target;
    if (std::ranges::find(subroutines_, entry, &Subroutine::entry) != subroutines_.end())
      return fail("Recursive call to jsr entry");
    subroutines_.push_back({entry, std::vector<bool>(code_.maxLocals)});
    forgetUninitialized(frame_);
    flowTo(entry, frame_, subroutines_);
    if (auto known = returns_.find(entry); known != returns_.end()) changed_.insert(known->second);
  }

  void leaveSubroutine() {
    unsigned entry = frame_.locals[instruction_.index].data;
    auto left = std::ranges::find(subroutines_, entry, &Subroutine::entry);
    if (left == subroutines_.end()) return fail("Illegal return from subroutine");
    if (returns_.try_emplace(entry, instruction_.bci).first->second != instruction_.bci)
      return fail("Multiple returns to single jsr");
    std::vector<bool> written = std::move(left->written);
    subroutines_.erase(left, subroutines_.end());
    forgetUninitialized(frame_);
    for (unsigned call : callers_[entry]) {
      auto caller = states_.find(call);
      if (caller == states_.end()) continue;
      TypeFrame resumed = frame_;
      for (size_t local = 0; local < written.size(); local++)
        if (!written[local]) resumed.locals[local] = caller->second.locals[local];
      flowTo(decode(code_, call).next(), resumed, subroutines_);
    }
  }

  void flowTo(unsigned bci, const TypeFrame& frame, const std::vector<Subroutine>& subroutines) {
    if (bci >= code_.length) fail("Falling off the end of the code");
    if (slots_ > kMaxSlots) fail("Method is too large to verify");
    if (failed()) return;
    auto [entry, changed] = states_.try_emplace(bci);
    State& state = entry->second;
    if (changed) {
      state = {frame, subroutines};
      slots_ += frame.locals.size() * (1 + subroutines.size()) + frame.stack.size();
    } else if (state.stack.size() != frame.stack.size()) {
      return fail(concat("Inconsistent stack height ", frame.stack.size(), " != ", state.stack.size()));
    } else {
      auto mergeSlot = [&](Type& into, Type from) {
        Type merged = types_.merge(into, from);
        changed |= std::exchange(into, merged) != merged;
      };
      for (size_t slot = 0; slot < frame.stack.size(); slot++) {
        Type earlier = state.stack[slot];
        mergeSlot(state.stack[slot], frame.stack[slot]);
        if (state.stack[slot] != Type::Top) continue;
        return fail("Mismatched stack types", concat("Type ", types_.describe(frame.stack[slot]), " (stack[", slot,
                                                     "]) meets ", types_.describe(earlier), " at offset ", bci));
      }
      for (size_t slot = 0; slot < frame.locals.size(); slot++) mergeSlot(state.locals[slot], frame.locals[slot]);
      if (frame.thisIsUninitialized && !state.thisIsUninitialized) changed = state.thisIsUninitialized = true;
      changed |= mergeSubroutines(state.subroutines, subroutines);
    }
    if (changed) changed_.insert(bci);
  }

  std::optional<FrameObserver> observer_;
  std::vector<bool> isJoin_;
  std::map<unsigned, State> states_;
  std::set<unsigned> changed_;
  size_t slots_ = 0;
  /// The subroutines that are active in `frame_`.
  std::vector<Subroutine> subroutines_;
  /// By a subroutine's entry: each jsr to it, and its one ret.
  std::map<unsigned, std::vector<unsigned>> callers_;
  std::map<unsigned, unsigned> returns_;
};

} // namespace

Checked<> inferTypes(TypeSystem& types, const MethodInfo& method, std::optional<FrameObserver> observer) {
  return TypeInference(types, method, observer).run();
}

} // namespace jaot::verify
