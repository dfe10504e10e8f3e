// The verifier's types (JVMS §4.10.1.2). Classes are compared by name, and loaded only where names do not settle it.
#pragma once

#include "frontend/verify/Verifier.h"

#include <deque>
#include <unordered_map>

namespace jaot::verify {

struct Type {
  enum Kind : uint8_t {
    Top,
    Int,
    Float,
    Long,
    Double,
    /// The upper slot of a long or double.
    SecondHalf,
    ReturnAddress,
    UninitializedThis,
    Uninitialized,
    Null,
    /// A class, interface or array.
    Named,
  };

  Kind kind : 8;
  /// A name's number, the offset of a `new`, or the offset of a subroutine.
  unsigned data : 24;

  constexpr Type(Kind kind = Top, unsigned data = 0) : kind(kind), data(data) {}
  bool operator==(const Type&) const = default;
  bool isTwoSlots() const { return kind == Long || kind == Double; }
  bool isInitializedReference() const { return kind >= Null; }
  bool isReference() const { return kind >= UninitializedThis; }
};

class TypeSystem {
public:
  TypeSystem(const VerifiedClass& klass, TypeOracle& oracle);

  /// `name` is as in a Class constant, and must outlive this object.
  Type named(std::string_view name);
  Type ofClassConstant(unsigned index);
  /// Top for void.
  Type ofDescriptor(std::string_view descriptor);
  Type arrayOf(Type component);
  Type componentOf(Type array) { return ofDescriptor(nameOf(array).substr(1)); }
  /// Empty unless the type is Named.
  std::string_view nameOf(Type type) const { return type.kind == Type::Named ? names_[type.data].text : ""; }
  bool isArray(Type type) const { return nameOf(type).starts_with('['); }
  bool isReferenceArray(Type type) const { return nameOf(type).starts_with("[L") || nameOf(type).starts_with("[["); }
  std::string describe(Type type) const;

  /// Any class may stand for an interface, except that Object may not in order to reach a protected member.
  bool isAssignable(Type from, Type to, bool forProtectedAccess = false);
  /// The nearest common supertype, or Top.
  Type merge(Type a, Type b);
  /// Whether this is a proper superclass of the current class.
  bool isSuperclass(Type type) { return findSuperclass(type) != nullptr; }
  /// Whether `holder` is a superclass in which the member resolves to a protected one of another package.
  bool isProtectedElsewhere(Type holder, NameAndType member);
  /// After a class has failed to load, no more are loaded and answers mean nothing.
  bool loadFailed() const { return loadFailed_; }

  const VerifiedClass& klass;
  TypeOracle& oracle;
  Type object, throwable, current, superclass;
  /// HotSpot's inference, unlike its type checker, lets an array of primitives stand for any interface.
  bool primitiveArraysFitInterfaces = false;
  /// Set when types are inferred for display, in code that has been verified. Then classes are loaded only to merge,
  /// and a merge keeps an interface only if both sides have it, which verification need not care about.
  std::optional<SubtypeTest> exactSubtypeTest;

private:
  struct Name {
    std::string_view text;
    TypeOracle::Handle loaded = nullptr;
  };

  TypeOracle::Handle load(Type type);
  Type mergeExactly(Type a, Type b, SubtypeTest isSubtype);
  Type commonSuperclass(Type a, TypeOracle::Handle first, TypeOracle::Handle second);
  TypeOracle::Handle findSuperclass(Type type);
  bool isSubclass(TypeOracle::Handle sub, TypeOracle::Handle super);

  std::vector<Name> names_;
  std::unordered_map<std::string_view, unsigned> numbers_;
  std::deque<std::string> madeNames_;
  std::vector<Type> constants_;
  bool loadFailed_ = false;
};

} // namespace jaot::verify
