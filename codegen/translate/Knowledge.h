// What the translator knows about values, so that it can leave checks out and choose the targets of calls.
#pragma once

#include "codegen/ir/IrContract.h"
#include "runtime/linking/Loading.h"

#include <llvm/Support/SaveAndRestore.h>

namespace jaot::codegen {

using llvm::ArrayRef;
using llvm::BasicBlock;
using llvm::Twine;
using llvm::Value;

/// What is true of a reference.
struct ReferenceInfo {
  /// If not null, the object is an instance of this.
  Class* klass = nullptr;
  bool isExact = false, isNonNull = false;
  /// For a constant array: how many levels of elements keep their value once it is not zero.
  uint8_t stableDimensions = 0;
  /// For an array that this function makes.
  Value* length = nullptr;
};

/// Something that a check has established on every path to the present point.
struct Fact {
  enum class Kind : uint8_t {
    NonNull,     // subject: a reference
    Instance,    // subject: a reference, which may be null; detail: a Class
    Exact,       // subject: a reference; detail: its very Class
    Length,      // subject: an array; detail: its length
    InBounds,    // subject: an array; detail: an index
    Locked,      // subject: a reference whose monitor this thread holds
    Tested,      // subject: a reference for which the code's assumptions are known to hold
    Initialized, // subject: a Class
    Confirmed,   // subject: a Class; detail: an adopted class whose loader gives that for its name
  };
  Kind kind;
  void *subject, *detail = nullptr;

  bool operator==(const Fact&) const = default;
};

class Facts {
public:
  bool has(const Fact& fact) const { return llvm::is_contained(facts_, fact); }
  void add(const Fact& fact);
  void forget(Fact::Kind kind) {
    std::erase_if(facts_, [=](const Fact& fact) { return fact.kind == kind; });
  }
  void intersect(const Facts& other);
  auto about(Fact::Kind kind, void* subject) const {
    return llvm::make_filter_range(facts_,
                                   [=](const Fact& fact) { return fact.kind == kind && fact.subject == subject; });
  }

private:
  std::vector<Fact> facts_;
};

class Knowledge {
public:
  explicit Knowledge(const Symbols& symbols) : symbols_(symbols) {}

  /// Records what holds wherever the value is available, and returns the value.
  Value* describe(Value* reference, ReferenceInfo info);
  /// The same for a value of a type that `user` names. Only a class that is loaded already counts.
  Value* declare(Value* value, std::string_view descriptor, const Class* user);

  void recordField(Value* value, const Field* field) { fields_[value] = field; }
  /// The field that a value was loaded from, or null.
  const Field* fieldOf(Value* value) const { return fields_.lookup(value); }

  /// Records that an int is 0 or 1, and returns it.
  Value* describeBoolean(Value* value);
  bool isBoolean(Value* value) const;

  ReferenceInfo of(Value* reference) const { return of(reference, facts); }
  ReferenceInfo of(Value* reference, const Facts& where) const;
  Class* exactClassOf(Value* reference) const;
  /// Whether the object, if there is one, is an instance of the class; nothing where only a test can tell.
  std::optional<bool> isInstance(Value* reference, Class* klass) const;

  void learnNonNull(Value* reference);
  void learnInstance(Value* reference, Class* klass);
  /// Records that a condition is true only if the reference is a non-null instance of the class.
  void recordTypeTest(Value* condition, Value* reference, Class* klass) { typeTests_[condition] = {reference, klass}; }
  /// Learns what follows from the outcome of a null test or type test.
  void assume(Value* condition, bool outcome);

  /// Those of the present point.
  Facts facts;

private:
  const Symbols& symbols_;
  llvm::DenseMap<Value*, ReferenceInfo> references_;
  llvm::DenseMap<Value*, const Field*> fields_;
  llvm::DenseSet<Value*> booleans_;
  llvm::DenseMap<Value*, std::pair<Value*, Class*>> typeTests_;
};

inline bool isNullConstant(const Value* value) { return llvm::isa<llvm::ConstantPointerNull>(value); }
inline bool takesTwoSlots(const Value* value) {
  return value->getType()->isIntegerTy(64) || value->getType()->isDoubleTy();
}

/// Only the boot loader's classes get special treatment by name.
inline bool isTrusted(const Class* klass) { return klass->loader->isBoot(); }
/// Whether no other class can be a subtype.
bool isLeafClass(Class* klass);
/// What is true of a value that is either of two.
ReferenceInfo either(const ReferenceInfo& first, const ReferenceInfo& second);

} // namespace jaot::codegen
