// Turns compressed references into the 32-bit integers that they are, wherever LLVM would treat them otherwise.
#include "codegen/lower/Lowering.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>

namespace jaot::codegen {
namespace {

/// LLVM puts a symbol in a comparison or a store as an immediate only if it knows that its value fits.
void setBits(llvm::GlobalVariable& symbol, unsigned bits) {
  symbol.setMetadata(
      llvm::LLVMContext::MD_absolute_symbol,
      llvm::MDBuilder(symbol.getContext()).createRange(llvm::APInt(64, 0), llvm::APInt::getOneBitSet(64, bits)));
}

/// A constant object's symbol has the compressed reference for its address. It moves to the ordinary address space,
/// the only one in which x86 can name a symbol.
void expandConstants(Unit& unit) {
  llvm::SmallVector<llvm::Constant*> objects;
  for (llvm::GlobalVariable& global : unit.module.globals())
    if (isReference(&global))
      objects.push_back(&global);
    else if (global.isDeclaration())
      setBits(global, 31);
  // A cast of a symbol is a constant expression, and must be expanded like any other cast.
  llvm::convertUsersOfConstantsToInstructions(objects);
  llvm::IRBuilder<> builder(unit.context);
  for (llvm::Constant* constant : objects) {
    auto* object = llvm::cast<llvm::GlobalVariable>(constant);
    auto* symbol = new llvm::GlobalVariable(unit.module, builder.getInt8Ty(), /*isConstant=*/false,
                                            llvm::GlobalValue::ExternalLinkage, nullptr);
    symbol->setDSOLocal(true);
    setBits(*symbol, 32);
    symbol->takeName(object);
    object->replaceAllUsesWith(
        builder.CreateIntToPtr(builder.CreatePtrToInt(symbol, builder.getInt32Ty()), unit.referenceType()));
    object->eraseFromParent();
  }
}

// LLVM widens a 32-bit pointer when it passes or returns one, and counts on its callers to do so too. The VM's
// convention is that of an int, whose upper half may hold anything.

llvm::FunctionType* withIntegers(Unit& unit, llvm::FunctionType* type) {
  auto convert = [&](llvm::Type* part) { return part == unit.referenceType() ? unit.valueType(BasicType::Int) : part; };
  return llvm::FunctionType::get(convert(type->getReturnType()), llvm::map_to_vector(type->params(), convert), false);
}

void passIntegers(Unit& unit, llvm::CallBase& call) {
  llvm::FunctionType* type = withIntegers(unit, call.getFunctionType());
  if (type == call.getFunctionType()) return;
  llvm::IRBuilder<> builder(&call);
  llvm::AttributeList attributes =
      call.getAttributes().removeAttributesAtIndex(unit.context, llvm::AttributeList::ReturnIndex);
  for (llvm::Use& argument : call.args()) {
    if (!isReference(argument)) continue;
    argument.set(builder.CreatePtrToInt(argument, builder.getInt32Ty()));
    attributes = attributes.removeParamAttributes(unit.context, call.getArgOperandNo(&argument));
  }
  call.setAttributes(attributes);
  llvm::Instruction* result = nullptr;
  if (isReference(&call) && !call.use_empty()) {
    auto place = call.isTerminator() ? splitAfter(&call)->begin() : std::next(call.getIterator());
    result = new llvm::IntToPtrInst(builder.getInt32(0), call.getType(), "", place);
    result->setDebugLoc(call.getDebugLoc());
    call.replaceAllUsesWith(result);
  }
  call.dropPoisonGeneratingMetadata();
  call.mutateFunctionType(type);
  if (result) result->setOperand(0, &call);
}

void receiveIntegers(Unit& unit) {
  llvm::Function* old = unit.function;
  llvm::FunctionType* type = withIntegers(unit, old->getFunctionType());
  if (type == old->getFunctionType()) return;
  llvm::Function* function = llvm::Function::Create(type, old->getLinkage(), "", unit.module);
  function->copyAttributesFrom(old);
  function->setAttributes(llvm::AttributeList::get(unit.context, old->getAttributes().getFnAttrs(), {}, {}));
  function->copyMetadata(old, 0);
  function->takeName(old);
  function->splice(function->begin(), old);

  llvm::IRBuilder<> builder(&function->getEntryBlock(), function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (auto [from, to] : llvm::zip(old->args(), function->args())) {
    llvm::Value* value = isReference(&from) ? builder.CreateIntToPtr(&to, from.getType()) : &to;
    value->takeName(&from);
    from.replaceAllUsesWith(value);
  }
  if (old->getReturnType() == unit.referenceType()) {
    for (llvm::BasicBlock& block : *function) {
      auto* exit = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator());
      if (!exit) continue;
      builder.SetInsertPoint(exit);
      exit->setOperand(0, builder.CreatePtrToInt(exit->getReturnValue(), builder.getInt32Ty()));
    }
  }
  old->replaceAllUsesWith(function);
  old->eraseFromParent();
  unit.function = function;
}

} // namespace

void expandReferences(Unit& unit) {
  expandConstants(unit);
  llvm::SmallVector<llvm::CallBase*, 32> calls;
  for (llvm::Instruction& instruction : llvm::instructions(unit.function))
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      if (!call->isInlineAsm() && !llvm::isa<llvm::IntrinsicInst>(call)) calls.push_back(call);
  for (llvm::CallBase* call : calls) passIntegers(unit, *call);
  receiveIntegers(unit);
}

} // namespace jaot::codegen
