#include "runtime/tools/recorder/Constants.h"

#include "frontend/support/Text.h"
#include "runtime/java/Known.h"
#include "runtime/java/StackTrace.h"
#include "runtime/java/Strings.h"
#include "runtime/linking/Modules.h"
#include "runtime/linking/Unloading.h"
#include "runtime/model/ClassHistory.h"
#include "runtime/model/Module.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/tools/state/Stacks.h"

#include <map>
#include <unordered_map>

namespace jaot::recorder::constants {
namespace {

/// For each type's id, from the encoded value to its key.
using Pools = std::map<int64_t, std::unordered_map<std::string, int64_t>>;

struct State {
  Pools current, previous;
  std::vector<std::pair<int64_t, std::string>> texts;
  /// For each type's id, the count of its entries and those.
  std::map<int64_t, std::pair<int64_t, Encoder>> unwritten;
  int64_t lastKey = 0;

  // These save encoding a record again, within one chunk.
  std::unordered_map<const void*, int64_t> byMetadata;
  std::unordered_map<std::string, int64_t> byFrames;
  std::unordered_map<int64_t, int64_t> byThreadId;
  /// After either changes, an address may mean something else.
  std::pair<int64_t, int32_t> unloadedAndRedefined;

  void queue(int64_t type, int64_t key, std::string_view value) {
    auto& [count, entries] = unwritten[type];
    ++count;
    entries.integer(key).add(bytesOf(value));
  }
};

State& state() {
  ASSERT(dataLock.isHeld());
  static State& instance = *new State;
  if (std::pair now{unloading::unloadedCount(), redefinitionCount.load()};
      std::exchange(instance.unloadedAndRedefined, now) != now) {
    instance.byMetadata.clear();
    instance.byFrames.clear();
  }
  return instance;
}

int64_t keyOf(std::string_view typeName, const Record& values) {
  const Type* type = findType(typeName);
  return type ? constants::keyOf(*type, values) : 0;
}

template <class Cache> int64_t cached(Cache& cache, const typename Cache::key_type& identity,
                                      FunctionRef<int64_t()> make) {
  if (auto found = cache.find(identity); found != cache.end()) return found->second;
  int64_t key = make();
  return key ? cache[identity] = key : 0;
}

Value textOrNull(std::string_view text) { return text.empty() ? Value(0) : Value(text); }

Object* fieldOf(Object* object, Class* holder, std::string_view name) {
  return object->get<Object*>(holder->findField(name)->offset);
}

Value nameOf(Object* object, Class* holder) {
  Object* name = fieldOf(object, holder, "name");
  return name ? Value(toModifiedUtf8(name)) : Value(0);
}

int64_t keyOfLoader(Loader* loader) {
  Object* object = loader->object.get();
  return cached(state().byMetadata, loader, [&] {
    return keyOf("jdk.types.ClassLoader", {{"type", keyOfClass(object ? object->klass.get() : nullptr)},
                                           {"name", object ? nameOf(object, known::classLoader) : "bootstrap"}});
  });
}

int64_t keyOfPackage(Class* klass) {
  std::string_view name = klass->isPrimitive() ? "" : packageOf(klass->name);
  if (name.empty()) return 0;
  Module* module = klass->module;
  int64_t moduleKey = cached(state().byMetadata, module, [&] {
    return keyOf("jdk.types.Module", {{"name", textOrNull(module->name)},
                                      {"version", textOrNull(module->version)},
                                      {"location", textOrNull(module->location)},
                                      {"classLoader", keyOfLoader(module->loader)}});
  });
  return keyOf("jdk.types.Package",
               {{"name", name}, {"module", moduleKey}, {"exported", isExportedAtAll(module, name)}});
}

int64_t keyOfMethod(Method* method) {
  return cached(state().byMetadata, method, [&] {
    return keyOf("jdk.types.Method", {{"type", keyOfClass(method->holder)},
                                      {"name", method->name},
                                      {"descriptor", method->descriptor},
                                      {"modifiers", method->access},
                                      {"hidden", bool{method->isHidden}}});
  });
}

int64_t keyOfGroup(Object* group) {
  if (!group) return 0;
  Class* holder = threads::systemGroup()->klass;
  return keyOf("jdk.types.ThreadGroup",
               {{"parent", keyOfGroup(fieldOf(group, holder, "parent"))}, {"name", nameOf(group, holder)}});
}

} // namespace

int64_t keyOf(const Type& type, const Record& values) {
  std::string value(textOf(Encoder().record(type, values).bytes));
  State& pools = state();
  auto [entry, isNew] = pools.current[type.id].try_emplace(value);
  if (!isNew) return entry->second;
  if (auto carried = pools.previous[type.id].find(value); carried != pools.previous[type.id].end())
    return entry->second = carried->second;
  pools.queue(type.id, ++pools.lastKey, value);
  return entry->second = pools.lastKey;
}

int64_t keyOfThread(Object* javaThread) {
  if (!javaThread) return 0;
  return cached(state().byThreadId, threads::idOf(javaThread), [&] {
    ThreadRecord* record = threads::recordOf(javaThread);
    std::string name = threads::nameOf(javaThread);
    return keyOf("java.lang.Thread", {{"osName", isVirtual(javaThread) ? Value(0) : Value(name)},
                                      {"osThreadId", record ? record->activity.systemId : 0},
                                      {"javaName", name},
                                      {"javaThreadId", threads::idOf(javaThread)},
                                      {"group", keyOfGroup(threads::groupOf(javaThread))},
                                      {"virtual", isVirtual(javaThread)}});
  });
}

int64_t keyOfClass(Class* klass) {
  if (!klass) return 0;
  return cached(state().byMetadata, klass, [&] {
    return keyOf("java.lang.Class", {{"classLoader", keyOfLoader(klass->loader)},
                                     {"name", klass->name},
                                     {"package", keyOfPackage(klass->elementClass())},
                                     {"modifiers", klass->modifiers},
                                     {"hidden", klass->isHidden}});
  });
}

int64_t keyOfStack(Thread& thread, unsigned skipped) {
  std::vector<std::pair<MetaPtr<Method>, uint32_t>> frames;
  unsigned most = stackDepth;
  walkStack(thread, [&](JavaFrame frame) {
    skipped ? void(--skipped) : void(frames.emplace_back(frame.method, frame.bci));
    return frames.size() <= most;
  });
  if (frames.empty()) return 0;
  return cached(state().byFrames, {reinterpret_cast<const char*>(frames.data()), std::span(frames).size_bytes()}, [&] {
    std::vector<Record> records;
    for (auto [method, bci] : std::span(frames).first(std::min<size_t>(frames.size(), most)))
      records.push_back({{"method", keyOfMethod(method)},
                         {"lineNumber", std::max(lineNumberOf({method, bci}), -1)},
                         {"bytecodeIndex", bci},
                         {"type", method->is(kAccNative) ? "Native"
                                  : method->compiled     ? "JIT compiled"
                                                         : "Interpreted"}});
    return keyOf("jdk.types.StackTrace", {{"truncated", frames.size() > most}, {"frames", std::move(records)}});
  });
}

void addText(int64_t key, std::string_view text) {
  const std::string& value = state().texts.emplace_back(key, textOf(Encoder().text(text).bytes)).second;
  state().queue(typeIdOf("java.lang.String"), key, value);
}

Encoder takeUnwritten() {
  Encoder out;
  out.integer(std::ssize(state().unwritten));
  for (const auto& [type, pool] : std::exchange(state().unwritten, {}))
    out.integer(type).integer(pool.first).add(pool.second.bytes);
  return out;
}

void startChunk() {
  State& pools = state();
  pools.unwritten.clear();
  pools.previous = std::exchange(pools.current, {});
  for (const auto& [type, entries] : pools.previous)
    for (const auto& [value, key] : entries) pools.queue(type, key, value);
  for (const auto& [key, value] : std::exchange(pools.texts, {})) pools.queue(typeIdOf("java.lang.String"), key, value);
  pools.byMetadata.clear();
  pools.byFrames.clear();
  pools.byThreadId.clear();
}

} // namespace jaot::recorder::constants
