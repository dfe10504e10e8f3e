#include "runtime/base/Mutex.h"

#include <bitset>
#include <cstring>

namespace jaot {
namespace {

/// A graph with a node for each name of a lock, and an edge to each lock that has been taken while that one was held.
/// It has no cycle. Edges are only added, so a known one can be seen without the graph's own lock.
class LockOrder {
public:
  unsigned nodeFor(const char* name) {
    std::lock_guard guard(lock_);
    for (unsigned node = 1; node <= count_; ++node)
      if (std::strcmp(names_[node], name) == 0) return node;
    if (count_ + 1 == kMostNodes) fatal("there are too many names of locks");
    names_[++count_] = name;
    return count_;
  }

  void require(unsigned earlier, unsigned later) {
    if (earlier == later || edges_[earlier][later].load(std::memory_order_relaxed)) return;
    std::unique_lock guard(lock_);
    Nodes visited;
    std::string path = pathBetween(later, earlier, visited);
    if (path.empty()) return edges_[earlier][later].store(true, std::memory_order_relaxed);
    // The report of the crash may take locks.
    guard.unlock();
    fatal(concat("the lock '", names_[later], "' is taken while '", names_[earlier], "' is held, against the order ",
                 path));
  }

private:
  static constexpr unsigned kMostNodes = 128;
  using Nodes = std::bitset<kMostNodes>;

  /// The names on a path between the two, or nothing if there is none.
  std::string pathBetween(unsigned from, unsigned to, Nodes& visited) const {
    if (from == to) return names_[to];
    visited.set(from);
    for (unsigned next = 1; next <= count_; ++next) {
      if (visited[next] || !edges_[from][next].load(std::memory_order_relaxed)) continue;
      if (std::string rest = pathBetween(next, to, visited); !rest.empty()) return concat(names_[from], " < ", rest);
    }
    return {};
  }

  std::mutex lock_;
  const char* names_[kMostNodes] = {};
  std::atomic<bool> edges_[kMostNodes][kMostNodes] = {};
  /// Nodes are numbered from 1.
  unsigned count_ = 0;
};

constinit LockOrder order;

/// The newest of the thread's locks. What reads it is never inlined, for the reason given in Checks.cpp.
constinit thread_local Mutex* heldLocks [[gnu::tls_model("initial-exec")]] = nullptr;

} // namespace

unsigned Mutex::node() {
  if (!node_.load(std::memory_order_acquire)) node_.store(order.nodeFor(name_), std::memory_order_release);
  return node_.load(std::memory_order_relaxed);
}

[[gnu::noinline]] void Mutex::checkOrder() {
  for (Mutex* earlier = heldLocks; earlier; earlier = earlier->nextHeld_) {
    if (earlier == this) fatal(concat("the lock '", name_, "' is taken twice"));
    order.require(earlier->node(), node());
  }
}

[[gnu::noinline]] void Mutex::noteAcquired() {
  nextHeld_ = heldLocks;
  // A signal handler must find the list whole.
  std::atomic_signal_fence(std::memory_order_release);
  heldLocks = this;
  if (safepoints_ == Safepoints::Forbidden) NoSafepointScope::enter();
}

[[gnu::noinline]] void Mutex::noteReleased() {
  Mutex** link = &heldLocks;
  while (*link && *link != this) link = &(*link)->nextHeld_;
  if (!*link) fatal(concat("the lock '", name_, "' is released by a thread that does not hold it"));
  *link = nextHeld_;
  if (safepoints_ == Safepoints::Forbidden) NoSafepointScope::leave();
}

[[gnu::noinline]] bool Mutex::isHeld() const {
  const Mutex* held = heldLocks;
  while (held && held != this) held = held->nextHeld_;
  return held != nullptr;
}

[[gnu::noinline]] bool Mutex::isAnyHeld() { return heldLocks != nullptr; }

void Condition::sleep(Mutex& mutex) {
  if constexpr (kChecksEnabled) {
    mutex.noteReleased();
    mutex.checkOrder();
  }
  std::unique_lock held(mutex.mutex_, std::adopt_lock);
  condition_.wait(held);
  held.release();
  if constexpr (kChecksEnabled) mutex.noteAcquired();
}

} // namespace jaot
