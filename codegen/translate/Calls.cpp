// The invoke instructions: dispatch, devirtualisation, call sites and method handles.
#include "codegen/translate/Guesses.h"
#include "codegen/translate/Intrinsics.h"
#include "codegen/translate/Memory.h"
#include "codegen/translate/MethodTranslator.h"
#include "codegen/translate/Objects.h"
#include "codegen/translate/RemarkScope.h"
#include "codegen/translate/TypeTests.h"
#include "runtime/java/MemberName.h"
#include "runtime/linking/Lookup.h"
#include "runtime/model/Module.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace jaot::codegen {
namespace {

Value* callEntry(Emitter& emitter, Value* method, BasicType returnType, ArrayRef<Value*> arguments) {
  llvm::SmallVector<Value*, 8> operands{emitter.pointerTo(method)};
  llvm::append_range(operands, arguments);
  return callWithNest(emitter, loadEntry(emitter, operands[0]), returnType, operands);
}

/// The method behind a constant MemberName; null if it is not one, or not resolved.
Method* targetOfMember(Object* member) {
  return member && member->klass == known::memberName.get() ? methodOfMemberName(member) : nullptr;
}

/// A handle's form may be replaced, but only by one that does the same.
Method* targetOfHandle(Object* handle) {
  if (!handle || !handle->klass->isSubtypeOf(known::methodHandle)) return nullptr;
  Method* target = methodOfHandle(handle);
  // A form that is still interpreted gets a better entry later.
  return target && !target->interpretsLambdaForm ? target : nullptr;
}

/// The handle inside a counting wrapper, or null. In a build no wrapper has counted enough to step aside.
Object* uncountedHandle(Object* handle) {
  if (!handle || !handle->klass->library.isCountingWrapper) return nullptr;
  Field* target = handle->klass->findField("target", "Ljava/lang/invoke/MethodHandle;");
  return target ? handle->get<Object*>(target->offset) : nullptr;
}

/// LambdaForms pass every small integer as an int, and every reference as an Object.
bool accepts(Emitter& emitter, const Method* target, BasicType returnType, ArrayRef<Value*> arguments) {
  auto fits = [&](BasicType type, Value* argument) { return emitter.unit.valueType(type) == argument->getType(); };
  return std::ranges::equal(target->argumentTypes, arguments, fits) &&
         emitter.unit.valueType(returnType) == emitter.unit.valueType(target->returnType);
}

} // namespace

Value* callWithNest(Emitter& emitter, Value* code, BasicType returnType, ArrayRef<Value*> operands) {
  auto types = llvm::map_to_vector(operands, [](Value* operand) { return operand->getType(); });
  llvm::CallBase* call =
      emitter.call({llvm::FunctionType::get(emitter.unit.valueType(returnType), types, false), code}, operands);
  call->addParamAttr(0, llvm::Attribute::Nest);
  return returnType == BasicType::Void ? nullptr : call;
}

Value* callEntry(Emitter& emitter, Method* target, ArrayRef<Value*> arguments) {
  Value* result = callEntry(emitter, emitter.metadata(target), target->returnType, arguments);
  return emitter.known.declare(result, returnDescriptor(target->descriptor), target->holder);
}

void MethodTranslator::invoke(Use use) {
  RuntimePool* constants = method_->constants();
  unsigned index = instruction_.index;
  if (hasNeverRun()) return exitToInterpreter();
  std::optional<CallTarget> target = peekCall(constants, index, use);
  if (!target) {
    bool canLinkLater = use == Use::InvokeVirtual && namesPolymorphicMethod(constants->pool, index) && !maySpeculate();
    if (canLinkLater) return invokePolymorphic();
    RemarkScope remark(emitter_, RemarkKind::Call, constants->pool.member(index).name, {},
                       "unresolved, so the interpreter takes over");
    return exitToInterpreter();
  }

  confirmMember(*target->method, target->method->holder);
  bool hasReceiver = use != Use::InvokeStatic;
  Merge::Values arguments = pop(parameterDescriptors(constants->pool.member(index).descriptor).size() + hasReceiver);
  if (hasReceiver)
    emitter_.requireNonNull(arguments[0]);
  else
    requireInitialized(emitter_, target->method->holder);
  // The recorder redefines an event class as it is initialized, which may have been in this very frame.
  if (target->method->holder->library.isEvent && !isOfJdk(method_->holder->module)) exitIfWithdrawn();
  if (target->site) return push(callSite(*target->site, std::move(arguments)));
  if (target->dispatch == CallTarget::Dispatch::Direct) {
    if (target->requiredInterface) requireInterface(emitter_, arguments[0], target->requiredInterface);
    return push(callMethod(target->method, arguments));
  }
  push(callVirtual(target->method, target->requiredInterface, arguments, expectations_.receiversAt(instruction_.bci)));
}

void MethodTranslator::invokeDynamic() {
  const CallSite& site = method_->callSiteAt(instruction_.bci);
  bool isLinked = site.invoker;
  if (!isLinked && maySpeculate()) return exitToInterpreter();
  if (isLinked) confirmCallSite();
  std::string_view descriptor = method_->pool().member(instruction_.index).descriptor;
  Merge::Values arguments = pop(parameterDescriptors(descriptor).size());
  if (isLinked) return push(callSite(site, std::move(arguments)));

  Value* symbol = emitter_.unit.symbols.callSite(method_, instruction_.bci);
  emitter_.require(emitter_.CreateIsNotNull(loadPublished(emitter_, symbol, offsetof(CallSite, invoker))), "link",
                   Entrypoint::linkCallSite,
                   {emitter_.unit.symbols.body(method_), emitter_.getInt32(instruction_.bci)});
  push(callSite(symbol, std::move(arguments), descriptor));
}

void MethodTranslator::invokePolymorphic() {
  RuntimePool* constants = method_->constants();
  unsigned index = instruction_.index;
  std::string_view descriptor = constants->pool.member(index).descriptor;
  Merge::Values arguments = pop(parameterDescriptors(descriptor).size() + 1);
  Value* linked =
      loadPublished(emitter_, emitter_.unit.symbols.poolEntry(constants, index), offsetof(PoolEntry, target));
  Value* site = emitter_.choose(
      emitter_.CreateIsNotNull(linked), "linked", Odds::Likely, [&] { return emitter_.pointerTo(linked); },
      [&] {
        return emitter_.callRuntime(Entrypoint::linkPolymorphic,
                                    {emitter_.unit.symbols.pool(constants), emitter_.getInt32(index)});
      });
  emitter_.requireNonNull(arguments[0]);
  push(callSite(site, std::move(arguments), descriptor));
}

/// An invoker that takes no appendix does not notice the null that it is passed.
Value* MethodTranslator::callSite(Value* site, Merge::Values arguments, std::string_view descriptor) {
  arguments.push_back(loadPublished(emitter_, site, offsetof(CallSite, appendix), BasicType::Reference));
  Value* invoker = loadPublished(emitter_, site, offsetof(CallSite, invoker));
  RemarkScope remark(emitter_, RemarkKind::Call, descriptor, {}, "its call site is linked at run time");
  return callEntry(emitter_, invoker, basicTypeOf(returnDescriptor(descriptor)), arguments);
}

Value* MethodTranslator::callSite(const CallSite& site, Merge::Values arguments) {
  if (Object* appendix = site.appendix.get()) arguments.push_back(emitter_.unit.symbols.object(appendix));
  return callMethod(site.invoker, arguments);
}

Value* MethodTranslator::callVirtual(Method* resolved, Class* required, ArrayRef<Value*> arguments,
                                     ExpectedReceivers expected) {
  Value* receiver = arguments[0];
  ReferenceInfo info = emitter_.known.of(receiver);
  // What the receiver's class is known to be may narrow the choice, or settle it.
  Method* narrowed = resolved;
  if (info.klass && !info.klass->isInterface() && info.klass->isSubtypeOf(resolved->holder) &&
      (!required || info.klass->isSubtypeOf(required))) {
    narrowed = selectMethod(info.klass, resolved);
    bool cannotBeOverridden =
        narrowed->is(kAccFinal) && narrowed->kind == MethodKind::Bytecode && narrowed->is(kAccPublic);
    if (info.isExact || cannotBeOverridden) return callMethod(narrowed, arguments);
  }

  for (Method* method : {narrowed, resolved})
    if (Method* target = provenTarget(method, arguments)) return callProven(target, required, arguments);

  if (emitter_.isHot() && expected.classes.empty() && !expectations_.areKnown())
    if (Class* klass = guessClassOf(emitter_.known, receiver, resolved))
      expected = {.classes = {klass}, .areMost = true};

  Method* guess = expected.selected;
  for (Method* method : {narrowed, resolved})
    if (!guess) guess = method->targets.get();
  // One test of the selected method serves all the classes that share it.
  bool sharesTarget = guess && !expected.areMost;
  // Even a call that stays gains from a guard: it reads no table and no entry, and its target is never mispredicted.
  bool guardsAnyCall = emitter_.isHot() && expectations_.areKnown();
  size_t refused = std::erase_if(expected.classes, [&](Class* klass) {
    if (sharesTarget || !klass->isSubtypeOf(required ? required : resolved->holder.get())) return true;
    if (!klass->isSubtypeOf(resolved->holder) || (info.klass && !klass->isSubtypeOf(info.klass))) return true;
    Method* target = selectMethod(klass, resolved);
    if (guardsAnyCall && expected.areMost && target->kind == MethodKind::Bytecode) return false;
    return !hasIntrinsic(target) && !inliner_.admit(target, arguments, *this);
  });
  if (expected.classes.size() == 2 &&
      selectMethod(expected.classes[0], resolved) == selectMethod(expected.classes[1], resolved)) {
    guess = selectMethod(expected.classes[0], resolved);
  } else if (!expected.classes.empty()) {
    return callExpected(resolved, arguments, expected.classes, expected.areMost && !refused, [&]() -> Value* {
      if (expected.areAll && !refused && maySpeculate()) {
        auto names = llvm::map_range(expected.classes, std::mem_fn(&Class::stableName));
        return exitToInterpreter("the receiver's class is always " + llvm::join(names, " or ")), nullptr;
      }
      return callSelected(resolved, required, arguments, nullptr);
    });
  }
  bool isWorthGuarding = guardsAnyCall && guess && guess == expected.selected && guess->kind == MethodKind::Bytecode;
  if (guess && !isWorthGuarding && !inliner_.admit(guess, arguments, *this)) guess = nullptr;
  // Without a guard, an inherited native such as hashCode would be called through the interpreter.
  if (!guess && narrowed->kind == MethodKind::Native && hasIntrinsic(narrowed)) guess = narrowed;
  return callSelected(resolved, required, arguments, guess);
}

/// Tests the receiver for each class in turn, which also settles the later calls on it.
Value* MethodTranslator::callExpected(Method* resolved, ArrayRef<Value*> arguments, ArrayRef<Class*> classes,
                                      bool areMost, FunctionRef<Value*()> otherwise) {
  if (classes.empty()) return otherwise();
  Class* klass = classes[0];
  return emitter_.choose(
      emitter_.isSame(classOf(emitter_, arguments[0]), emitter_.metadata(klass)), "expected",
      areMost && classes.size() == 1 ? Odds::Likely : Odds::Unknown,
      [&] {
        emitter_.known.facts.add({Fact::Kind::Exact, arguments[0], klass});
        return callMethod(selectMethod(klass, resolved), arguments);
      },
      [&] { return callExpected(resolved, arguments, classes.drop_front(), areMost, otherwise); });
}

Value* MethodTranslator::callSelected(Method* resolved, Class* required, ArrayRef<Value*> arguments, Method* guess) {
  Value* selected = selectTarget(emitter_, arguments[0], resolved, required);
  auto dispatch = [&] {
    RemarkScope remark(emitter_, RemarkKind::Call, resolved, {},
                       guess                             ? "dispatched, if the receiver selects another method"
                       : resolved->holder->isInterface() ? "dispatched through the interface table"
                                                         : "dispatched through the virtual table");
    Value* result = callEntry(emitter_, selected, resolved->returnType, arguments);
    return emitter_.known.declare(result, returnDescriptor(resolved->descriptor), resolved->holder);
  };
  if (!guess) return dispatch();
  Value* isGuess = emitter_.CreateICmpEQ(selected, emitter_.metadata(guess));
  bool isGuessSafe = guess->kind == MethodKind::Bytecode;
  if (isGuessSafe && loopDepth() && maySpeculate()) {
    emitter_.unless(isGuess, "unexpected", [&] { exitToInterpreter("the call always selects " + symbolName(guess)); });
    return callMethod(guess, arguments);
  }
  return emitter_.choose(
      isGuess, "expected", isGuessSafe ? Odds::Likely : Odds::Unknown, [&] { return callMethod(guess, arguments); },
      dispatch);
}

Value* MethodTranslator::callMethod(Method* target, ArrayRef<Value*> arguments) {
  if (target->kind >= MethodKind::InvokeBasic) return callThroughHandle(target, arguments);
  if (std::optional<Value*> result = emitIntrinsic({emitter_, target, arguments, this})) {
    remarkInlined(emitter_, target, "an intrinsic");
    emitter_.unit.symbols.noteInlined(target);
    return *result;
  }
  const FrameAnalysis* analysis = inliner_.admit(target, arguments, *this);
  if (!analysis) {
    RemarkScope remark(emitter_, RemarkKind::Call, target, {}, inliner_.refusal());
    return callEntry(emitter_, target, arguments);
  }
  remarkInlined(emitter_, target, inliner_.merit(target, arguments, *this));
  inliner_.charge(target);
  emitter_.unit.symbols.noteInlined(target);
  return MethodTranslator(emitter_, inliner_, target, *analysis, analysis->blocks()[0], this).translate(arguments);
}

Value* MethodTranslator::callThroughHandle(Method* linker, ArrayRef<Value*> arguments) {
  bool isBasic = linker->kind == MethodKind::InvokeBasic;
  bool dispatches = linker->kind == MethodKind::LinkToVirtual || linker->kind == MethodKind::LinkToInterface;
  Value* source = isBasic ? arguments[0] : arguments.consume_back();
  if (linker->kind != MethodKind::LinkToStatic) emitter_.requireNonNull(arguments[0]);

  Object* constant = emitter_.unit.symbols.objectOf(source);
  if (Object* inner = isBasic && emitter_.unit.request.aheadOfTime ? uncountedHandle(constant) : nullptr) {
    Merge::Values unwrapped(arguments);
    unwrapped[0] = emitter_.unit.symbols.object(inner);
    return callThroughHandle(linker, unwrapped);
  }
  Method* target = isBasic ? targetOfHandle(constant) : targetOfMember(constant);
  if (target && accepts(emitter_, target, linker->returnType, arguments)) {
    if (!dispatches || target->tableIndex < 0) return callMethod(target, arguments);
    return callVirtual(target, target->holder->isInterface() ? target->holder.get() : nullptr, arguments);
  }

  if (isBasic)
    source = loadField(emitter_, loadField(emitter_, source, known::handleForm.field()), known::formEntry.field());
  Value* method =
      loadField(emitter_, loadField(emitter_, source, known::memberMethod.field()), known::methodTarget.field());
  if (dispatches) method = selectTarget(emitter_, arguments[0], method);
  RemarkScope remark(emitter_, RemarkKind::Call, linker, {}, "the method handle is not a constant");
  return callEntry(emitter_, method, linker->returnType, arguments);
}

} // namespace jaot::codegen
