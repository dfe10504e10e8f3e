#include "runtime/library/early/Transaction.h"

#include "runtime/heap/Heap.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/library/early/Purity.h"
#include "runtime/library/jdk/Prelinking.h"
#include "runtime/library/jdk/Restore.h"
#include "runtime/linking/EarlyClasses.h"
#include "runtime/linking/Resolution.h"
#include "runtime/sync/Monitor.h"

#include <algorithm>

namespace jaot::early {
namespace {

// These bound the time and the memory of one initialiser. They are estimates.
constexpr size_t kMostSteps = 2'000'000;
constexpr double kMostElements = 1'000'000;

const RootSet inUse{RootSet::Strength::Pinning, [](RootSet::Visitor visit) {
                      if (Transaction::current) Transaction::current->forEachObject([&](Object* each) { visit(each); });
                    }};

std::string nameOf(const Class* holder, const MemberInfo& member) {
  return concat(holder->stableName(), '.', member.name);
}

bool isElementLoad(Opcode opcode) { return opcode >= Opcode::iaload && opcode <= Opcode::saload; }
bool isElementStore(Opcode opcode) { return opcode >= Opcode::iastore && opcode <= Opcode::sastore; }

/// Of all the arrays that these lengths ask for.
double elementsOf(std::span<const Slot> lengths) {
  double total = 0, level = 1;
  for (Slot length : lengths) total += level *= std::max(length.as<int32_t>(), 0);
  return total;
}

} // namespace

Transaction::Transaction() : outer_(std::exchange(current, this)) {}
Transaction::~Transaction() { current = outer_; }

Result<> Transaction::add(Class* klass) {
  classes_.push_back(klass);
  return beginInitialization(klass);
}

bool Transaction::has(const Class* klass) const { return std::ranges::count(classes_, klass); }

void Transaction::end() {
  if (refusal_.empty() && !locked_.empty()) static_cast<void>(refuse("keeps a lock"));
  takePendingException();
  for (Object* object : locked_)
    if (!monitor::exit(object).ok()) takePendingException();
  std::ranges::for_each(classes_, refusal_.empty() ? endInitialization : undoInitialization);
}

Thrown Transaction::refuse(std::string reason) {
  if (refusal_.empty()) refusal_ = std::move(reason);
  if (Thread::current().pendingException.bits) return {};
  // No handler will see it, so it need not be constructed.
  return throwObject(TRY(heap::allocateInstance(known::throwable)));
}

void Transaction::forEachObject(FunctionRef<void(Object*)> visit) const {
  for (const ObjectSet* objects : {&made_, &constants_}) std::ranges::for_each(*objects, visit);
  std::ranges::for_each(locked_, visit);
  if (outer_) outer_->forEachObject(visit);
}

template <class Link> auto Transaction::link(std::string_view what, const Link& work) -> decltype(work()) {
  auto linked = unchecked(work);
  if (linked.ok()) return linked;
  return refuse(concat("uses ", dottedName(what), ", which the build cannot link"));
}

Result<> Transaction::admitRead(Object* object) {
  if (!object || made_.contains(object) || constants_.contains(object)) return {};
  if (object->klass->isArray() && static_cast<Array*>(object)->length == 0) return {};
  return refuse(concat("reads a ", object->klass->stableName(), " that may change"));
}

Result<> Transaction::admitWrite(Object* object) {
  if (!object || made_.contains(object)) return {};
  return refuse(concat("writes a ", object->klass->stableName(), " that it did not make"));
}

/// The library would find them by reflection, for an EnumSet or an EnumMap.
Result<> Transaction::fillEnumConstants(Mirror* mirror, const Field& cache) {
  Class* klass = mirror->reflected;
  TRY(initializeClass(klass));
  const Field* values = klass->findField("$VALUES");
  auto* array = values && holdsConstantArray(*values) ? klass->mirror()->get<Object*>(values->offset) : nullptr;
  if (!array) return refuse(concat("asks for the constants of ", klass->stableName()));
  if (!mirror->get<Object*>(cache.offset)) mirror->set(cache.offset, TRY(heap::clone(array)));
  constants_.insert(mirror->get<Object*>(cache.offset));
  return {};
}

Result<> Transaction::admitField(InterpretedFrame& frame, Opcode opcode, unsigned index) {
  const Field& field = *TRY(
      link(frame.method->pool().memberClass(index), [&] { return resolveField(frame.method, index, useOf(opcode)); }));
  if (field.isStatic()) TRY(initializeClass(field.holder));
  const Slot* operand = frame.sp - (opcode == Opcode::putfield ? slotCount(field.type) : 0);
  Object* holder = field.isStatic() ? field.holder->mirror() : operand->as<Object*>();
  if (!holder || (field.isStatic() ? has(field.holder) : made_.contains(holder)) || isCache(field)) return {};
  if (opcode == Opcode::putfield || opcode == Opcode::putstatic)
    return refuse(concat("writes ", nameOf(field.holder, field)));
  if (field.holder == known::classClass.get() && field.name == "enumConstants")
    return fillEnumConstants(static_cast<Mirror*>(holder), field);
  if (!isConstant(field, holder)) return refuse(concat("reads ", nameOf(field.holder, field), ", which may change"));
  if (auto* array = holdsConstantArray(field) ? holder->get<Object*>(field.offset) : nullptr) constants_.insert(array);
  return {};
}

Result<> Transaction::admitConstant(const Method* method, unsigned index) {
  using enum ConstantTag;
  ConstantTag tag = method->pool().tag(index);
  if (tag == MethodHandle || tag == MethodType || tag == Dynamic) return refuse("loads a constant that needs linking");
  if (tag == Class) TRY(link(method->pool().text(index), [&] { return resolveClass(method->constants(), index); }));
  return {};
}

Result<> Transaction::admitInvoke(InterpretedFrame& frame, const Instruction& instruction) {
  Method* caller = frame.method;
  if (instruction.opcode == Opcode::invokedynamic) {
    const CallSite& site = caller->callSiteAt(instruction.bci);
    if (site.invoker || unchecked([&] { return prelinkCallSites(caller), site.invoker != nullptr; })) return {};
    return refuse(concat("has a call site in ", nameOf(caller->holder, *caller), " that the build cannot link"));
  }
  Use use = useOf(instruction.opcode);
  if (use != Use::InvokeStatic && frame.constants->entry(instruction.index).isReady(use)) return {};
  CallTarget target = TRY(link(caller->pool().memberClass(instruction.index),
                               [&] { return resolveCall(caller->constants(), instruction.index, use); }));
  // It would be refused within, but a snapshot records each property that is asked for.
  if (use == Use::InvokeStatic && jdk::propertyReadBy(target.method, frame.sp)) return refuse("reads a property");
  return {};
}

Result<> Transaction::admitAllocation(const InterpretedFrame& frame, const Class* instantiated, double length) {
  // Saved objects are never collected.
  if (instantiated && (instantiated->hasFinalizer || instantiated->kind == ClassKind::Reference))
    return refuse(concat("makes a ", instantiated->stableName(), ", which concerns the collector"));
  if (instantiated && instantiated->isSubtypeOf(known::throwable)) return refuse("makes an exception");
  elements_ += length;
  if (elements_ > kMostElements) return refuse("allocates too much");
  allocator_ = &frame;
  dimensions_ = 1;
  return {};
}

void Transaction::noteMade(Object* object, unsigned dimensions) {
  made_.insert(object);
  if (dimensions > 1)
    for (Ref row : static_cast<Array*>(object)->elements<Ref>()) noteMade(row.get(), dimensions - 1);
}

bool Transaction::watches(const InterpretedFrame& frame) {
  if (&frame == harmlessCaller_) {
    harmlessCaller_ = nullptr;
    isUnchecked = false;
  } else if (!isUnchecked && frame.bci() == 0 && isHarmless(frame.method)) {
    harmlessCaller_ = frame.caller;
    isUnchecked = true;
  }
  return !isUnchecked;
}

Result<> Transaction::admitInstruction(InterpretedFrame& frame) {
  using enum Opcode;
  ++totalSteps;
  if (++steps_ > kMostSteps) return refuse("runs for too long");
  // The VM has made one, for a failed check.
  if (frame.method->isConstructor && frame.method->holder->isSubtypeOf(known::throwable)) return refuse("throws");
  if (allocator_ == &frame) noteMade(frame.sp->as<Object*>(), dimensions_);
  allocator_ = nullptr;

  const Instruction instruction = decode(frame.body->code, frame.bci());
  const Opcode opcode = instruction.generalOpcode();
  auto classOperand = [&] {
    return link(frame.method->pool().text(instruction.index),
                [&] { return resolveClass(frame.method->constants(), instruction.index); });
  };
  auto operand = [&](int depth) { return frame.sp[-depth].as<Object*>(); };
  if (isElementLoad(opcode)) return admitRead(operand(1));
  if (isElementStore(opcode)) return admitWrite(operand(opcode == lastore || opcode == dastore ? 3 : 2));
  if (instruction.is(OpcodeInfo::kInvokes)) return admitInvoke(frame, instruction);
  switch (opcode) {
  case getstatic:
  case putstatic:
  case getfield:
  case putfield: return admitField(frame, opcode, instruction.index);
  case ldc: return admitConstant(frame.method, instruction.index);
  case new_: return admitAllocation(frame, TRY(classOperand()), 0);
  case anewarray: TRY(classOperand()); [[fallthrough]];
  case newarray: return admitAllocation(frame, nullptr, elementsOf({frame.sp, 1}));
  case multianewarray:
    TRY(classOperand());
    TRY(admitAllocation(frame, nullptr, elementsOf({frame.sp + 1 - instruction.value, frame.sp + 1})));
    dimensions_ = instruction.value;
    return {};
  case checkcast:
  case instanceof:
    if (operand(0)) TRY(classOperand());
    return {};
  case monitorenter:
    if (operand(0)) locked_.push_back(operand(0));
    return {};
  case monitorexit:
    if (locked_.empty() || locked_.back() != operand(0)) return refuse("releases a lock out of turn");
    locked_.pop_back();
    return {};
  default: return {};
  }
}

Result<> Transaction::admitNative(InterpretedFrame& caller, const Method* native, const Slot* arguments) {
  std::optional<NativeEffects> effects = effectsOf(native, arguments);
  if (!effects) return refuse(concat("calls the native method ", nameOf(native->holder, *native)));
  TRY(admitRead(effects->read));
  TRY(admitWrite(effects->written));
  return effects->allocates ? admitAllocation(caller, effects->instantiated, std::max(effects->length, 0)) : Result<>();
}

} // namespace jaot::early
