#include "runtime/model/ClassHistory.h"

#include "runtime/model/MetadataOwner.h"

namespace jaot {
namespace {

/// Null unless the method is a current one of a class that has been redefined.
const ClassHistory* historyFor(const Method* method) {
  const ClassHistory* history = method->holder->history;
  bool isDeclared =
      history && method >= method->holder->methods.data() && method < std::to_address(method->holder->methods.end());
  return isDeclared && history->latest ? history : nullptr;
}

} // namespace

ClassHistory& ClassHistory::of(Class* klass) {
  if (ClassHistory* known = klass->history) return *known;
  return *klass->history.setIfNull(klass->owner->arena.make<ClassHistory>());
}

DebugInfo debugInfoOf(const Method* method) {
  if (const ClassHistory* history = historyFor(method))
    return {history->codes[method - method->holder->methods.data()], method->holder->pool};
  return {method->code(), method->isObsolete ? method->constants()->pool : method->holder->pool};
}

Method* versionAt(Method* method, int32_t count) {
  const ClassHistory* history = historyFor(method);
  Method* version = method;
  for (ClassHistory::Redefinition* each = history ? history->latest : nullptr; each && each->count > count;
       each = each->earlier)
    if (Method* obsolete = each->obsolete[method - method->holder->methods.data()]) version = obsolete;
  return version;
}

} // namespace jaot
