// The C functions that native methods are bound to (JVMS §5.6). Their addresses belong to one process, so they lie in a
// table by Method::nativeIndex, and not in the saved Method. The indices of unloaded methods are used again.
#pragma once

#include "runtime/model/Class.h"

#include <atomic>

namespace jaot::nativeBindings {

/// The size of a table by Method::nativeIndex. An estimate, far above the JDK's few thousand; unused pages cost
/// nothing.
constexpr uint32_t kCount = 1 << kNativeIndexBits;

/// Makes a method native, and gives it an index.
void makeNative(Method& method);
/// For a method that is being unloaded.
void release(Method& method);
/// Whether a few more classes could use up the indices.
bool areScarce();

/// Null until it is bound.
void* functionOf(const Method* method);
/// As RegisterNatives does. With null, the method is looked up by name at its next call.
void bind(const Method* method, void* function);

/// Agents wrap a native method by renaming it. If not null, this gives the name that it had.
inline constinit std::atomic<std::string_view (*)(const Method*)> nameBeforeWrapping = nullptr;
inline std::string_view boundNameOf(const Method* method) {
  auto original = nameBeforeWrapping.load();
  return original ? original(method) : method->name;
}

/// A call that passes a library's function the registers that compiled code has filled, after a JNIEnv and a class.
struct RegisterCall {
  /// Null if the method cannot be called so, or is not bound.
  void* function;
  /// A bit for each integer register that holds a reference.
  unsigned references;
};
/// Tells that the method has no builtin.
void allowRegisterCalls(const Method* method);
RegisterCall registerCallOf(const Method* method);

} // namespace jaot::nativeBindings
