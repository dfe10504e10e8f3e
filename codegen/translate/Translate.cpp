#include "codegen/translate/Intrinsics.h"
#include "codegen/translate/MethodTranslator.h"

namespace jaot::codegen {
namespace {

Merge::Values describeArguments(Emitter& emitter, const Method* method) {
  Merge::Values arguments;
  for (llvm::Argument& argument : emitter.unit.function->args()) arguments.push_back(&argument);
  if (!method->isStatic()) {
    emitter.known.describe(arguments[0], {.klass = method->holder, .isNonNull = true});
    emitter.unit.function->addParamAttr(0, llvm::Attribute::NonNull);
  }
  // Bytecode may pass any int for a boolean, so only references are described.
  for (auto [index, descriptor] : llvm::enumerate(parameterDescriptors(method->descriptor)))
    if (Value* argument = arguments[index + !method->isStatic()]; isReference(argument))
      emitter.known.declare(argument, descriptor, method->holder);
  return arguments;
}

/// The calls of an intrinsic belong to no frame of the method that it replaces.
struct NoFrame final : Activation {
  Position position() override { return InlineScope::kOutermost; }
  BasicBlock* landingPad() override { return nullptr; }
};

/// For callers that do not inline the intrinsic themselves. Gives false, with nothing emitted, if it depends on the
/// caller. Otherwise the paths that need a method's bytecode, if there are any, lead to `body`.
bool emitOwnIntrinsic(Emitter& emitter, ArrayRef<Value*> arguments, Merge* body) {
  Method* method = emitter.unit.request.method;
  if (method->isCallerSensitive) return false;
  NoFrame noFrame;
  llvm::SaveAndRestore<Activation*> activation(emitter.activation, &noFrame);
  IntrinsicResult result = emitIntrinsic({emitter, method, arguments, nullptr, body});
  if (!result) return false;
  if (*result)
    emitter.CreateRet(*result);
  else
    emitter.CreateRetVoid();
  emitter.ClearInsertionPoint();
  return true;
}

Checked<> translateNative(Unit& unit) {
  Emitter emitter(unit);
  if (!emitOwnIntrinsic(emitter, describeArguments(emitter, unit.request.method), nullptr))
    return Error{"it has no intrinsic that suits every caller", Error::Kind::Declined};
  emitter.finish();
  return {};
}

} // namespace

Checked<> translate(Unit& unit) {
  Method* method = unit.request.method;
  if (method->kind == MethodKind::Native && hasIntrinsic(method)) return translateNative(unit);
  if (method->kind != MethodKind::Bytecode) return Error{"it has no bytecode"};
  FrameAnalysis analysis = TRY(FrameAnalysis::run(method->pool(), method->info()));

  bool isReplacement = unit.request.osrBci >= 0;
  const BytecodeBlock* entry = isReplacement ? analysis.blockAt(unit.request.osrBci) : analysis.blocks().data();
  // A subroutine is translated once for each jsr, and nothing here says which one has run.
  if (!entry) return Error{"its loop is inside a subroutine", Error::Kind::Declined};
  if (isReplacement &&
      (std::cmp_not_equal(entry->start, unit.request.osrBci) || !analysis.entryFrame(*entry).stack.empty()))
    return Error{concat("its loop at offset ", unit.request.osrBci, " cannot be entered")};

  Emitter emitter(unit);
  Inliner inliner(emitter);
  MethodTranslator translator(emitter, inliner, method, analysis, *entry, nullptr);
  if (isReplacement) {
    translator.translateFromLoop(unit.function->getArg(0));
  } else {
    Merge::Values arguments = describeArguments(emitter, method);
    Merge body(emitter, "body");
    if (emitOwnIntrinsic(emitter, arguments, &body) && body.isWaiting()) body.enter();
    if (emitter.isReachable()) translator.translate(arguments);
  }
  emitter.finish();
  return {};
}

} // namespace jaot::codegen
