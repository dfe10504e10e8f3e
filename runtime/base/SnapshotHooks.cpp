#include "runtime/base/SnapshotHooks.h"

#include <utility>

namespace jaot {
namespace {

constinit SnapshotHook* hooks = nullptr;

} // namespace

SnapshotHook::SnapshotHook(SnapshotEvent event, void (*action)())
    : event_(event), action_(action), next_(std::exchange(hooks, this)) {}

void SnapshotHook::runAll(SnapshotEvent event) {
  for (SnapshotHook* hook = hooks; hook; hook = hook->next_)
    if (hook->event_ == event) hook->action_();
}

} // namespace jaot
