#pragma once

#include "runtime/model/Object.h"

#include <atomic>

namespace jaot {

struct ThreadRecord;

/// A thread in one of a monitor's queues. It lies on a platform thread's stack, or in a virtual thread's Fiber.
struct Waiter {
  enum class State : uint8_t { Waiting, Notified, Woken };
  /// One of these is null.
  ThreadRecord* thread = nullptr;
  Object* virtualThread = nullptr;
  std::atomic<State> state = State::Waiting;
  Waiter *previous = nullptr, *next = nullptr;
};

struct WaiterQueue {
  Waiter *first = nullptr, *last = nullptr;

  void append(Waiter& waiter) {
    waiter.previous = last;
    waiter.next = nullptr;
    (last ? last->next : first) = &waiter;
    last = &waiter;
  }
  void remove(Waiter& waiter) {
    (waiter.previous ? waiter.previous->next : first) = waiter.next;
    (waiter.next ? waiter.next->previous : last) = waiter.previous;
  }
};

} // namespace jaot
