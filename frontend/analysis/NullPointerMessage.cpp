// Finds which instruction produced each stack slot, and prints the null operand as the expression that it came from.
//
// Programs can see these messages, so the search has HotSpot's limits: it sweeps the code in order and stops once it
// reaches the instruction, and it starts each handler knowing of no assignment to a parameter.
#include "frontend/analysis/NullPointerMessage.h"

#include "frontend/bytecode/StackEffect.h"

#include <algorithm>

namespace jaot {
namespace {

using enum Opcode;

/// Stands for the instruction that produced a slot, where there are several or none.
constexpr unsigned kUnknown = ~0u;
// The depth of an expression, the locals that are tracked and the total of slots are limited as on HotSpot. The limit
// on nested indices is an estimate that bounds the recursion.
constexpr int kMaxExpressionDepth = 5;
constexpr unsigned kMaxIndexNesting = 64, kTrackedLocals = 64;
constexpr size_t kMaxSlots = 1000000;

struct Sources {
  bool reached = false;
  std::vector<unsigned> stack;
  uint64_t assignedLocals = 0;
};

std::string shortened(std::string typeName) {
  if (typeName.starts_with("java.lang.Object") || typeName.starts_with("java.lang.String")) typeName.erase(0, 10);
  return typeName;
}

std::string_view elementName(Opcode opcode) {
  constexpr std::string_view kNames[] = {"int", "long", "float", "double", "object", "byte/boolean", "char", "short"};
  return kNames[static_cast<int>(opcode) - static_cast<int>(opcode < iastore ? iaload : iastore)];
}

class Describer {
public:
  Describer(const ConstantPool& pool, const MethodInfo& method)
      : pool_(pool), method_(method), code_(method.code), before_(code_.length) {}

  std::string describe(unsigned bci) {
    Instruction instruction = decode(code_, bci);
    std::optional<StackEffect> effect = stackEffect(pool_, instruction);
    if (!effect) return {};
    std::string action = failedAction(instruction);
    if (action.empty()) return {};
    findSources(bci);
    // The null reference is always the deepest operand.
    unsigned depth = effect->poppedSlots - 1, source = sourceOf(bci, depth);
    if (source == kUnknown) return action;
    text_ =
        action + (decode(code_, source).is(OpcodeInfo::kInvokes) ? " because the return value of \"" : " because \"");
    if (printOperand(bci, depth, kMaxExpressionDepth)) text_ += "\" is null";
    return text_;
  }

private:
  std::string failedAction(const Instruction& instruction) const {
    Opcode opcode = instruction.opcode;
    if (opcode >= iaload && opcode <= saload) return concat("Cannot load from ", elementName(opcode), " array");
    if (opcode >= iastore && opcode <= sastore) return concat("Cannot store to ", elementName(opcode), " array");
    switch (opcode) {
    case arraylength: return "Cannot read the array length";
    case athrow: return "Cannot throw exception";
    case monitorenter: return "Cannot enter synchronized block";
    case monitorexit: return "Cannot exit synchronized block";
    case getfield: return concat("Cannot read field \"", pool_.member(instruction.index).name, '"');
    case putfield: return concat("Cannot assign field \"", pool_.member(instruction.index).name, '"');
    case invokevirtual:
    case invokespecial:
    case invokeinterface:
      if (pool_.member(instruction.index).name == "<init>") return {};
      return concat("Cannot invoke \"", methodName(instruction.index), '"');
    default: return {};
    }
  }

  std::string memberName(unsigned index) const {
    std::string holder = dottedName(pool_.memberClass(index));
    if (holder == "java.lang.Object" || holder == "java.lang.String") holder = shortened(holder);
    return concat(holder, '.', pool_.member(index).name);
  }

  std::string methodName(unsigned index) const {
    std::string parameters;
    forEachParameter(pool_.member(index).descriptor, [&](std::string_view type) {
      parameters += concat(parameters.empty() ? "" : ", ", shortened(sourceTypeName(type)));
    });
    return concat(memberName(index), '(', parameters, ')');
  }

  void findSources(unsigned goal) {
    before_[0].reached = true;
    for (unsigned index = 0; index < code_.handlerCount; index++) {
      unsigned handler = code_.handler(index).handler;
      if (handler != 0) before_[handler] = {true, {handler}};
    }
    do {
      grew_ = false;
      for (unsigned bci = 0; bci < code_.length && slots_ <= kMaxSlots;) {
        Instruction instruction = decode(code_, bci);
        if (!instruction.length) return;
        if (before_[bci].reached) step(instruction);
        bci = instruction.next();
        if (bci == goal && before_[goal].reached) return;
      }
    } while (grew_);
  }

  void step(const Instruction& instruction) {
    Sources state = before_[instruction.bci];
    std::optional<StackEffect> effect = stackEffect(pool_, instruction);
    if (!effect || effect->poppedSlots > state.stack.size()) return;
    if (instruction.is(OpcodeInfo::kShuffles)) {
      shuffle(instruction.info(), state.stack);
    } else if (instruction.opcode != checkcast) {
      state.stack.resize(state.stack.size() - effect->poppedSlots);
      state.stack.insert(state.stack.end(), effect->pushedSlots(), instruction.bci);
    }
    if (instruction.is(OpcodeInfo::kStoresLocal) && instruction.index < kTrackedLocals)
      state.assignedLocals |= ((uint64_t{1} << effect->poppedSlots) - 1) << instruction.index;
    if (!instruction.is(OpcodeInfo::kNoFallThrough)) flowTo(instruction.next(), state);
    instruction.forEachTarget([&](unsigned target) { flowTo(target, state); });
  }

  void flowTo(unsigned bci, const Sources& state) {
    if (bci >= code_.length) return;
    Sources& known = before_[bci];
    if (!known.reached) {
      grew_ = true;
      slots_ += state.stack.size();
    } else if (known.stack.size() != state.stack.size()) {
      return;
    } else {
      for (size_t slot = 0; slot < known.stack.size(); slot++)
        if (known.stack[slot] != state.stack[slot]) known.stack[slot] = kUnknown;
      known.assignedLocals |= state.assignedLocals;
      return;
    }
    known = state;
  }

  unsigned sourceOf(unsigned bci, unsigned depth) const {
    const std::vector<unsigned>& stack = before_[bci].stack;
    return depth < stack.size() ? stack[stack.size() - 1 - depth] : kUnknown;
  }

  /// Prints the operand that lies `depth` slots below the top before an instruction, if it has a short description.
  bool printOperand(unsigned user, unsigned depth, int budget) {
    unsigned bci = sourceOf(user, depth);
    if (budget <= 0 || bci == kUnknown) return false;
    Instruction source = decode(code_, bci);
    switch (source.generalOpcode()) {
    case iload:
    case aload: text_ += localName(source, before_[user].assignedLocals); return true;
    case aconst_null: text_ += "null"; return true;
    case sipush: text_ += std::to_string(source.value); return true;
    case iaload:
    case aaload:
      if (!printOperand(bci, 1, budget - 1)) text_ += "<array>";
      text_ += '[';
      if (++indexNesting_ > kMaxIndexNesting) budget = 0;
      if (!printOperand(bci, 0, budget)) text_ += "...";
      indexNesting_--;
      text_ += ']';
      return true;
    case getstatic: text_ += memberName(source.index); return true;
    case getfield:
      if (printOperand(bci, 0, budget - 1)) text_ += '.';
      text_ += pool_.member(source.index).name;
      return true;
    case invokevirtual:
    case invokespecial:
    case invokestatic:
    case invokeinterface: text_ += methodName(source.index); return true;
    default: return false;
    }
  }

  std::string localName(const Instruction& load, uint64_t assignedLocals) const {
    unsigned slot = load.index;
    std::string_view name = code_.localName(pool_, slot, load.bci);
    if (!name.empty()) return std::string(name);
    if (slot < kTrackedLocals && !(assignedLocals >> slot & 1)) {
      if (!method_.isStatic() && slot == 0) return "this";
      unsigned end = !method_.isStatic(), number = 0;
      for (std::string_view type : parameterDescriptors(method_.descriptor)) {
        end += slotCount(basicTypeOf(type));
        number++;
        if (slot < end) return concat("<parameter", number, '>');
      }
    }
    return concat("<local", slot, '>');
  }

  const ConstantPool& pool_;
  const MethodInfo& method_;
  const Code& code_;
  std::vector<Sources> before_;
  size_t slots_ = 0;
  bool grew_ = false;
  unsigned indexNesting_ = 0;
  std::string text_;
};

} // namespace

std::string describeNullPointer(const ConstantPool& pool, const MethodInfo& method, unsigned bci) {
  if (!decode(method.code, bci).length) return {};
  return Describer(pool, method).describe(bci);
}

} // namespace jaot
