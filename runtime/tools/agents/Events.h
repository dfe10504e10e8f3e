// Calling agents back.
#pragma once

#include "runtime/threads/ToolEvents.h"
#include "runtime/tools/agents/Functions.h"

namespace jaot::jvmti {

/// Runs native code of an agent, in a frame for its local references. It may leave an exception pending.
Result<> runAgentCode(FunctionRef<void(JNIEnv*)> code);

inline bool isEnabled(jvmtiEvent event) { return enabledEvents.load(std::memory_order_relaxed) & bitOf(event); }

/// Keeps the pending exception, and drops any that agents leave. Local references that `call` makes end with it.
void forEachListener(jvmtiEvent event, FunctionRef<void(Environment&)> call);

/// An argument of a callback, from the VM's own type.
template <class T> auto argumentFor(T value) {
  if constexpr (std::is_same_v<T, Method*> || std::is_same_v<T, Field*>)
    return idOf(value);
  else if constexpr (std::is_same_v<T, Class*>)
    return referenceTo(value);
  else if constexpr (std::is_same_v<T, Object*>)
    return jni::newLocal(value);
  else
    return value;
}

template <class Callback, class... Arguments>
void callBack(Environment& environment, Callback callback, Arguments... arguments) {
  auto function = environment.callbacks.*callback;
  if (!function) return;
  std::tuple converted{argumentFor(arguments)...};
  static_cast<void>(runAgentCode(
      [&](JNIEnv* env) { std::apply([&](auto... values) { function(&environment, env, values...); }, converted); }));
}

template <class Callback, class... Arguments>
void postWithoutThread(jvmtiEvent event, Callback callback, Arguments... arguments) {
  if (isEnabled(event)) forEachListener(event, [&](Environment& each) { callBack(each, callback, arguments...); });
}

/// The current thread is the callback's first argument after the two environments.
template <class Callback, class... Arguments> void post(jvmtiEvent event, Callback callback, Arguments... arguments) {
  postWithoutThread(event, callback, Thread::current().currentThread.get(), arguments...);
}

/// For a collection: the tags of the objects that it has found dead.
void postFreed(Environment& environment, std::vector<jlong> tags);

} // namespace jaot::jvmti
