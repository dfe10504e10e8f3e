// How IR names the VM's things. IR holds no address, so it is deterministic and its hash can key a cache.
//
//   @"class java.lang.String"             a Class
//   @"method java.lang.String.length()I"  a Method
//   @"site Main.main([Ljava/…;)V@12"      the CallSite of an invokedynamic
//   @"pool Main#7"                        a PoolEntry
//   @"string hello", @"mirror Main", @"object java.util.HashMap"    constant objects, as compressed references
//
// Names belong to one module. Where two things would share one, as classes of two loaders may, the later gets a suffix.
#pragma once

#include "codegen/ir/Llvm.h"
#include "runtime/code/CompiledCode.h"
#include "runtime/model/MetadataOwner.h"

namespace jaot::codegen {

/// What a module's symbols and line numbers stand for. It outlives the IR, until the code is linked.
/// Only running VM threads make, change and destroy one.
struct Bindings {
  struct Target {
    /// Metadata or an entrypoint.
    uintptr_t address = 0;
    /// Or an object, which the collector keeps up to date.
    Object* object = nullptr;
  };

  struct AssumedField {
    const Target *holder, *value;
    size_t offset;
  };

  Bindings();
  ~Bindings();
  Bindings(const Bindings&) = delete;
  Bindings& operator=(const Bindings&) = delete;

  llvm::StringMap<Target> targets;
  /// A debug location's line is an index into this, plus 1.
  std::vector<InlineScope> positions;
  llvm::SmallSetVector<Method*, 8> inlinedMethods;
  /// The words of metadata that the code assumes, with their values.
  llvm::MapVector<const uint32_t*, uint32_t> assumedWords;
  std::vector<AssumedField> assumedFields;
  /// What the code will be freed with. Saved code has none.
  std::optional<OwnerHold> codeOwner;
};

constexpr const char* kMethodSymbolPrefix = "method ";

/// "java.lang.String.charAt(I)C", the name of the method's code.
std::string symbolName(const Method* method);

/// Asking twice for the same thing gives the same symbol. Nothing here is a safepoint.
class Symbols {
public:
  Symbols(llvm::Module& module, Bindings& bindings) : module_(module), bindings_(bindings) {}

  // Each of these is a `ptr` below 2 GB.
  llvm::Constant* of(const Class* klass);
  llvm::Constant* of(const Method* method);
  llvm::Constant* callSite(const Method* method, unsigned bci);
  llvm::Constant* body(const Method* method);
  llvm::Constant* pool(const RuntimePool* pool);
  llvm::Constant* poolEntry(RuntimePool* pool, unsigned index);
  /// Any other metadata.
  llvm::Constant* metadata(const void* address, const llvm::Twine& name);

  /// A compressed reference, null included. The object stays alive, and may move until the code is linked.
  llvm::Constant* object(Object* object);

  /// Makes the code depend on the set staying as it is: with this one member or, if that is null, with none.
  template <class T> void assume(const Sole<T>& set, const T* member) {
    // If it has changed since an earlier call, the earlier value stays, and makes the code stale.
    bindings_.assumedWords.try_emplace(&set.word, static_cast<uint32_t>(reinterpret_cast<uintptr_t>(member)));
  }
  /// Makes the code depend on a field keeping this value, which is not null, and gives its symbol.
  llvm::Constant* assumeField(Object* holder, size_t offset, Object* value);
  void noteInlined(Method* method) { bindings_.inlinedMethods.insert(method); }

  /// The object that a value names, at its present address; null if it is not one of these symbols.
  Object* objectOf(const llvm::Value* value) const;

private:
  llvm::GlobalVariable* declare(const llvm::Twine& name, unsigned addressSpace, Bindings::Target target);

  llvm::Module& module_;
  Bindings& bindings_;
  llvm::DenseMap<const void*, llvm::GlobalVariable*> metadata_;
  std::vector<std::pair<const Bindings::Target*, llvm::GlobalVariable*>> objects_;
};

} // namespace jaot::codegen
