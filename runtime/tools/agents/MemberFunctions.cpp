// JVMTI's functions for fields and methods.
#include "frontend/support/ByteReader.h"
#include "runtime/linking/Abridging.h"
#include "runtime/linking/NativeBindings.h"
#include "runtime/model/ClassHistory.h"
#include "runtime/tools/agents/Functions.h"
#include "runtime/tools/agents/LocalVariables.h"

#include <algorithm>
#include <ranges>

namespace jaot::jvmti {
namespace {

template <class T> Status getName(T* member, char** name, char** descriptor, char** generic) {
  if (name) *name = copyText(member->name);
  if (descriptor) *descriptor = copyText(member->descriptor);
  const ConstantPool& pool = member->holder->pool;
  std::optional<Bytes> signature = generic ? member->attributes().find(pool, "Signature") : std::nullopt;
  if (generic) *generic = signature ? copyText(pool.utf8(readBig16(signature->data()))) : nullptr;
  return kOk;
}

template <class T> bool isSynthetic(T* member) {
  return member->is(kAccSynthetic) || member->attributes().find(member->holder->pool, "Synthetic");
}

/// An obsolete method's own attributes belong to a pool that the class no longer has.
Method* declared(Method* method) {
  return method->isObsolete ? method->holder->findMethod(method->name, method->descriptor) : method;
}

DebugInfo wholeDebugInfoOf(const Method* method) {
  DebugInfo info = debugInfoOf(method);
  return {&info.code == &method->code() ? wholeCodeOf(method) : info.code, info.pool};
}

Status getLines(Environment& /*self*/, Method* method, jint& count, jvmtiLineNumberEntry*& list) {
  if (method->is(kAccNative)) return JVMTI_ERROR_NATIVE_METHOD;
  std::vector<jvmtiLineNumberEntry> lines;
  auto [code, pool] = debugInfoOf(method);
  code.attributes().forEach(pool, "LineNumberTable", [&](Bytes contents) {
    ByteReader reader(contents);
    for (unsigned left = reader.u2(); left; --left) lines.push_back({reader.u2(), reader.u2()});
  });
  return lines.empty() ? JVMTI_ERROR_ABSENT_INFORMATION : giveList(lines, count, list);
}

Status getLocalVariables(Environment& /*self*/, Method* method, jint& count, jvmtiLocalVariableEntry*& list) {
  if (method->is(kAccNative)) return JVMTI_ERROR_NATIVE_METHOD;
  auto [code, pool] = wholeDebugInfoOf(method);
  if (!code.attributes().find(pool, "LocalVariableTable")) return JVMTI_ERROR_ABSENT_INFORMATION;
  std::vector<LocalVariable> generics = localVariablesOf(method, "LocalVariableTypeTable");
  return giveList(localVariablesOf(method), count, list, [&](const LocalVariable& variable) {
    auto generic = std::ranges::find_if(
        generics, [&](auto& each) { return each.slot == variable.slot && each.start == variable.start; });
    return jvmtiLocalVariableEntry{variable.start,
                                   static_cast<jint>(variable.length),
                                   copyText(variable.name),
                                   copyText(variable.descriptor),
                                   generic == generics.end() ? nullptr : copyText(generic->descriptor),
                                   variable.slot};
  });
}

Status getExtent(Environment& /*self*/, Method* method, jlocation& start, jlocation& end) {
  if (method->is(kAccNative)) return JVMTI_ERROR_NATIVE_METHOD;
  return start = method->code().length ? 0 : -1, end = method->code().length - 1, kOk;
}

Status getBytecodes(Environment& /*self*/, Method* method, jint& count, uint8_t*& bytes) {
  const Code& code = debugInfoOf(method).code;
  return method->is(kAccNative) ? JVMTI_ERROR_NATIVE_METHOD : giveList(Bytes(code.bytecode, code.length), count, bytes);
}

/// Each agent's prefixes were applied after those of the agents before it. A prefix counts only if the wrapper is
/// there.
std::string_view nameBeforeWrapping(const Method* method) {
  std::vector<std::string> prefixes;
  {
    std::lock_guard guard(environmentLock);
    forEachEnvironment(
        [&](Environment& each) { std::ranges::copy(each.nativePrefixes, std::back_inserter(prefixes)); });
  }
  std::string_view name = method->name;
  for (const std::string& prefix : std::views::reverse(prefixes))
    if (name.starts_with(prefix) && method->holder->findMethod(name.substr(prefix.size()), method->descriptor))
      name.remove_prefix(prefix.size());
  return name;
}

Status setPrefixes(Environment& self, jint count, char** prefixes) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  if (count > 0 && (!prefixes || std::count(prefixes, prefixes + count, nullptr))) return JVMTI_ERROR_NULL_POINTER;
  std::lock_guard guard(environmentLock);
  self.nativePrefixes.assign(prefixes, prefixes + count);
  nativeBindings::nameBeforeWrapping = nameBeforeWrapping;
  return kOk;
}

Status setPrefix(Environment& self, const char* prefix) {
  return setPrefixes(self, prefix != nullptr, const_cast<char**>(&prefix));
}

} // namespace

std::vector<LocalVariable> localVariablesOf(const Method* method, std::string_view attribute) {
  std::vector<LocalVariable> variables;
  DebugInfo info = wholeDebugInfoOf(method);
  info.code.attributes().forEach(info.pool, attribute, [&](Bytes contents) {
    ByteReader reader(contents);
    for (unsigned left = reader.u2(); left; --left)
      variables.push_back(
          {reader.u2(), reader.u2(), info.pool.utf8(reader.u2()), info.pool.utf8(reader.u2()), reader.u2()});
  });
  return variables;
}

void addMemberFunctions(Table& table) {
  using Self = Environment&;
  table.GetFieldName = exported<[](Self, Class*, Field* field, char** name, char** descriptor, char** generic) {
    return getName(field, name, descriptor, generic);
  }>;
  table.GetFieldDeclaringClass =
      exported<[](Self, Class*, Field* field, jclass& holder) { return holder = referenceTo(field->holder), kOk; }>;
  table.GetFieldModifiers =
      exported<[](Self, Class*, Field* field, jint& access) { return access = field->access, kOk; }>;
  table.IsFieldSynthetic =
      exported<[](Self, Class*, Field* field, jboolean& is) { return is = isSynthetic(field), kOk; },
               can::kGetSynthetic>;

  table.GetMethodName = exported<[](Self, Method* method, char** name, char** descriptor, char** generic) {
    return getName(declared(method), name, descriptor, generic);
  }>;
  table.GetMethodDeclaringClass =
      exported<[](Self, Method* method, jclass& holder) { return holder = referenceTo(method->holder), kOk; }>;
  table.GetMethodModifiers = exported<[](Self, Method* method, jint& access) { return access = method->access, kOk; }>;
  table.GetMaxLocals = exported<[](Self, Method* method, jint& count) {
    return count = method->code().maxLocals, method->is(kAccNative) ? JVMTI_ERROR_NATIVE_METHOD : kOk;
  }>;
  table.GetArgumentsSize = exported<[](Self, Method* method, jint& count) {
    return count = method->argumentSlots, method->is(kAccNative) ? JVMTI_ERROR_NATIVE_METHOD : kOk;
  }>;
  table.GetLineNumberTable = exported<getLines, can::kGetLines>;
  table.GetMethodLocation = exported<getExtent>;
  table.GetLocalVariableTable = exported<getLocalVariables, can::kAccessLocals>;
  table.GetBytecodes = exported<getBytecodes, can::kGetBytecodes>;
  table.IsMethodNative = exported<[](Self, Method* method, jboolean& is) { return is = method->is(kAccNative), kOk; }>;
  table.IsMethodSynthetic =
      exported<[](Self, Method* method, jboolean& is) { return is = isSynthetic(declared(method)), kOk; },
               can::kGetSynthetic>;
  table.IsMethodObsolete = exported<[](Self, Method* method, jboolean& is) { return is = method->isObsolete, kOk; }>;
  table.SetNativeMethodPrefix = exported<setPrefix, can::kPrefixNatives>;
  table.SetNativeMethodPrefixes = exported<setPrefixes, can::kPrefixNatives>;
}

} // namespace jaot::jvmti
