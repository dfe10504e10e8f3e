#include "runtime/linking/PackageAccess.h"

#include "runtime/base/Mutex.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Call.h"
#include "runtime/java/Known.h"
#include "runtime/linking/Prepared.h"
#include "runtime/linking/Speculative.h"
#include "runtime/threads/Thread.h"

#include <set>
#include <unordered_map>

namespace jaot {
namespace {

constinit KnownMethod askManager{known::classLoader, "checkPackageAccess"};
constinit KnownField<Object*> installedManager{known::system, "security"};
constinit KnownField<int32_t> managerPolicy{known::system, "allowSecurityManager"};

/// A class, and the loader through which it was requested.
using Request = std::pair<const Class*, const Loader*>;

struct Domain {
  Object* object;
  std::set<Request> allowed;
};

/// By identity hash.
std::unordered_multimap<int32_t, Domain>& domains() {
  [[clang::no_destroy]] static std::unordered_multimap<int32_t, Domain> table;
  return table;
}
constinit Mutex domainLock{"package access"};

void updateDomains(RootSet::Visitor visit) {
  for (auto& [hash, domain] : domains()) domain.object = visit(domain.object);
  std::erase_if(domains(), [](const auto& entry) { return !entry.second.object; });
}
const RootSet weakDomains{RootSet::Strength::Weak, updateDomains};

std::set<Request>& allowedTo(Object* domain) {
  ASSERT(domainLock.isHeld());
  int32_t hash = heap::identityHash(domain);
  for (auto [entry, end] = domains().equal_range(hash); entry != end; ++entry)
    if (entry->second.object == domain) return entry->second.allowed;
  return domains().emplace(hash, Domain{domain, {}})->second.allowed;
}

bool isAllowed(Object* domain, Request request) {
  std::lock_guard guard(domainLock);
  return allowedTo(domain).contains(request);
}

bool mayHaveManager() {
  constexpr int32_t kNever = 1;
  static const bool isSupported = known::system->findField("allowSecurityManager");
  return isSupported && linkingPolicy.asksLoaders && managerPolicy.getStatic() != kNever;
}

/// The packages that the JDK's own configuration restricts, apart from those that no module exports.
bool isUsuallyRestricted(const Class* klass) { return klass->name.starts_with("sun/"); }

} // namespace

Result<> checkPackageAccess(Loader* loader, Object* domain, Class* klass) {
  // The manager's own code resolves classes too.
  static constinit thread_local bool isAsking = false;
  klass = klass->elementClass();
  if (!domain || loader->isBoot() || klass->isPrimitive() || !mayHaveManager()) return {};
  bool hasManager = installedManager.getStatic();
  if (resolvingSpeculatively) {
    // A compiler looks ahead, perhaps to code that will run only once there is a manager.
    if ((hasManager || isUsuallyRestricted(klass)) && !isAllowed(domain, {klass, loader})) return Thrown{};
    return {};
  }
  if (hasManager) {
    if (isAsking || isAllowed(domain, {klass, loader})) return {};
    isAsking = true;
    Result<> verdict = call(askManager, loader->object.get(), klass->mirror(), domain);
    isAsking = false;
    TRY(verdict);
  }
  std::lock_guard guard(domainLock);
  allowedTo(domain).emplace(klass, loader);
  return {};
}

Result<> checkPackageAccess(Loader* loader, Class* user, Class* klass) {
  if (user->awaitsDefinition && mayHaveManager() && installedManager.getStatic()) {
    if (resolvingSpeculatively) return Thrown{};
    TRY(ensureDefined(user));
  }
  return checkPackageAccess(loader, user->protectionDomain.get(), klass);
}

void forgetPackageAccess(DeathTest isDead) {
  ASSERT(threads::isWorldStopped());
  for (auto& [hash, domain] : domains())
    std::erase_if(domain.allowed, [&](Request request) { return isDead(request.first) || isDead(request.second); });
}

} // namespace jaot
