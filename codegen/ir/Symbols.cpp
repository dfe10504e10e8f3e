#include "codegen/ir/Symbols.h"

#include "codegen/ir/IrContract.h"
#include "runtime/base/Mutex.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/linking/Resolution.h"

namespace jaot::codegen {
namespace {

constexpr int32_t kLongestQuotedString = 40;

constinit Mutex liveBindingsLock{"live bindings"};
llvm::DenseSet<Bindings*> liveBindings;

void visitConstants(RootSet::Visitor visit) {
  for (Bindings* bindings : liveBindings)
    for (auto& [name, target] : bindings->targets)
      if (target.object) target.object = visit(target.object);
}

std::string describe(Object* object) {
  Class* klass = object->klass;
  if (klass->kind == ClassKind::Mirror) return "mirror " + static_cast<Mirror*>(object)->reflected->stableName();
  if (klass == known::string.get() && stringLength(object) <= kLongestQuotedString)
    return "string " + toModifiedUtf8(object);
  return "object " + klass->stableName();
}

} // namespace

std::string symbolName(const Method* method) {
  return concat(method->holder->stableName(), '.', method->name, method->descriptor);
}

Bindings::Bindings() {
  static RootSet constants(RootSet::Strength::Strong, visitConstants);
  std::lock_guard guard(liveBindingsLock);
  liveBindings.insert(this);
}

Bindings::~Bindings() {
  std::lock_guard guard(liveBindingsLock);
  liveBindings.erase(this);
}

llvm::GlobalVariable* Symbols::declare(const llvm::Twine& name, unsigned addressSpace, Bindings::Target target) {
  auto* symbol = new llvm::GlobalVariable(module_, llvm::Type::getInt8Ty(module_.getContext()), /*isConstant=*/false,
                                          llvm::GlobalValue::ExternalLinkage, nullptr, name, nullptr,
                                          llvm::GlobalValue::NotThreadLocal, addressSpace);
  symbol->setDSOLocal(true);
  bindings_.targets[symbol->getName()] = target;
  return symbol;
}

llvm::Constant* Symbols::metadata(const void* address, const llvm::Twine& name) {
  llvm::GlobalVariable*& symbol = metadata_[address];
  if (!symbol) symbol = declare(name, 0, {.address = reinterpret_cast<uintptr_t>(address)});
  return symbol;
}

llvm::Constant* Symbols::of(const Class* klass) {
  if (llvm::Constant* symbol = metadata_.lookup(klass)) return symbol;
  return metadata(klass, "class " + klass->stableName());
}

llvm::Constant* Symbols::of(const Method* method) {
  if (llvm::Constant* symbol = metadata_.lookup(method)) return symbol;
  return metadata(method, kMethodSymbolPrefix + symbolName(method));
}

llvm::Constant* Symbols::callSite(const Method* method, unsigned bci) {
  return metadata(&method->callSiteAt(bci), concat("site ", symbolName(method), '@', bci));
}

llvm::Constant* Symbols::body(const Method* method) { return metadata(method->body, "body " + symbolName(method)); }

llvm::Constant* Symbols::pool(const RuntimePool* pool) { return metadata(pool, "pool " + pool->holder->stableName()); }

llvm::Constant* Symbols::poolEntry(RuntimePool* pool, unsigned index) {
  return metadata(&pool->entry(index), concat("pool ", pool->holder->stableName(), '#', index));
}

llvm::Constant* Symbols::object(Object* object) {
  if (!object) return llvm::ConstantPointerNull::get(llvm::PointerType::get(module_.getContext(), kReferenceSpace));
  for (auto [target, symbol] : objects_)
    if (target->object == object) return symbol;
  llvm::GlobalVariable* symbol = declare(describe(object), kReferenceSpace, {.object = object});
  objects_.emplace_back(&bindings_.targets[symbol->getName()], symbol);
  return symbol;
}

llvm::Constant* Symbols::assumeField(Object* holder, size_t offset, Object* value) {
  auto targetOf = [&](Object* each) { return &bindings_.targets[object(each)->getName()]; };
  bindings_.assumedFields.push_back({targetOf(holder), targetOf(value), offset});
  return object(value);
}

Object* Symbols::objectOf(const llvm::Value* value) const {
  return llvm::isa<llvm::GlobalVariable>(value) ? bindings_.targets.lookup(value->getName()).object : nullptr;
}

} // namespace jaot::codegen
