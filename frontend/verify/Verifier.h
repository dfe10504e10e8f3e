// Bytecode verification (JVMS §4.9 and §4.10).
#pragma once

#include "frontend/classfile/ClassFile.h"

#include <map>

namespace jaot {

/// The class being verified, and the classes around it as its loader sees them.
class TypeOracle {
public:
  /// The runtime's own notion of a class.
  using Handle = const void*;

  virtual Handle current() = 0;
  /// Loads a class (never an array) without linking it. Null means failure, and ends verification at once.
  virtual Handle load(std::string_view name) = 0;
  virtual std::string_view nameOf(Handle klass) = 0;
  /// Null for java/lang/Object.
  virtual Handle superclassOf(Handle klass) = 0;
  virtual bool isInterface(Handle klass) = 0;
  /// Whether the class is in the current class's run-time package.
  virtual bool isInCurrentPackage(Handle klass) = 0;
  /// A field or, for a descriptor that starts with '(', a method that this very class declares: its access flags.
  virtual std::optional<uint16_t> declaredAccess(Handle klass, NameAndType member) = 0;
  /// Whether the current class lists an interface of this name among its direct superinterfaces.
  virtual bool hasDirectInterface(std::string_view name) = 0;

protected:
  ~TypeOracle() = default;
};

/// Where and why code was rejected, in parts. A VerifyError's message has less of this for old class files.
struct VerifyFailure {
  std::optional<MethodInfo> method;
  unsigned bci = 0;
  std::string message, reason;
};

struct VerifiedClass {
  ConstantPool pool;
  /// As the class file spells it, so without a hidden class's suffix.
  std::string_view name;
  uint16_t majorVersion = 0;
  std::span<const MethodInfo> methods;
  /// If not null, gets the details of an error of the kind Verify.
  VerifyFailure* failure = nullptr;
};

/// Checks types against the StackMapTable from version 50, and infers them before that and as a fallback at 50.
/// The error's kind is Verify, ClassFormat, or Other when the oracle could not load a class.
Checked<> verifyClass(const VerifiedClass& klass, TypeOracle& oracle);

/// Types as source code has them. The name is empty for an unusable slot, and for the upper one of a long or double.
struct FrameTypes {
  std::vector<std::string> locals, stack;
};

struct InstructionTypes {
  FrameTypes before, after;
};

/// Stands for an instruction before the first, whose `after` has the arguments.
constexpr unsigned kMethodEntry = ~0U;

using SubtypeTest = FunctionRef<bool(TypeOracle::Handle sub, TypeOracle::Handle super)>;

/// Infers the types at each reachable offset of a method that has been verified, whatever its version. A class that
/// the oracle cannot load merges to Object.
Checked<std::map<unsigned, InstructionTypes>> inferFrameTypes(const VerifiedClass& klass, TypeOracle& oracle,
                                                              const MethodInfo& method, SubtypeTest isSubtype);

} // namespace jaot
