// A loaded method. It lives in the metadata space.
#pragma once

#include "runtime/model/Member.h"
#include "runtime/model/MethodBody.h"
#include "runtime/model/Sole.h"
#include "runtime/model/TierReason.h"

namespace jaot {

struct CompiledCode;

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

constexpr unsigned kNativeIndexBits = 20;

/// What stays the same about a method whatever its bytecode. Merely running the method writes nothing here.
struct Method : Member {
  uint16_t argumentSlots = 0;
  /// What new calls run.
  MetaPtr<MethodBody> body = &originalBody;
  /// Compiled code calls this address, with the Method as `nest` and the arguments as a C function takes them:
  /// references compressed, small integers widened to 32 bits. It is `interpreterEntry()` while there is no code.
  uintptr_t entry = 0;
  MetaPtr<Class> holder;
  /// The code behind `entry`, or null.
  MetaPtr<CompiledCode> compiled;
  /// The newest baseline code that this process has made for it, or null. It is kept while better code is in use.
  MetaPtr<CompiledCode> baseline;
  /// The place in the virtual table or, for an interface's method, in its interface table. -1 if never dispatched.
  int32_t tableIndex = -1;
  /// The body that the class was loaded with. It lies here, so that a call reads no further page.
  [[no_unique_address]] MethodBody originalBody;
  BasicType returnType = BasicType::Void;
  MethodKind kind = MethodKind::Bytecode;
  /// What a call of this method selects, in the classes loaded so far.
  Sole<Method> targets;
  /// The BasicType of each argument, the receiver first.
  MetaSpan<const BasicType> argumentTypes;
  /// Its row of library/jdk/Intrinsics.def, counted from 1; 0 if it has none.
  uint8_t intrinsic = 0;
  TierReason tierReason = TierReason::NotReached;
  /// Numbers the native methods from 1, for the tables of bindings that each process builds anew.
  uint32_t nativeIndex : kNativeIndexBits = 0;
  bool isConstructor : 1 = false, isClassInitializer : 1 = false;
  /// The entry of a LambdaForm that the library has yet to compile to bytecode.
  bool interpretsLambdaForm : 1 = false;
  // From the JDK's annotations. Every method of a hidden class is hidden from stack traces.
  bool isHidden : 1 = false, isCallerSensitive : 1 = false, forceInline : 1 = false, dontInline : 1 = false;
  /// A copy that only finishes the frames of a body that has been redefined. It is not among its holder's methods.
  bool isObsolete : 1 = false;
  /// A debugger must see each of its instructions, so it is neither compiled nor inlined.
  bool isInspected : 1 = false;

  Method() = default;
  Method(const Method&) = delete;
  Method& operator=(const Method&) = delete;

  const Code& code() const { return body->code; }
  RuntimePool* constants() const { return body->constants; }
  const ConstantPool& pool() const { return constants()->pool; }
  /// As the frontend takes a method.
  MethodInfo info() const { return {*this, code()}; }
  MethodData& data() const { return *body->data; }
  Profile* profile() const { return data().profile; }
  /// Whoever reads an entry must also see the code's tables, which were written before it.
  uintptr_t loadEntry() const { return __atomic_load_n(&entry, __ATOMIC_ACQUIRE); }
  void setEntry(uintptr_t address) { __atomic_store_n(&entry, address, __ATOMIC_RELEASE); }
  bool isSynchronized() const { return is(kAccSynchronized); }
  CallSite& callSiteAt(unsigned bci) const { return body->callSiteAt(bci); }
  /// "java.lang.String.charAt(I)C".
  std::string qualifiedName() const;
  /// "char java.lang.String.charAt(int)", as HotSpot's messages have it.
  std::string externalName() const;
};

static_assert(sizeof(Method) == 96, "methods are a fifth of a saved VM's metadata");

/// A method as `Method::externalName` shows it. The holder may be empty.
std::string externalMethodName(std::string_view holder, std::string_view name, std::string_view descriptor);

} // namespace jaot
