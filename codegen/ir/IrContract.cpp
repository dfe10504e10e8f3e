#include "codegen/ir/IrContract.h"

#include "runtime/base/Options.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace jaot::codegen {
namespace {

using enum EntrypointKind;
using enum EntrypointType;
using Type = EntrypointType;

struct Signature {
  const char* symbol;
  EntrypointKind kind;
  Type result;
  Type parameters[7];
};

constexpr Signature kSignatures[] = {
#define ENTRYPOINT(name, kind, result, ...) {"jaot." #name, kind, result, {__VA_ARGS__}},
#include "runtime/code/Entrypoints.def"
};

constexpr Signature kOperations[kOperationCount] = {
    {"jaot.newInstance", Throws, Obj, {Ptr, I64}},
    {"jaot.newArray", Throws, Obj, {Ptr, I64, I32}},
    {"jaot.keepAlive", Leaf, Void, {Obj}},
    {"jaot.holdLocal", Leaf, Void, {I32, Obj}},
    {"jaot.releaseLocal", Leaf, I32, {I32}},
    {"jaot.freeze", Leaf, Void, {Obj}},
    {"jaot.isWithdrawn", Leaf, I1, {}},
    {"jaot.isWithdrawnFor", Pure, I1, {Obj}},
};

llvm::Type* typeOf(llvm::LLVMContext& context, Type type) {
  switch (type) {
  case I1: return llvm::Type::getInt1Ty(context);
  case I32: return llvm::Type::getInt32Ty(context);
  case I64: return llvm::Type::getInt64Ty(context);
  case F32: return llvm::Type::getFloatTy(context);
  case F64: return llvm::Type::getDoubleTy(context);
  case Obj: return llvm::PointerType::get(context, kReferenceSpace);
  case Ptr: return llvm::PointerType::get(context, 0);
  default: return llvm::Type::getVoidTy(context);
  }
}

llvm::Function* declare(llvm::Module& module, const Signature& signature) {
  llvm::LLVMContext& context = module.getContext();
  llvm::SmallVector<llvm::Type*> parameters;
  for (const Type* type = signature.parameters; *type != End; ++type) parameters.push_back(typeOf(context, *type));
  auto* function = llvm::Function::Create(llvm::FunctionType::get(typeOf(context, signature.result), parameters, false),
                                          llvm::GlobalValue::ExternalLinkage, signature.symbol, module);
  function->setDSOLocal(true);
  llvm::AttrBuilder attributes(context);
  if (signature.kind <= Leaf) attributes.addAttribute(kLeafAttribute);
  if (signature.kind <= Reads)
    attributes.addMemoryAttr(signature.kind == Pure ? llvm::MemoryEffects::none() : llvm::MemoryEffects::readOnly());
  if (signature.kind <= Stops)
    attributes.addAttribute(llvm::Attribute::NoUnwind).addAttribute(llvm::Attribute::WillReturn);
  if (signature.kind == Raises) attributes.addAttribute(llvm::Attribute::NoReturn).addAttribute(llvm::Attribute::Cold);
  function->addFnAttrs(attributes);
  if (signature.kind == Polls) function->setCallingConv(llvm::CallingConv::PreserveMost);
  return function;
}

void describeEffects(llvm::Function& function, Entrypoint entrypoint) {
  switch (entrypoint) {
  case Entrypoint::copyBytes:
  case Entrypoint::fillBytes: function.setOnlyAccessesArgMemory(); break;
  case Entrypoint::copyReferences:
  case Entrypoint::identityHash: function.setOnlyAccessesInaccessibleMemOrArgMem(); break;
  case Entrypoint::checkStack:
  case Entrypoint::poll:
  case Entrypoint::initializeClass:
  case Entrypoint::linkCallSite:
  case Entrypoint::rematerialize:
  case Entrypoint::resumeInInterpreter: function.addFnAttr(llvm::Attribute::Cold); break;
  default: break;
  }
}

/// Locations need a subprogram, but its unit asks for no debug information: their lines are read from machine code.
llvm::DISubprogram* makeSubprogram(llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  auto* file = llvm::DIFile::get(context, "positions", "");
  auto* unit = llvm::DICompileUnit::getDistinct(context, llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_Java), file,
                                                "", false, "", 0, "", llvm::DICompileUnit::NoDebug, nullptr, nullptr,
                                                nullptr, nullptr, nullptr, 0, true, false,
                                                llvm::DICompileUnit::DebugNameTableKind::None, false, "", "");
  module.getOrInsertNamedMetadata("llvm.dbg.cu")->addOperand(unit);
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  auto* type = llvm::DISubroutineType::get(context, llvm::DINode::FlagZero, 0, llvm::MDTuple::get(context, {}));
  return llvm::DISubprogram::getDistinct(context, file, "", "", file, 1, type, 1, nullptr, 0, 0, llvm::DINode::FlagZero,
                                         llvm::DISubprogram::SPFlagDefinition, unit);
}

} // namespace

Unit::Unit(const CompileRequest& request, Bindings& bindings, std::string_view features)
    : request(request), module("", context), symbols(module, bindings), bindings_(bindings), features_(features) {
  context.setDiscardValueNames(!request.isInspected);
  module.setTargetTriple(llvm::Triple(kTriple));
  module.setDataLayout(kDataLayout);

  llvm::FunctionType* call = callType(request.method);
  auto* type = llvm::FunctionType::get(call->getReturnType(), call->params().drop_front(), false);
  std::string name = symbolName(request.method);
  // LLVM keeps such names for its intrinsics.
  if (name.starts_with("llvm.")) name.insert(0, "code ");
  if (request.osrBci >= 0) {
    type = llvm::FunctionType::get(typeOf(context, I64), {typeOf(context, Ptr)}, false);
    name += concat(" from ", request.osrBci);
  }
  function = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, name, module);
  function->setDSOLocal(true);
  llvm::AttrBuilder attributes(context);
  attributes.addAttribute("frame-pointer", "all").addAttribute("disable-tail-calls", "true");
  attributes.addAttribute("no-realign-stack").addAttribute("no-builtins");
  if (vmOptions.stressesWithdrawal && !request.aheadOfTime) attributes.addAttribute(kStressAttribute);
  function->addFnAttrs(attributes);
  function->setPersonalityFn(declare(module, {"jaot.personality", Throws, Void, {}}));
  function->setSubprogram(makeSubprogram(module));
  position(request.method, std::max(request.osrBci, 0));
}

llvm::Type* Unit::valueType(BasicType type) {
  switch (type) {
  case BasicType::Void: return llvm::Type::getVoidTy(context);
  case BasicType::Long: return llvm::Type::getInt64Ty(context);
  case BasicType::Float: return llvm::Type::getFloatTy(context);
  case BasicType::Double: return llvm::Type::getDoubleTy(context);
  case BasicType::Reference: return referenceType();
  default: return llvm::Type::getInt32Ty(context);
  }
}

llvm::FunctionType* Unit::callType(const Method* method) {
  llvm::SmallVector<llvm::Type*, 8> parameters{typeOf(context, Ptr)};
  for (BasicType type : method->argumentTypes) parameters.push_back(valueType(type));
  return llvm::FunctionType::get(valueType(method->returnType), parameters, false);
}

llvm::Function* entrypointIn(llvm::Module& module, Entrypoint entrypoint) {
  llvm::Function* declaration = declared(module, entrypoint);
  if (!declaration) {
    declaration = declare(module, kSignatures[static_cast<size_t>(entrypoint)]);
    describeEffects(*declaration, entrypoint);
  }
  return declaration;
}

llvm::Function* declared(const llvm::Module& module, Entrypoint entrypoint) {
  return module.getFunction(kSignatures[static_cast<size_t>(entrypoint)].symbol);
}

llvm::Function* declared(const llvm::Module& module, Operation operation) {
  return module.getFunction(kOperations[static_cast<size_t>(operation)].symbol);
}

llvm::Function* Unit::operation(Operation operation) {
  llvm::Function* declaration = declared(operation);
  if (declaration) return declaration;
  declaration = declare(module, kOperations[static_cast<size_t>(operation)]);
  if (operation == Operation::KeepAlive) return declaration;
  if (operation == Operation::IsWithdrawnFor) {
    declaration->addFnAttr(llvm::Attribute::Speculatable);
    declaration->addParamAttr(0, llvm::Attribute::getWithCaptureInfo(context, llvm::CaptureInfo::none()));
    return declaration;
  }
  // Two calls merged into one would name no single local.
  if (operation == Operation::HoldLocal || operation == Operation::ReleaseLocal)
    declaration->addFnAttr(llvm::Attribute::NoMerge);
  // LLVM removes a call that only writes to an object along with that object.
  if (operation == Operation::HoldLocal || operation == Operation::Freeze) {
    declaration->setMemoryEffects(llvm::MemoryEffects::argMemOnly(llvm::ModRefInfo::Mod));
    declaration->addParamAttr(declaration->arg_size() - 1,
                              llvm::Attribute::getWithCaptureInfo(context, llvm::CaptureInfo::none()));
    return declaration;
  }
  declaration->setOnlyAccessesInaccessibleMemory();
  if (operation == Operation::ReleaseLocal || operation == Operation::IsWithdrawn) return declaration;
  llvm::AttrBuilder attributes(context);
  attributes.addAllocKindAttr(llvm::AllocFnKind::Alloc | llvm::AllocFnKind::Zeroed).addAllocSizeAttr(1, std::nullopt);
  attributes.addAttribute("alloc-family", "java");
  declaration->addFnAttrs(attributes);
  declaration->addRetAttr(llvm::Attribute::NoAlias);
  declaration->addRetAttr(llvm::Attribute::NonNull);
  return declaration;
}

llvm::Constant* Unit::threadField(size_t offset) {
  return llvm::ConstantExpr::getIntToPtr(llvm::ConstantInt::get(typeOf(context, I64), offset),
                                         llvm::PointerType::get(context, kThreadSpace));
}

Position Unit::position(Method* method, unsigned bci, Position caller) {
  if (hasTooManyPositions()) return 0;
  auto [entry, isNew] = positions_.try_emplace({method, bci << 16 | caller}, bindings_.positions.size());
  if (isNew) bindings_.positions.push_back({method, static_cast<uint16_t>(bci), caller});
  return entry->second;
}

llvm::DebugLoc Unit::location(Position position, unsigned column) {
  return llvm::DILocation::get(context, position + 1, column, function->getSubprogram());
}

llvm::DebugLoc withRole(const llvm::DebugLoc& location, Role role) {
  if (!location) return {};
  return llvm::DILocation::get(location->getContext(), location.getLine(), static_cast<unsigned>(role),
                               location->getScope(), /*InlinedAt=*/nullptr, /*ImplicitCode=*/true);
}

Role roleOf(const llvm::DebugLoc& location) {
  return location && location->isImplicitCode() ? static_cast<Role>(location.getCol()) : Role::None;
}

uintptr_t runtimeAddressOf(llvm::StringRef symbol) {
  if (symbol == "memcpy" || symbol == "memmove") return addressOf(Entrypoint::copyBytes);
  if (symbol == "memset") return addressOf(Entrypoint::fillBytes);
  if (symbol == "fmodf") return addressOf(Entrypoint::remainderFloat);
  if (symbol == "fmod") return addressOf(Entrypoint::remainderDouble);
  for (const Signature& signature : kSignatures)
    if (symbol == signature.symbol) return addressOf(static_cast<Entrypoint>(&signature - kSignatures));
  return 0;
}

} // namespace jaot::codegen
