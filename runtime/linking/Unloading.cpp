#include "runtime/linking/Unloading.h"

#include "runtime/base/Log.h"
#include "runtime/base/Mutex.h"
#include "runtime/base/Options.h"
#include "runtime/code/Dependencies.h"
#include "runtime/frames/FrameOwners.h"
#include "runtime/heap/CollectorHooks.h"
#include "runtime/heap/Heap.h"
#include "runtime/heap/Statistics.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/LoaderConstraints.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/linking/Modules.h"
#include "runtime/linking/NativeBindings.h"
#include "runtime/linking/PackageAccess.h"
#include "runtime/model/Profile.h"

#include <algorithm>
#include <atomic>
#include <unistd.h>

namespace jaot::unloading {
namespace {

constinit Mutex ownerLock{"metadata owners"}, reachedLock{"reached owners"};
[[clang::no_destroy]] constinit std::vector<MetadataOwner*> collectable;
std::atomic<unsigned> pauses = 0, waitingCollectors = 0;
/// Set while concurrent marking has been asked to unload classes, and has not.
std::atomic<bool> isAwaitingMarking = false;

/// The metadata of collectable owners after the last collection.
std::atomic<size_t> survivingBytes = 0;
uint64_t collections = 0;
int64_t unloadedClasses = 0;

constexpr auto isDeadMetadata = [](const void* metadata) {
  MetadataOwner* owner = MetadataOwner::of(metadata);
  return owner && !owner->isReached;
};

constexpr auto isFreedMetadata = [](const void* metadata) {
  return isDeadMetadata(metadata) && !MetadataOwner::of(metadata)->hasExitedFrame;
};

bool hasCodeInUse(const MetadataOwner* owner) { return owner->code && owner->code->state == CodeState::InUse; }

bool hasCandidates() { return Arena::ownedBytes(); }

void waitBriefly() {
  constexpr unsigned kMicroseconds = 1000;
  Thread::current().blocking([] { usleep(kMicroseconds); });
}

bool keepsAlive(const MetadataOwner* user, const MetadataOwner* used) {
  ASSERT(ownerLock.isHeld());
  return !used || !used->isCollectable || used == user ||
         std::ranges::count(user->dependencies, used, &MetaPtr<MetadataOwner>::get);
}

/// Neither profiles nor the hierarchy keep anything alive. Code that assumed a dead member is dead too.
void forgetDeadTargets(Class* klass) {
  if (isDeadMetadata(klass->concreteClasses.get())) klass->concreteClasses = {};
  for (Method& method : klass->methods) {
    if (isDeadMetadata(method.targets.get())) method.targets = {};
    if (!method.profile()) continue;
    method.profile()->forEachSite(&method, [&](const Instruction& site, std::span<uint32_t>) {
      if (!site.is(OpcodeInfo::kInvokes)) return;
      CallProfile& call = method.profile()->callAt(site.bci);
      if (isDeadMetadata(call.selected)) call.selected = nullptr;
      for (CallProfile::Receiver& receiver : call.receivers)
        if (isDeadMetadata(receiver.klass)) receiver = {};
    });
  }
}

void unload(Class* klass) {
  unloadedClasses += !klass->isArray();
  if (!klass->isArray() && logging::isOn(LogTopic::ClassUnload))
    logging::write(LogTopic::ClassUnload, "unloading class " + klass->externalName());
  for (Method& method : klass->methods)
    if (method.nativeIndex) nativeBindings::release(method);
}

void release(MetadataOwner* owner) {
  metaspace::refund(owner);
  owner->dependencies = MetaVector<MetaPtr<MetadataOwner>>();
  owner->arena.releaseAll();
}

} // namespace

int64_t unloadedCount() { return unloadedClasses; }

MetadataOwner* makeCollectable(MetadataOwner* owner) {
  // Marking that is under way takes it to be alive.
  owner->isCollectable = owner->isReached = true;
  owner->arena.setOwner(owner);
  std::lock_guard guard(ownerLock);
  collectable.push_back(owner);
  return owner;
}

void keepAlive(MetadataOwner* user, MetadataOwner* used) {
  std::lock_guard guard(ownerLock);
  if (keepsAlive(user, used)) return;
  user->dependencies.emplace_back(used);
  user->arena.make<Root>()->set(used->object.get());
}

MetadataOwner* ownerForCode(const Method* method, std::span<const void* const> named) {
  MetadataOwner* owner = makeCollectable(MetadataOwner::make());
  keepAlive(owner, method->holder->owner);
  for (const void* metadata : named) keepAlive(owner, MetadataOwner::of(metadata));
  return owner;
}

Pause::Pause() {
  ASSERT_MAY_SAFEPOINT();
  while (waitingCollectors) waitBriefly();
  ++pauses;
}

Pause::Pause(AtOnce) { ++pauses; }
Pause::~Pause() { --pauses; }

void collectIfGrown() {
  ASSERT_MAY_SAFEPOINT();
  // A full collection takes time in proportion to the heap and the metadata that survive it.
  constexpr size_t kLeastGrowth = 8 * kMiB;
  size_t before = survivingBytes, now = Arena::ownedBytes();
  if (!vmOptions.unloadsClasses) return;
  if (now < before + std::max({kLeastGrowth, before, heap::usedBytesAfterLastCollection() / 4})) return;
  if (!survivingBytes.compare_exchange_strong(before, now)) return;
  // If the last request has led to nothing, classes are being defined faster than marking can end.
  if (isAwaitingMarking.exchange(true) || !heap::requestMarking()) collect(/*clearsSoftReferences=*/false);
}

void collect(bool clearsSoftReferences) {
  // A thread in a Pause may in turn be waiting for this one.
  constexpr unsigned kMostWaits = 2000;
  ++waitingCollectors;
  for (unsigned waits = 0; waits < kMostWaits && hasCandidates(); ++waits) {
    uint64_t before = collections;
    if (!pauses) heap::collectForMetadata(clearsSoftReferences);
    if (collections != before) break;
    waitBriefly();
  }
  --waitingCollectors;
}

namespace {

/// The owners that one full collection, or one cycle of marking, has reached.
class Reachability final : public heap::OwnerTracer {
public:
  Reachability();

  bool resume() override;
  bool defer(Ref* root) override;
  Ref* nextRoot() override;
  bool isSpent(const MetadataOwner* codeOwner) const override {
    return codeOwner->isCollectable && !codeOwner->isReached && !hasCodeInUse(codeOwner);
  }
  bool isDead(const void* metadata) const override { return isDeadMetadata(metadata); }
  void unloadUnreached() override;

private:
  struct Deferred {
    Ref* root;
    /// One more than the index of the same owner's next Root, or 0.
    uint32_t next;
  };

  void reachOwnersOf(Object* object) override;
  void reach(MetadataOwner* owner);
  /// Reaches the owners that are held, and those of running methods and code.
  void reachThoseInUse();
  /// Reaches the code that is in use and whose dependencies have all been reached.
  void reachValidCode();

  const Class* classLoaderClass_;
  std::vector<Deferred> deferred_;
  std::vector<MetadataOwner*> reached_, doubtfulCode_;
  unsigned delays_ = 0;
  /// Set if marking had to end during a Pause.
  bool keepsAll_ = false;
};

Reachability::Reachability() : classLoaderClass_(findLoadedClass(bootLoader(), "java/lang/ClassLoader")) {
  for (MetadataOwner* owner : collectable) owner->isReached = false;
  reachThoseInUse();
}

bool Reachability::resume() {
  // An estimate of how many young collections it is worth waiting for the compiler.
  constexpr unsigned kMostDelays = 16;
  if (pauses && isAwaitingMarking && ++delays_ <= kMostDelays) return false;
  keepsAll_ |= pauses > 0;
  reachThoseInUse();
  return true;
}

void Reachability::reachThoseInUse() {
  deferred_.clear();
  doubtfulCode_.clear();
  for (MetadataOwner* owner : collectable) {
    owner->hasExitedFrame = false;
    owner->deferredRoots = 0;
    if (keepsAll_ || owner->holds || (owner->object.get() && !vmOptions.unloadsClasses)) reach(owner);
    if (hasCodeInUse(owner)) doubtfulCode_.push_back(owner);
  }
  struct FrameFinder final : FrameOwnerVisitor {
    explicit FrameFinder(Reachability& owners) : owners(owners) {}
    void visitOwner(MetadataOwner* owner) override { owners.reach(owner); }
    void visitExitedCode(const CompiledCode* code) override {
      if (MetadataOwner* owner = MetadataOwner::of(code)) owner->hasExitedFrame = true;
      visitMethod(code->method);
    }
    Reachability& owners;
  } finder(*this);
  heap::forEachStack(/*withSettled=*/false, [&](const StoppedStack& stack) { scanStack(stack, finder); });
}

bool Reachability::defer(Ref* root) {
  MetadataOwner* owner = MetadataOwner::of(root);
  if (!owner || owner->isReached) return false;
  deferred_.push_back({root, owner->deferredRoots});
  owner->deferredRoots = deferred_.size();
  return true;
}

void Reachability::reach(MetadataOwner* owner) {
  if (!owner || !owner->isCollectable || std::atomic_ref(owner->isReached).load()) return;
  std::lock_guard guard(reachedLock);
  if (!std::atomic_ref(owner->isReached).exchange(true)) reached_.push_back(owner);
}

void Reachability::reachOwnersOf(Object* object) {
  const Class* klass = object->klass;
  reach(klass->owner.get());
  if (klass->kind == ClassKind::Mirror) reach(MetadataOwner::of(static_cast<Mirror*>(object)->reflected));
  if (klass->display[1] == classLoaderClass_) reach(existingLoaderOf(object));
}

void Reachability::reachValidCode() {
  std::erase_if(doubtfulCode_, [&](MetadataOwner* code) {
    if (std::ranges::all_of(code->dependencies, [](MetadataOwner* used) { return used->isReached; })) reach(code);
    return code->isReached;
  });
}

Ref* Reachability::nextRoot() {
  for (;; reached_.pop_back()) {
    if (reached_.empty()) reachValidCode();
    if (reached_.empty()) return nullptr;
    if (uint32_t& first = reached_.back()->deferredRoots) {
      Deferred deferred = deferred_[first - 1];
      first = deferred.next;
      return deferred.root;
    }
  }
}

void Reachability::unloadUnreached() {
  if (keepsAll_) return;
  ++collections;
  isAwaitingMarking = false;
  if (!std::ranges::all_of(collectable, &MetadataOwner::isReached)) {
    if (beforeFreeing) beforeFreeing(isDeadMetadata);
    dependencies::forget(isDeadMetadata, isFreedMetadata);
    forgetConstraints(isDeadMetadata);
    forgetPackageAccess(isDeadMetadata);
    forEachClass([](Class* klass) { isDeadMetadata(klass) ? unload(klass) : forgetDeadTargets(klass); });
    forgetModules(isDeadMetadata);
    forgetLoaders(isDeadMetadata);
    // Freeing an arena ends `isDead` for all that was in it, so this comes last.
    std::erase_if(collectable, [](MetadataOwner* owner) { return isFreedMetadata(owner) && (release(owner), true); });
    metadata::trim();
  }
  survivingBytes = Arena::ownedBytes();
}

std::unique_ptr<heap::OwnerTracer> startTracing(bool isConcurrent) {
  return (isConcurrent || !pauses) && hasCandidates() ? std::make_unique<Reachability>() : nullptr;
}

const heap::OwnerTracer::Factory tracerFactory{startTracing};

} // namespace
} // namespace jaot::unloading
