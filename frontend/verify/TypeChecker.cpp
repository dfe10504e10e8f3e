// Verification by type checking (JVMS §4.10.1): one pass, with the StackMapTable giving the frame wherever paths join.
#include "frontend/support/ByteReader.h"
#include "frontend/verify/MethodVerifier.h"

#include <algorithm>

namespace jaot::verify {
namespace {

/// Bounds the memory for one method's frames. An estimate, far above real methods.
constexpr size_t kMaxSlots = size_t{1} << 26;

/// The first frame type of each form (JVMS §4.7.4).
constexpr unsigned kOneItem = 64, kReserved = 128, kOneItemExtended = 247, kSameExtended = 251, kFull = 255;

bool holdsUninitializedThis(const std::vector<Type>& slots) {
  return std::ranges::find(slots, Type::UninitializedThis) != slots.end();
}

class TypeChecker : MethodVerifier {
public:
  TypeChecker(TypeSystem& types, const MethodInfo& method, bool& isUnreadable)
      : MethodVerifier(types, method, false), isUnreadable_(isUnreadable) {}

  Checked<> run() {
    frame_ = initialFrame();
    findInstructions();
    checkExceptionTable();
    checkLocalVariableTables();
    if (!failed()) readStackMap();
    frame_.locals.resize(code_.maxLocals);

    auto declared = declared_.begin();
    bool fallsThrough = true;
    for (unsigned bci = 0; bci < code_.length && !failed(); bci = instruction_.next()) {
      instruction_ = decode(code_, bci);
      if (declared != declared_.end() && declared->bci == bci) {
        if (fallsThrough)
          match(frame_.stack, frame_.thisIsUninitialized, *declared,
                [] { return "Instruction type does not match stack map"; });
        frame_ = *declared++;
        frame_.locals.resize(code_.maxLocals);
      } else if (!fallsThrough) {
        fail("Expecting a stack map frame", "Expected stackmap frame at this location.");
      }
      checkInstruction();
      fallsThrough = !instruction_.is(OpcodeInfo::kNoFallThrough);
    }
    if (fallsThrough) fail("Control flow falls through code end");
    return outcome();
  }

private:
  /// Its locals end with the last that the table mentions.
  struct DeclaredFrame : TypeFrame {
    unsigned bci;
  };

  void checkLocalVariableTables() {
    code_.attributes().forEach(pool_, "LocalVariableTable", [&](Bytes table) {
      for (size_t at = 2; at < table.size() && !failed(); at += 10) {
        unsigned start = readBig16(&table[at]), length = readBig16(&table[at + 2]);
        if (!isInstruction(start)) failFormat(concat("Illegal local variable table start_pc ", start));
        if (start + length != code_.length && !isInstruction(start + length))
          failFormat(concat("Illegal local variable table length ", length));
      }
    });
  }

  /// If the bytes have run out, that is reported instead, as a table that cannot be decoded.
  void failTable(const ByteReader& in, std::string_view problem, bool isDecodable) {
    if (failed()) return;
    isUnreadable_ = in.truncated() || !isDecodable;
    if (in.truncated()) problem = "access beyond the end of attribute";
    failFormat(concat("StackMapTable format error: ", problem), !isUnreadable_);
  }

  Type readType(ByteReader& in) {
    switch (in.u1()) {
    case 0: return Type::Top;
    case 1: return Type::Int;
    case 2: return Type::Float;
    case 3: return Type::Double;
    case 4: return Type::Long;
    case 5: return Type::Null;
    case 6: return Type::UninitializedThis;
    case 7:
      if (unsigned index = in.u2(); pool_.tag(index) == ConstantTag::Class) return types_.ofClassConstant(index);
      failTable(in, "bad class index", false);
      return Type::Top;
    case 8:
      if (unsigned bci = in.u2(); isInstruction(bci) && Opcode{code_.bytecode[bci]} == Opcode::new_)
        return {Type::Uninitialized, bci};
      hasBadUninitialized_ = true;
      return Type::Top;
    default: failTable(in, "bad verification type", false); return Type::Top;
    }
  }

  /// Returns whether uninitializedThis was among them.
  bool readTypes(ByteReader& in, unsigned count, std::vector<Type>& slots) {
    bool hasThis = false;
    while (count-- && !in.truncated()) {
      append(slots, readType(in));
      hasThis |= slots.back() == Type::UninitializedThis;
    }
    return hasThis;
  }

  /// Turns the previous frame into the next, and returns the offset between them.
  unsigned readFrame(ByteReader& in, TypeFrame& frame) {
    unsigned form = in.u1(), delta = form < kReserved ? form % kOneItem : in.u2();
    frame.stack.clear();
    if (form < kOneItem || form == kSameExtended) return delta;
    if (form < kReserved || form == kOneItemExtended) {
      frame.thisIsUninitialized |= readTypes(in, 1, frame.stack);
    } else if (form < kOneItemExtended) {
      failTable(in, "reserved frame type", false);
    } else if (form < kSameExtended) {
      for (; form < kSameExtended && !frame.locals.empty(); form++)
        frame.locals.resize(frame.locals.size() - (frame.locals.back() == Type::SecondHalf ? 2 : 1));
      if (form < kSameExtended) failTable(in, "bad type array size", true);
      frame.thisIsUninitialized = holdsUninitializedThis(frame.locals);
    } else if (form < kFull) {
      frame.thisIsUninitialized |= readTypes(in, form - kSameExtended, frame.locals);
    } else {
      frame.locals.clear();
      frame.thisIsUninitialized = readTypes(in, in.u2(), frame.locals);
      if (frame.locals.size() <= code_.maxLocals && !hasBadUninitialized_) readTypes(in, in.u2(), frame.stack);
    }
    if (hasBadUninitialized_) failTable(in, "bad offset for Uninitialized", true);
    if (frame.locals.size() > code_.maxLocals || frame.stack.size() > code_.maxStack)
      failTable(in, "bad type array size", true);
    return delta;
  }

  void readStackMap() {
    Bytes table = code_.attributes().find(pool_, "StackMapTable").value_or(Bytes{});
    if (table.empty()) return;
    ByteReader in(table);
    TypeFrame frame = frame_;
    size_t slots = 0;
    for (unsigned count = in.u2(), earliest = 0; count > 0 && !failed(); count--) {
      unsigned bci = earliest + readFrame(in, frame);
      if (in.truncated()) break;
      if (!isInstruction(bci)) fail("StackMapTable error: bad offset", "Invalid stackmap specification.");
      slots += frame.locals.size();
      if (slots > kMaxSlots) fail("Method is too large to verify");
      declared_.push_back({frame, bci});
      earliest = bci + 1;
    }
    if (in.truncated() || in.remaining()) failTable(in, "wrong attribute size", false);
  }

  /// The current locals, with this stack, must be assignable to the declared frame.
  void match(std::span<const Type> stack, bool thisIsUninitialized, const TypeFrame& target,
             FunctionRef<std::string()> message) {
    auto reject = [&](std::string_view reason) { fail(message(), reason); };
    auto matchSlots = [&](std::span<const Type> from, std::span<const Type> to, std::string_view part) {
      for (size_t slot = 0; slot < to.size(); slot++) {
        if (from[slot] == to[slot] || failed() || types_.isAssignable(from[slot], to[slot])) continue;
        reject(concat("Type ", types_.describe(from[slot]), " (current frame, ", part, '[', slot,
                      "]) is not assignable to ", types_.describe(to[slot]), " (stack map, ", part, '[', slot, "])"));
      }
    };
    if (stack.size() != target.stack.size()) return reject("Current frame's stack size doesn't match stackmap.");
    matchSlots(frame_.locals, target.locals, "locals");
    matchSlots(stack, target.stack, "stack");
    if (thisIsUninitialized && !target.thisIsUninitialized)
      reject("Current frame's flags are not assignable to stack map frame's.");
  }

  const TypeFrame* declaredAt(unsigned bci) {
    auto found = std::ranges::lower_bound(declared_, bci, {}, &DeclaredFrame::bci);
    if (found != declared_.end() && found->bci == bci) return &*found;
    fail(concat("Expecting a stackmap frame at branch target ", bci), "Expected stackmap frame at this location.");
    return nullptr;
  }

  void checkHandlers(bool thisIsUninitialized) {
    for (unsigned index = 0; index < code_.handlerCount; index++) {
      ExceptionHandler entry = code_.handler(index);
      if (instruction_.bci < entry.start || instruction_.bci >= entry.end) continue;
      Type caught = caughtType(entry);
      if (const TypeFrame* target = declaredAt(entry.handler))
        match({&caught, 1}, thisIsUninitialized, *target,
              [&] { return concat("Stack map does not match the one at exception handler ", entry.handler); });
    }
  }

  void checkBranch(unsigned bci) {
    if (bci >= code_.length)
      return fail(concat("Illegal target of jump or branch (bci ", instruction_.bci, " + offset ",
                         static_cast<int>(bci - instruction_.bci), ')'));
    if (const TypeFrame* target = declaredAt(bci))
      match(frame_.stack, frame_.thisIsUninitialized, *target,
            [&] { return concat("Inconsistent stackmap frames at branch target ", bci); });
  }

  void checkInstruction() {
    checkOperands();
    if (failed()) return;
    // A handler sees the locals from before a store, and from either side of a constructor's call.
    bool stores = instruction_.is(OpcodeInfo::kStoresLocal), wasUninitialized = frame_.thisIsUninitialized;
    if (stores || callsConstructor()) checkHandlers(wasUninitialized);
    execute();
    instruction_.forEachTarget([&](unsigned target) { checkBranch(target); });
    if (!stores) checkHandlers(wasUninitialized);
  }

  bool& isUnreadable_;
  /// Reported only at the end of its list of types, so that an undecodable type in that list takes precedence.
  bool hasBadUninitialized_ = false;
  std::vector<DeclaredFrame> declared_;
};

} // namespace

Checked<> checkAgainstStackMap(TypeSystem& types, const MethodInfo& method, bool& isUnreadable) {
  return TypeChecker(types, method, isUnreadable).run();
}

} // namespace jaot::verify
