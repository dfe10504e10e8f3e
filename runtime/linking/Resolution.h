// The run-time constant pool, and the resolution of symbolic references (JVMS §5.4.3).
#pragma once

#include "frontend/bytecode/Instruction.h"
#include "runtime/model/Class.h"
#include "runtime/model/PoolEntry.h"

namespace jaot {

/// For an instruction that accesses a field, or for one of the four that invoke a method by name.
Use useOf(Opcode opcode);
/// The type of a loadable constant.
BasicType constantType(const ConstantPool& pool, unsigned index);

/// The error that a failed entry throws again.
Object* failureOf(RuntimePool* from, unsigned index);

/// What an invoke instruction calls.
struct CallTarget {
  enum class Dispatch : uint8_t { Direct, Virtual, Interface };
  /// Unless the dispatch is direct, select by its `tableIndex`. invokevirtual can need an interface table, and
  /// invokeinterface the virtual table.
  Method* method = nullptr;
  Dispatch dispatch = Dispatch::Direct;
  /// If not null, a receiver that does not implement this interface is an IncompatibleClassChangeError.
  Class* requiredInterface = nullptr;
  /// Set for signature-polymorphic calls other than the intrinsics: `method` is then this site's invoker.
  CallSite* site = nullptr;
};

// Each of these throws the LinkageError of a failed resolution, the same one every time. None initialises the
// class that it finds.
Result<Class*> resolveClass(RuntimePool* from, unsigned index);
Result<Field*> resolveField(Method* from, unsigned index, Use use);
Result<CallTarget> resolveCall(RuntimePool* from, unsigned index, Use use);
/// Any loadable constant, as ldc pushes it.
Result<Slot> resolveConstant(RuntimePool* from, unsigned index);
/// Links an invokedynamic instruction.
Result<CallSite*> resolveCallSite(const MethodBody* from, unsigned bci);

// For compilers: the same answers where they can be had without running Java code, else nothing. No failure is
// recorded. They may load boot classes, and so collect garbage.
Class* peekClass(RuntimePool* from, unsigned index);
Field* peekField(Method* from, unsigned index, Use use);
std::optional<CallTarget> peekCall(RuntimePool* from, unsigned index, Use use);
std::optional<Slot> peekConstant(RuntimePool* from, unsigned index);

// The same, but only if the entry has been resolved already. Never a safepoint.
Field* linkedField(Method* from, unsigned index, Use use);
std::optional<CallTarget> linkedCall(RuntimePool* from, unsigned index, Use use);

// Lookup by name through the supertypes, without access checks. Null if there is no such member.
Field* lookupField(Class* klass, std::string_view name, std::string_view descriptor);
Method* lookupMethod(Class* klass, std::string_view name, std::string_view descriptor);

/// Never fails for a bad NestHost attribute: such a class is its own host.
Result<Class*> nestHostOf(Class* klass);

} // namespace jaot
