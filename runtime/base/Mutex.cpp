#include "runtime/base/Mutex.h"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

namespace jaot::lockOrder {
namespace {

using Name = std::string_view;

/// For each lock, those that have been taken while it was held.
struct Graph {
  std::mutex lock;
  std::map<Name, std::set<Name>> later;

  /// The locks on a path between the two, or nothing if there is none.
  std::string pathBetween(Name from, Name to) {
    if (from == to) return std::string(to);
    for (Name next : later[from])
      if (std::string rest = pathBetween(next, to); !rest.empty()) return concat(from, " < ", rest);
    return {};
  }
};

/// Never destroyed, since threads take locks while the process exits.
Graph& graph() {
  static Graph& instance = *new Graph;
  return instance;
}

constinit thread_local std::vector<const Mutex*>* heldLocks = nullptr;

void requireOrder(Name earlier, Name name) {
  std::lock_guard guard(graph().lock);
  if (earlier == name || graph().later[earlier].contains(name)) return;
  if (std::string path = graph().pathBetween(name, earlier); !path.empty())
    fatal(concat("the lock '", name, "' is taken while '", earlier, "' is held, against the order ", path));
  graph().later[earlier].insert(name);
}

} // namespace

void noteAcquiring(const Mutex& mutex, bool mayWait) {
  if (isHeld(mutex)) fatal(concat("the lock '", mutex.name(), "' is taken twice"));
  if (!heldLocks) heldLocks = new std::vector<const Mutex*>;
  if (mayWait)
    for (const Mutex* earlier : *heldLocks) requireOrder(earlier->name(), mutex.name());
  heldLocks->push_back(&mutex);
  if (!mutex.allowsSafepoints()) NoSafepointScope::enter();
}

void noteReleased(const Mutex& mutex) {
  if (!isHeld(mutex)) fatal(concat("the lock '", mutex.name(), "' is released by a thread that does not hold it"));
  std::erase(*heldLocks, &mutex);
  if (heldLocks->empty()) delete std::exchange(heldLocks, nullptr);
  if (!mutex.allowsSafepoints()) NoSafepointScope::leave();
}

bool isHeld(const Mutex& mutex) { return heldLocks && std::ranges::count(*heldLocks, &mutex); }

} // namespace jaot::lockOrder
