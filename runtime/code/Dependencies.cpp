#include "runtime/code/Dependencies.h"

#include "runtime/base/Mutex.h"
#include "runtime/base/Options.h"
#include "runtime/code/CodeListener.h"
#include "runtime/code/DirectCalls.h"
#include "runtime/code/Entrypoints.h"
#include "runtime/memory/MetaMap.h"
#include "runtime/threads/Thread.h"

#include <algorithm>
#include <cstdio>
#include <unistd.h>

namespace jaot::dependencies {
namespace {

/// Guards the table, the words that it lists, and which code each method has.
constinit Mutex lock{"dependencies"};
constinit Saved<MetaMap<const uint32_t*, MetaVector<MetaPtr<CompiledCode>>>> dependents{"dependents"};

/// Changes that have withdrawn code, and have yet to see every thread pass a safepoint.
std::atomic<unsigned> unfinishedChanges = 0;
std::atomic<size_t> bytesRetired = 0;

void enterThrough(Method* method, CompiledCode* code) {
  CompiledCode* former = std::exchange(method->compiled, code);
  method->setEntry(code ? code->start : interpreterEntry());
  if (former && former->isBypassed) __atomic_store_n(former->isBypassed.get(), true, __ATOMIC_RELEASE);
  if (code && code->isBypassed) __atomic_store_n(code->isBypassed.get(), false, __ATOMIC_RELEASE);
  directCalls::noteNewEntry(method);
}

void takeOutOfUse(CompiledCode* code, CodeState state) {
  ASSERT(lock.isHeld());
  bool canBeFreed = !code->isAheadOfTime && code->tier != Tier::Baseline;
  if (code->state == CodeState::InUse && canBeFreed) bytesRetired += code->size;
  code->state = std::max(code->state, state);
  if (code->method->compiled != code) return;
  CompiledCode* saved = code->savedCode;
  if (saved && saved->state == CodeState::Withdrawn) saved = nullptr;
  if (saved) saved->state = CodeState::InUse;
  enterThrough(code->method, saved);
}

void markWithdrawn(CompiledCode* code, std::vector<Withdrawal>& withdrawals) {
  if (code->state == CodeState::Withdrawn) return;
  withdrawals.push_back({code, code->method->compiled == code});
  takeOutOfUse(code, CodeState::Withdrawn);
  if (code->withdrawnFlag) __atomic_store_n(code->withdrawnFlag.get(), true, __ATOMIC_RELAXED);
}

void announce(std::span<const Withdrawal> withdrawals, std::string_view reason) {
  ASSERT(!lock.isHeld());
  NoSafepointScope codeStays;
  for (Withdrawal withdrawal : withdrawals) {
    if (const CompiledCode* code = withdrawal.code; vmOptions.printCompilation)
      dprintf(STDOUT_FILENO, "%s\n",
              concat("withdrawn ", nameOfCode(code->method, code->osrBci), ": ", reason).c_str());
    if (CodeListener* listener = codeListener) listener->withdrawn(*withdrawal.code, reason);
    if (onWithdrawn) onWithdrawn(withdrawal);
  }
}

} // namespace

bool record(CompiledCode* code, std::span<const Assumption> assumptions) {
  std::lock_guard guard(lock);
  if (std::ranges::any_of(assumptions, [](Assumption each) { return *each.word != each.value; })) return false;
  for (Assumption assumption : assumptions) (*dependents)[assumption.word].emplace_back(code);
  return true;
}

bool install(CompiledCode* code) {
  std::lock_guard guard(lock);
  if (code->state == CodeState::Withdrawn) return false;
  CompiledCode* former = code->method->compiled;
  if (former == code) return true;
  code->savedCode = !former || former->isAheadOfTime ? former : former->savedCode.get();
  code->state = CodeState::InUse;
  enterThrough(code->method, code);
  if (former) takeOutOfUse(former, CodeState::Retired);
  return true;
}

void retire(CompiledCode* code) {
  std::lock_guard guard(lock);
  takeOutOfUse(code, CodeState::Retired);
}

void withdraw(CompiledCode* code, std::string_view reason) {
  std::vector<Withdrawal> withdrawals;
  {
    std::lock_guard guard(lock);
    markWithdrawn(code, withdrawals);
  }
  announce(withdrawals, reason);
}

Change::Change(std::string_view reason, const Class* cause) : reason_(reason), cause_(cause) { lock.lock(); }

Change::~Change() {
  // A fact that this change found broken already may have been broken by one that is still under way.
  bool mustWait = affectsCode_ || unfinishedChanges;
  if (mustWait) ++unfinishedChanges;
  lock.unlock();
  ASSERT_MAY_SAFEPOINT();
  if (!mustWait) return;
  announce(withdrawals_, concat(reason_, cause_ ? cause_->externalName() : ""));
  // Code that has tested its flag does not do so again before its next safepoint.
  threads::stopTheWorld([] {});
  --unfinishedChanges;
}

void Change::set(uint32_t& word, uint32_t value) {
  // Storing the same value would still cost a saved page its sharing.
  if (word == value) return;
  withdrawDependents(&word);
  __atomic_store_n(&word, value, __ATOMIC_RELEASE);
}

void Change::setField(Object* object, size_t offset, Object* value) {
  if (object->get<Object*>(offset) != value) withdrawDependents(object->at<uint32_t>(offset));
  std::atomic_thread_fence(std::memory_order_release);
  object->set(offset, value);
}

void Change::withdraw(CompiledCode* code) {
  // Even if it was withdrawn before, since its frames may not have been made to notice.
  affectsCode_ = true;
  markWithdrawn(code, withdrawals_);
}

void Change::withdrawCodeOf(const Method* method) {
  withdrawCodeOf([&](const Method* each) { return each == method; });
}

void Change::withdrawCodeOf(FunctionRef<bool(const Method*)> isChosen, FunctionRef<void(CompiledCode*)> visit) {
  codeSpace::forEach([&](CompiledCode* code) {
    if (!isChosen(code->method) && std::ranges::none_of(code->inlinedMethods, isChosen, &MetaPtr<Method>::get)) return;
    withdraw(code);
    visit(code);
  });
}

void Change::withdrawDependents(const uint32_t* word) {
  auto found = dependents->find(word);
  if (found == dependents->end()) return;
  for (CompiledCode* code : found->second) withdraw(code);
  dependents->erase(found);
}

size_t retiredBytes() { return bytesRetired; }

void forget(DeathTest isDead, DeathTest isFreed) {
  ASSERT(threads::isWorldStopped());
  std::lock_guard guard(lock);
  for (auto& [word, codes] : *dependents) std::erase_if(codes, isDead);
  std::erase_if(*dependents, [](const auto& entry) { return entry.second.empty(); });
  codeSpace::release([&](CompiledCode* code) {
    if (isDead(code) && !isDead(code->method)) takeOutOfUse(code, CodeState::Retired);
    return isFreed(code);
  });
  directCalls::forget(isDead, isFreed);
  directCalls::bind();
  bytesRetired = 0;
}

} // namespace jaot::dependencies
