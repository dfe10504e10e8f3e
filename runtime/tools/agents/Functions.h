// The table of JVMTI's functions. As with JNI's, they are written against the VM's own types, and `exported` makes from
// each the function that an agent calls. That checks the environment, the capability and the arguments, which it
// converts as the function's parameters say:
//
//   Object*, Class*, Method*, Field*   must be valid
//   Nullable                           any reference
//   JavaThread                         a java.lang.Thread; null is the current one
//   T&                                 from a pointer that must not be null
#pragma once

#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/library/jni/Functions.h"
#include "runtime/tools/agents/Environment.h"

#include <algorithm>
#include <cstring>

namespace jaot::jvmti {

using Table = jvmtiInterface_1_;
using Status = jvmtiError;
constexpr Status kOk = JVMTI_ERROR_NONE;

const Table& functionTable();
// Each file fills in its part of the table.
void addEnvironmentFunctions(Table& table);
void addSystemFunctions(Table& table);
void addRawMonitorFunctions(Table& table);
void addThreadFunctions(Table& table);
void addFrameFunctions(Table& table);
void addClassFunctions(Table& table);
void addMemberFunctions(Table& table);
void addHeapFunctions(Table& table);
void addDebuggerFunctions(Table& table);

struct Nullable {
  Object* object;
};
struct JavaThread {
  Object* object;
  operator Object*() const { return object; }
};

/// An agent may keep an identifier for ever, so its class is no longer unloaded.
jmethodID idOf(const Method* method);
jfieldID idOf(const Field* field);

/// Empty if there is no such error.
std::string_view nameOfError(Status status);
/// The status for the exception of a failed call into the library, which it clears.
Status statusOf(Result<> result);

// Memory that the agent must deallocate.

template <class T> T* allocateArray(size_t count) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a reference or an identifier
  void* memory = std::calloc(std::max<size_t>(count, 1), sizeof(T));
  if (!memory) fatal("the system has no memory for an agent");
  return static_cast<T*>(memory);
}
inline char* copyText(std::string_view text) {
  char* copy = allocateArray<char>(text.size() + 1);
  std::ranges::copy(text, copy);
  return copy;
}
template <class T, class Items, class Convert = std::identity>
Status giveList(const Items& items, jint& count, T*& list, Convert convert = {}) {
  count = static_cast<jint>(std::size(items));
  list = allocateArray<T>(count);
  std::ranges::transform(items, list, convert);
  return kOk;
}

inline jclass referenceTo(Class* klass) { return jni::toJni<jclass>(klass); }

namespace detail {

template <class Parameter, class Given> Status check(Given value) {
  if constexpr (std::is_reference_v<Parameter>) {
    return value ? kOk : JVMTI_ERROR_NULL_POINTER;
  } else if constexpr (std::is_same_v<Parameter, Object*>) {
    return jni::resolve(value) ? kOk : JVMTI_ERROR_INVALID_OBJECT;
  } else if constexpr (std::is_same_v<Parameter, Class*>) {
    Object* mirror = jni::resolve(value);
    return mirror && mirror->klass->kind == ClassKind::Mirror ? kOk : JVMTI_ERROR_INVALID_CLASS;
  } else if constexpr (std::is_same_v<Parameter, JavaThread>) {
    Object* thread = value ? jni::resolve(value) : Thread::current().currentThread.get();
    return thread && thread->klass->isSubtypeOf(known::thread) ? kOk : JVMTI_ERROR_INVALID_THREAD;
  } else if constexpr (std::is_same_v<Parameter, Method*>) {
    return value ? kOk : JVMTI_ERROR_INVALID_METHODID;
  } else if constexpr (std::is_same_v<Parameter, Field*>) {
    return value ? kOk : JVMTI_ERROR_INVALID_FIELDID;
  } else {
    return kOk;
  }
}

template <class Parameter, class Given> Parameter convert(Given value) {
  if constexpr (std::is_reference_v<Parameter>)
    return *value;
  else if constexpr (std::is_same_v<Parameter, JavaThread>)
    return {value ? jni::resolve(value) : Thread::current().currentThread.get()};
  else if constexpr (std::is_same_v<Parameter, Nullable>)
    return {jni::resolve(value)};
  else if constexpr (std::is_same_v<Parameter, Given>)
    return value;
  else
    return jni::fromJni(value);
}

template <class... Parameters, class... Given>
Status callChecked(Status (*function)(Environment&, Parameters...), Environment& environment, Given... arguments) {
  Status status = kOk;
  ((status = status == kOk ? check<Parameters>(arguments) : status), ...);
  return status == kOk ? function(environment, convert<Parameters>(arguments)...) : status;
}

/// Runs `work` as a running thread, with no exception pending.
Status enterVm(FunctionRef<Status()> work);

} // namespace detail

enum class Runs : uint8_t { InVm, Anywhere };

template <auto Function, uint64_t Needed, Runs Where> struct Exported {
  template <class... Given> using Pointer = Status (*)(jvmtiEnv*, Given...);

  template <class... Given> static Status call(jvmtiEnv* handle, Given... arguments) {
    auto& environment = *static_cast<Environment*>(handle);
    if (environment.isDisposed) return JVMTI_ERROR_INVALID_ENVIRONMENT;
    if (!environment.has(Needed)) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
    auto work = [&] { return detail::callChecked(+Function, environment, arguments...); };
    return Where == Runs::Anywhere ? work() : detail::enterVm(work);
  }

  /// The table's entry gives the signature.
  template <class... Given> operator Pointer<Given...>() const { return call<Given...>; }
};

template <auto Function, uint64_t Needed = 0> constexpr Exported<Function, Needed, Runs::InVm> exported{};
/// For a function that does not touch the heap, and that any thread may call at any time.
template <auto Function, uint64_t Needed = 0> constexpr Exported<Function, Needed, Runs::Anywhere> exportedAnywhere{};

} // namespace jaot::jvmti
