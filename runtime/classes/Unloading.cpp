#include "runtime/classes/Unloading.h"

#include "runtime/classes/Creation.h"
#include "runtime/classes/LoaderConstraints.h"
#include "runtime/classes/Modules.h"
#include "runtime/code/Jit.h"
#include "runtime/code/Profile.h"
#include "runtime/interpreter/Stack.h"
#include "runtime/threads/Fibers.h"
#include "runtime/vm/Options.h"

#include <algorithm>
#include <atomic>
#include <mutex>

namespace jaot::unloading {
namespace {

std::mutex dependencyLock, reachedLock;
std::atomic<unsigned> pauses = 0;

/// Metadata takes several times the bytes of its class file.
constexpr size_t kLeastGrowth = 2 * kMiB, kLeastClassBytes = 2 * kKiB;
std::atomic<size_t> bytesSinceCollection = 0;
size_t survivingBytes = 0;
int64_t unloadedClasses = 0;

size_t weightOf(size_t classFileBytes) { return std::max(classFileBytes, kLeastClassBytes); }

constexpr auto isDeadMetadata = [](const void* metadata) {
  Loader* owner = ownerOf(metadata);
  return owner && !owner->isReached;
};

/// Profiles are guesses that keep nothing alive.
void forgetDeadTargets(Class* klass) {
  for (Method& method : klass->methods) {
    if (isDeadMetadata(method.soleTarget)) method.soleTarget = nullptr;
    if (!method.profile) continue;
    method.profile->forEachSite(&method, [&](const Instruction& site, std::span<uint32_t>) {
      if (!site.is(OpcodeInfo::kInvokes)) return;
      CallProfile& call = method.profile->callAt(site.bci);
      if (isDeadMetadata(call.selected)) call.selected = nullptr;
      for (CallProfile::Receiver& receiver : call.receivers)
        if (isDeadMetadata(receiver.klass)) receiver = {};
    });
  }
}

} // namespace

int64_t unloadedCount() { return unloadedClasses; }

void keepAlive(Loader* user, Loader* used) {
  if (!used || !used->isCollectable || used == user) return;
  std::lock_guard guard(dependencyLock);
  if (std::ranges::count(user->dependencies, used, &MetaPtr<Loader>::get)) return;
  user->dependencies.emplace_back(used);
  user->arena.make<Root>()->set(used->object.get());
}

Pause::Pause() { ++pauses; }
Pause::~Pause() { --pauses; }

void collectIfGrown(size_t classFileBytes) {
  bytesSinceCollection += weightOf(classFileBytes);
  if (bytesSinceCollection < std::max(kLeastGrowth, survivingBytes) || pauses) return;
  bytesSinceCollection = 0;
  heap::collect();
}

bool isPossible() { return vmOptions.unloadsClasses && !pauses && !collectableLoaders().empty(); }

Reachability::Reachability() : classLoaderClass_(findLoadedClass(bootLoader(), "java/lang/ClassLoader")) {
  for (Loader* loader : collectableLoaders()) loader->isReached = false;
  threads::forEach([&](Thread& thread) {
    walkStack(thread, [&](JavaFrame frame) { return reach(frame.method->holder->loader.get()), true; });
  });
  // Packed frames cannot be walked, but each has its method's address or a return address in it.
  fibers::forEachIdleStack(/*isFull=*/true, [&](fibers::Words words) {
    for (uint64_t word : words) {
      const CompiledCode* code = codeSpace::find(word - 1);
      reach(ownerOf(code ? code->method.get() : reinterpret_cast<void*>(word)));
    }
  });
  jit::forEachQueued([&](const Method* method) { reach(method->holder->loader.get()); });
}

bool Reachability::defer(Ref* root) {
  Loader* owner = ownerOf(root);
  if (!owner || owner->isReached) return false;
  deferred_.push_back({root, owner->deferredRoots});
  owner->deferredRoots = deferred_.size();
  return true;
}

void Reachability::reach(Loader* loader) {
  if (!loader || !loader->isCollectable || std::atomic_ref(loader->isReached).load()) return;
  std::lock_guard guard(reachedLock);
  if (!std::atomic_ref(loader->isReached).exchange(true)) reached_.push_back(loader);
}

void Reachability::reachFrom(Object* object) {
  reach(object->klass->loader.get());
  if (object->klass->display[1] == classLoaderClass_) reach(existingLoaderOf(object));
}

Ref* Reachability::nextRoot() {
  for (; !reached_.empty(); reached_.pop_back())
    if (uint32_t& first = reached_.back()->deferredRoots) {
      Deferred deferred = deferred_[first - 1];
      first = deferred.next;
      return deferred.root;
    }
  return nullptr;
}

bool Reachability::isDead(const void* metadata) const { return isDeadMetadata(metadata); }

void Reachability::unloadTheRest() {
  bytesSinceCollection = 0;
  if (std::ranges::all_of(collectableLoaders(), &Loader::isReached)) return;
  jit::forget(isDeadMetadata);
  forgetConstraints(isDeadMetadata);
  survivingBytes = 0;
  forEachClass([&](Class* klass) {
    if (isDeadMetadata(klass)) {
      unloadedClasses += !klass->isArray();
      return;
    }
    forgetDeadTargets(klass);
    if (klass->loader->isCollectable) survivingBytes += weightOf(klass->fileSize);
  });
  forgetModules(isDeadMetadata);
  freeLoaders(isDeadMetadata);
}

} // namespace jaot::unloading
