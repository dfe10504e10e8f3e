#include "runtime/base/Mutex.h"

#include "runtime/base/LockOrder.h"

namespace jaot {
namespace {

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
    if (Checked<> added = order.addEdge(earlier->node(), node()); !added.ok()) fatal(added.error().message);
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
