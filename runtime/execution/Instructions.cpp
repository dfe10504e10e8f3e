// The instructions that work on the frame and on arrays, and the table of all handlers.
#include "runtime/execution/Handlers.h"
#include "runtime/execution/Jit.h"

#include <cmath>
#include <functional>
#include <limits>

namespace jaot::interpreter {
namespace {

HANDLER(doNothing) { NEXT(1); }

template <class T, int Value> HANDLER(pushConstant) {
  replace(sp, top, 0, kSlotCount<T>, Slot::of(static_cast<T>(Value)));
  NEXT(1);
}

HANDLER(pushByte) {
  replace(sp, top, 0, 1, Slot::of(static_cast<int8_t>(pc[1])));
  NEXT(2);
}

HANDLER(pushShort) {
  replace(sp, top, 0, 1, Slot::of(static_cast<int16_t>(operand16(pc))));
  NEXT(3);
}

// Locals. An index of kExplicit is read from the instruction.

constexpr int kExplicit = -1;

template <unsigned Slots, int Index> HANDLER(load) {
  replace(sp, top, 0, Slots, locals[(Index == kExplicit ? pc[1] : Index) + Slots - 1]);
  NEXT(Index == kExplicit ? 2 : 1);
}

template <unsigned Slots, int Index> HANDLER(store) {
  locals[(Index == kExplicit ? pc[1] : Index) + Slots - 1] = top;
  replace(sp, top, Slots, 0);
  NEXT(Index == kExplicit ? 2 : 1);
}

HANDLER(increment) {
  locals[pc[1]] = Slot::of(locals[pc[1]].as<int32_t>() + static_cast<int8_t>(pc[2]));
  NEXT(3);
}

HANDLER(widened) {
  Opcode opcode{pc[1]};
  Slot* local = locals + operand16(pc + 1);
  if (opcode == Opcode::iinc) {
    *local = Slot::of(local->as<int32_t>() + static_cast<int16_t>(operand16(pc + 3)));
    NEXT(6);
  }
  if (opcode == Opcode::ret) NEXT(frame->body->code.bytecode + local->as<int32_t>() - pc);
  const OpcodeInfo& info = infoOf(opcode);
  unsigned slots = info.mnemonic[0] == 'l' || info.mnemonic[0] == 'd' ? 2 : 1;
  if (info.is(OpcodeInfo::kLoadsLocal)) {
    replace(sp, top, 0, slots, local[slots - 1]);
  } else {
    local[slots - 1] = top;
    replace(sp, top, slots, 0);
  }
  NEXT(4);
}

// The operand stack.

template <unsigned Slots> HANDLER(discard) {
  replace(sp, top, Slots, 0);
  NEXT(1);
}

/// Copies the top `Count` slots to below the `Skipped` slots under them.
template <int Count, int Skipped> HANDLER(duplicate) {
  *sp = top;
  for (int i = 0; i < Count + Skipped; ++i) sp[Count - i] = sp[-i];
  for (int i = 0; Skipped && i < Count; ++i) sp[-Skipped - i] = sp[Count - i];
  sp += Count;
  NEXT(1);
}

HANDLER(swapOperands) {
  std::swap(top, sp[-1]);
  NEXT(1);
}

// Arithmetic. Signed overflow wraps, since the VM is compiled with -fwrapv.

template <class T, class Operation, class Right = T> HANDLER(binary) {
  auto result = Operation{}(sp[-static_cast<int>(kSlotCount<Right>)].template as<T>(), top.as<Right>());
  replace(sp, top, kSlotCount<T> + kSlotCount<Right>, kSlotCount<decltype(result)>, Slot::of(result));
  NEXT(1);
}

template <class T> HANDLER(negate) {
  top = Slot::of(-top.as<T>());
  NEXT(1);
}

HANDLER(raiseDivisionByZero) { THROW(throwDivisionByZero()); }

template <class T, class Operation> HANDLER(divide) {
  if (top.as<T>() == 0) [[unlikely]]
    GO(raiseDivisionByZero);
  GO(binary<T, Operation>);
}

// The processor traps on the smallest value divided by -1.
using Quotient = decltype([](auto left, auto right) { return right == -1 ? -left : left / right; });
using Remainder = decltype([](auto left, auto right) { return right == -1 ? decltype(left){} : left % right; });
using FloatRemainder = decltype([](auto left, auto right) { return std::fmod(left, right); });
using ShiftLeft = decltype([](auto value, int32_t count) { return value << (count & (sizeof value * 8 - 1)); });
using ShiftRight = decltype([](auto value, int32_t count) { return value >> (count & (sizeof value * 8 - 1)); });

template <int32_t Unordered> struct Compare {
  template <class T> int32_t operator()(T left, T right) const {
    if (left == right) return 0;
    return left < right ? -1 : left > right ? 1 : Unordered;
  }
};

template <class From, class To> To convertValue(From value) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    constexpr To kLeast = std::numeric_limits<To>::min();
    if (std::isnan(value)) return 0;
    if (value >= -static_cast<From>(kLeast)) return std::numeric_limits<To>::max();
    if (value <= static_cast<From>(kLeast)) return kLeast;
  }
  return static_cast<To>(value);
}

template <class From, class To> HANDLER(convert) {
  replace(sp, top, kSlotCount<From>, kSlotCount<To>, Slot::of(convertValue<From, To>(top.as<From>())));
  NEXT(1);
}

// Control transfer.

#define JUMP(distance)                                                                                                 \
  do {                                                                                                                 \
    int32_t offset = (distance);                                                                                       \
    pc += offset;                                                                                                      \
    if (offset <= 0 && (++frame->data->counter >= jit::backEdgeLimit || Thread::current().pollRequested)) [[unlikely]] \
      GO(backEdgeSlowPath);                                                                                            \
    NEXT(0);                                                                                                           \
  } while (false)

int32_t operand32(const uint8_t* at) { return static_cast<int32_t>(readBig32(at)); }

template <class Offset> HANDLER(jump) {
  JUMP(sizeof(Offset) == 2 ? static_cast<int16_t>(operand16(pc)) : operand32(pc + 1));
}

/// Compares the top two operands, or the top one with zero. Compressed references compare as integers.
template <unsigned Operands, class Condition> HANDLER(branch) {
  bool isTaken =
      Operands == 2 ? Condition{}(sp[-1].as<int32_t>(), top.as<int32_t>()) : Condition{}(top.as<int32_t>(), 0);
  replace(sp, top, Operands, 0);
  countOutcome(frame, pc, isTaken);
  if (isTaken) JUMP(static_cast<int16_t>(operand16(pc)));
  NEXT(3);
}

template <class Offset> HANDLER(jumpToSubroutine) {
  replace(sp, top, 0, 1, Slot::of(static_cast<int32_t>(pc + 1 + sizeof(Offset) - frame->body->code.bytecode)));
  GO(jump<Offset>);
}

HANDLER(returnFromSubroutine) { NEXT(frame->body->code.bytecode + locals[pc[1]].as<int32_t>() - pc); }

/// A switch's operands are aligned from the start of the method.
const uint8_t* switchOperands(const uint8_t* pc, const Code& code) {
  return code.bytecode + alignUp(pc + 1 - code.bytecode, 4);
}

HANDLER(tableSwitch) {
  const uint8_t* operands = switchOperands(pc, frame->body->code);
  uint32_t low = readBig32(operands + 4), index = top.as<uint32_t>() - low;
  replace(sp, top, 1, 0);
  bool hasCase = index <= readBig32(operands + 8) - low;
  countOutcome(frame, pc, hasCase ? index + 1 : 0);
  JUMP(operand32(hasCase ? operands + 12 + size_t{4} * index : operands));
}

HANDLER(lookupSwitch) {
  const uint8_t* operands = switchOperands(pc, frame->body->code);
  auto key = top.as<int32_t>();
  replace(sp, top, 1, 0);
  for (size_t low = 0, high = readBig32(operands + 4); low < high;) {
    size_t middle = (low + high) / 2;
    const uint8_t* pair = operands + 8 + 8 * middle;
    if (operand32(pair) == key) {
      countOutcome(frame, pc, middle + 1);
      JUMP(operand32(pair + 4));
    }
    if (operand32(pair) < key)
      low = middle + 1;
    else
      high = middle;
  }
  countOutcome(frame, pc, 0);
  JUMP(operand32(operands));
}

// Arrays. A reference element is loaded as the 32 bits that it is.

/// Throws for a null array or a bad index, which lies `Above` slots under the top.
template <int Above> HANDLER(raiseArrayFault) {
  *sp = top;
  auto* array = sp[-Above - 1].as<Array*>();
  THROW(array ? throwIndexOutOfBounds(sp[-Above].as<int32_t>(), array->length) : throwNullPointer());
}

bool isInBounds(const Array* array, uint32_t index) { return array && index < static_cast<uint32_t>(array->length); }

template <class T> HANDLER(loadElement) {
  auto* array = sp[-1].as<Array*>();
  if (!isInBounds(array, top.as<uint32_t>())) [[unlikely]]
    GO(raiseArrayFault<0>);
  replace(sp, top, 2, kSlotCount<T>, Slot::of(array->data<T>()[top.as<uint32_t>()]));
  NEXT(1);
}

template <class T> HANDLER(storeElement) {
  constexpr int kAbove = kSlotCount<T>;
  auto* array = sp[-kAbove - 1].as<Array*>();
  auto index = sp[-kAbove].as<uint32_t>();
  if (!isInBounds(array, index)) [[unlikely]]
    GO(raiseArrayFault<kAbove>);
  if constexpr (std::is_same_v<T, Ref>) {
    GO(storeReferenceElement);
  } else {
    if (sizeof(T) == 1 && array->klass->elementType == BasicType::Boolean) top.bits &= 1;
    array->data<T>()[index] = top.as<T>();
    replace(sp, top, kAbove + 2, 0);
    NEXT(1);
  }
}

HANDLER(arrayLength) {
  auto* array = top.as<Array*>();
  if (!array) [[unlikely]]
    GO(raiseNullPointer);
  top = Slot::of(array->length);
  NEXT(1);
}

/// Each opcode's handler, under the opcode's name.
namespace of {
using std::equal_to, std::not_equal_to, std::less, std::greater_equal, std::greater, std::less_equal;
using std::plus, std::minus, std::multiplies, std::divides, std::bit_and, std::bit_or, std::bit_xor;
using I = int32_t;
using J = int64_t;
using F = float;
using D = double;

constexpr Handler nop = doNothing, aconst_null = pushConstant<I, 0>, iconst_m1 = pushConstant<I, -1>,
                  iconst_0 = pushConstant<I, 0>, iconst_1 = pushConstant<I, 1>, iconst_2 = pushConstant<I, 2>,
                  iconst_3 = pushConstant<I, 3>, iconst_4 = pushConstant<I, 4>, iconst_5 = pushConstant<I, 5>,
                  lconst_0 = pushConstant<J, 0>, lconst_1 = pushConstant<J, 1>, fconst_0 = pushConstant<F, 0>,
                  fconst_1 = pushConstant<F, 1>, fconst_2 = pushConstant<F, 2>, dconst_0 = pushConstant<D, 0>,
                  dconst_1 = pushConstant<D, 1>, bipush = pushByte, sipush = pushShort, ldc = loadConstant,
                  ldc_w = loadConstant, ldc2_w = loadConstant;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define LOCAL_FORMS(name, handler, slots)                                                                              \
  constexpr Handler name = handler<slots, kExplicit>, name##_0 = handler<slots, 0>, name##_1 = handler<slots, 1>,      \
                    name##_2 = handler<slots, 2>, name##_3 = handler<slots, 3>;
// NOLINTEND(bugprone-macro-parentheses)
#define LOCAL_TYPE(letter, slots) LOCAL_FORMS(letter##load, load, slots) LOCAL_FORMS(letter##store, store, slots)
LOCAL_TYPE(i, 1)
LOCAL_TYPE(l, 2)
LOCAL_TYPE(f, 1)
LOCAL_TYPE(d, 2)
LOCAL_TYPE(a, 1)

constexpr Handler iaload = loadElement<I>, laload = loadElement<J>, faload = loadElement<I>, daload = loadElement<J>,
                  aaload = loadElement<I>, baload = loadElement<int8_t>, caload = loadElement<uint16_t>,
                  saload = loadElement<int16_t>, iastore = storeElement<I>, lastore = storeElement<J>,
                  fastore = storeElement<I>, dastore = storeElement<J>, aastore = storeElement<Ref>,
                  bastore = storeElement<int8_t>, castore = storeElement<int16_t>, sastore = storeElement<int16_t>,
                  arraylength = arrayLength;

constexpr Handler pop = discard<1>, pop2 = discard<2>, dup = duplicate<1, 0>, dup_x1 = duplicate<1, 1>,
                  dup_x2 = duplicate<1, 2>, dup2 = duplicate<2, 0>, dup2_x1 = duplicate<2, 1>,
                  dup2_x2 = duplicate<2, 2>, swap = swapOperands, iinc = increment, wide = widened;

#define NUMERIC_TYPE(letter, T)                                                                                        \
  constexpr Handler letter##add = binary<T, plus<>>, letter##sub = binary<T, minus<>>,                                 \
                    letter##mul = binary<T, multiplies<>>, letter##neg = negate<T>;
#define INTEGER_TYPE(letter, T)                                                                                        \
  NUMERIC_TYPE(letter, T)                                                                                              \
  constexpr Handler letter##div = divide<T, Quotient>, letter##rem = divide<T, Remainder>,                             \
                    letter##shl = binary<T, ShiftLeft, I>, letter##shr = binary<T, ShiftRight, I>,                     \
                    letter##ushr = binary<std::make_unsigned_t<T>, ShiftRight, I>, letter##and = binary<T, bit_and<>>, \
                    letter## or = binary<T, bit_or<>>, letter## xor = binary<T, bit_xor<>>;
#define FLOAT_TYPE(letter, T)                                                                                          \
  NUMERIC_TYPE(letter, T)                                                                                              \
  constexpr Handler letter##div = binary<T, divides<>>, letter##rem = binary<T, FloatRemainder>,                       \
                    letter##cmpl = binary<T, Compare<-1>>, letter##cmpg = binary<T, Compare<1>>;
INTEGER_TYPE(i, I)
INTEGER_TYPE(l, J)
FLOAT_TYPE(f, F)
FLOAT_TYPE(d, D)

constexpr Handler lcmp = binary<J, Compare<0>>, i2l = convert<I, J>, i2f = convert<I, F>, i2d = convert<I, D>,
                  l2i = convert<J, I>, l2f = convert<J, F>, l2d = convert<J, D>, f2i = convert<F, I>,
                  f2l = convert<F, J>, f2d = convert<F, D>, d2i = convert<D, I>, d2l = convert<D, J>,
                  d2f = convert<D, F>, i2b = convert<I, int8_t>, i2c = convert<I, uint16_t>, i2s = convert<I, int16_t>;

constexpr Handler ifeq = branch<1, equal_to<>>, ifne = branch<1, not_equal_to<>>, iflt = branch<1, less<>>,
                  ifge = branch<1, greater_equal<>>, ifgt = branch<1, greater<>>, ifle = branch<1, less_equal<>>,
                  if_icmpeq = branch<2, equal_to<>>, if_icmpne = branch<2, not_equal_to<>>,
                  if_icmplt = branch<2, less<>>, if_icmpge = branch<2, greater_equal<>>,
                  if_icmpgt = branch<2, greater<>>, if_icmple = branch<2, less_equal<>>, if_acmpeq = if_icmpeq,
                  if_acmpne = if_icmpne, ifnull = ifeq, ifnonnull = ifne, goto_ = jump<int16_t>, goto_w = jump<I>,
                  jsr = jumpToSubroutine<int16_t>, jsr_w = jumpToSubroutine<I>, ret = returnFromSubroutine,
                  tableswitch = tableSwitch, lookupswitch = lookupSwitch;

constexpr Handler ireturn = returnInt, lreturn = returnValue, freturn = returnValue, dreturn = returnValue,
                  areturn = returnValue, return_ = returnVoid, invokevirtual = invokeVirtual,
                  invokespecial = invokeSpecial, invokestatic = invokeStatic, invokeinterface = invokeInterface,
                  invokedynamic = invokeDynamic;

constexpr Handler getstatic = getStatic, putstatic = putStatic, getfield = getField, putfield = putField,
                  new_ = newInstance, newarray = newArray, anewarray = newArray, multianewarray = newMultiArray,
                  athrow = throwOperand, checkcast = checkCast, instanceof = instanceOf, monitorenter = enterMonitor,
                  monitorexit = exitMonitor;
} // namespace of

} // namespace

const Handler kOwnHandlers[kOpcodeCount] = {
#define OPCODE(name, ...) of::name,
#include "frontend/bytecode/Opcodes.def"
};

} // namespace jaot::interpreter
