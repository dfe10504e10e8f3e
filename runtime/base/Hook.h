#pragma once

#include <utility>

namespace jaot {

/// A function that a higher layer wants called at some event of a lower one. Make it a global: it registers itself
/// before `main`, and for good. The hooks of one event run in no particular order.
template <class Event, class... Parameters> class Hook {
public:
  Hook(Event event, void (*action)(Parameters...))
      : event_(event), action_(action), next_(std::exchange(first, this)) {}
  Hook(const Hook&) = delete;
  Hook& operator=(const Hook&) = delete;

  static void runAll(Event event, Parameters... arguments) {
    for (const Hook* hook = first; hook; hook = hook->next_)
      if (hook->event_ == event) hook->action_(arguments...);
  }

private:
  static inline constinit const Hook* first = nullptr;

  Event event_;
  void (*action_)(Parameters...);
  const Hook* next_;
};

} // namespace jaot
