#include "runtime/base/LockOrder.h"

#include <cstring>

namespace jaot {

unsigned LockOrder::nodeFor(const char* name) {
  std::lock_guard guard(lock_);
  for (unsigned node = 1; node <= count_; ++node)
    if (std::strcmp(names_[node], name) == 0) return node;
  if (count_ + 1 == kMostNodes) fatal("there are too many names of locks");
  names_[++count_] = name;
  return count_;
}

Checked<> LockOrder::addEdge(unsigned earlier, unsigned later) {
  if (earlier == later || edges_[earlier][later].load(std::memory_order_relaxed)) return {};
  std::lock_guard guard(lock_);
  Nodes visited;
  if (std::string path = pathBetween(later, earlier, visited); !path.empty())
    return Error{concat("the lock '", names_[later], "' is taken while '", names_[earlier],
                        "' is held, against the order ", path)};
  edges_[earlier][later].store(true, std::memory_order_relaxed);
  return {};
}

std::string LockOrder::pathBetween(unsigned from, unsigned to, Nodes& visited) const {
  if (from == to) return names_[to];
  visited.set(from);
  for (unsigned next = 1; next <= count_; ++next) {
    if (visited[next] || !edges_[from][next].load(std::memory_order_relaxed)) continue;
    if (std::string rest = pathBetween(next, to, visited); !rest.empty()) return concat(names_[from], " < ", rest);
  }
  return {};
}

} // namespace jaot
