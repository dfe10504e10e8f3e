// A loaded method. It lives in the metadata space.
#pragma once

#include "frontend/classfile/ClassFile.h"
#include "runtime/model/Root.h"

namespace jaot {

struct CompiledCode;
struct Method;
class Profile;

enum class MethodKind : uint8_t {
  Bytecode,
  Native,
  Abstract,
  // Table entries that stand for a failed selection, and throw when called.
  ConflictingDefaults,
  Inaccessible,
  // MethodHandle's intrinsics, with one Method for each descriptor. linkTo* take a MemberName last.
  InvokeBasic,
  LinkToStatic,
  LinkToSpecial,
  LinkToVirtual,
  LinkToInterface,
};

/// A link from an invokedynamic instruction, or from a call of a signature-polymorphic method, to the static
/// method that the class library chose for it. A non-null appendix is passed as a further, last argument.
struct CallSite {
  /// Null until linked, and written last.
  MetaPtr<Method> invoker;
  Root appendix;
  Root error;
  uint16_t bci = 0;
};

struct Method : MethodInfo {
  /// Compiled code calls this address, with the Method as `nest` and the arguments as a C function takes them:
  /// references compressed, small integers widened to 32 bits. It is `interpreterEntry()` while there is no code.
  uintptr_t entry = 0;
  MetaPtr<Class> holder;
  /// The code behind `entry`, or null.
  MetaPtr<CompiledCode> compiled;
  /// Counts interpreted calls and back edges, since they were last reported to the JIT.
  uint32_t heat = 0;
  /// Null until the method is warm.
  MetaPtr<Profile> profile;
  /// The place in the virtual table or, for an interface's method, in its interface table. -1 if never dispatched.
  int32_t tableIndex = -1;
  /// The one implementation that the classes loaded so far select for this method, if `hasManyTargets` is false.
  /// It is a guess to be guarded, since a later class may add another.
  MetaPtr<Method> soleTarget;
  /// Numbers the native methods from 1, for the tables of bindings that each process builds anew.
  uint32_t nativeIndex = 0;
  /// One for each invokedynamic instruction, by rising offset.
  std::span<CallSite> callSites;
  /// The BasicType of each argument, the receiver first.
  std::span<const BasicType> argumentTypes;
  uint16_t argumentSlots = 0;
  BasicType returnType = BasicType::Void;
  MethodKind kind = MethodKind::Bytecode;
  /// For the JIT's own use.
  uint8_t jitState = 0, reports = 0, recompilations = 0;
  bool hasManyTargets = false;
  bool isConstructor : 1 = false;
  // From the JDK's annotations. Every method of a hidden class is hidden from stack traces.
  bool isHidden : 1 = false, isCallerSensitive : 1 = false, forceInline : 1 = false, dontInline : 1 = false;

  bool isSynchronized() const { return is(kAccSynchronized); }
  CallSite& callSiteAt(unsigned bci) const;
  /// "java.lang.String.charAt(I)C".
  std::string qualifiedName() const;
  /// "char java.lang.String.charAt(int)", as HotSpot's messages have it.
  std::string externalName() const;
};

/// A method as `Method::externalName` shows it. The holder may be empty.
std::string externalMethodName(std::string_view holder, std::string_view name, std::string_view descriptor);

} // namespace jaot
