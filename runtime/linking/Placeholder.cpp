#include "runtime/linking/Placeholder.h"

#include "runtime/base/SnapshotHooks.h"
#include "runtime/java/Call.h"
#include "runtime/java/Known.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Linkage.h"
#include "runtime/linking/LoaderConstraints.h"

#include <algorithm>
#include <unordered_map>

namespace jaot::placeholder {
namespace {

using Classes = std::vector<MetaPtr<Class>>;

Loader* instance = nullptr;
Class* newestHidden = nullptr;

std::unordered_map<const Class*, Classes>& verdicts() {
  [[clang::no_destroy]] static std::unordered_map<const Class*, Classes> verifiedWith;
  return verifiedWith;
}

ClassList keep(const Classes& classes) { return instance->arena.copy<MetaPtr<Class>>(classes); }

void addOnce(Classes& classes, Class* klass) {
  klass = klass->elementClass();
  if (!klass->isPrimitive() && !klass->isHidden && !std::ranges::count(classes, klass, &MetaPtr<Class>::get))
    classes.emplace_back(klass);
}

Result<> addTypes(Classes& classes, Class* from, std::string_view descriptor) {
  bool isOfMethod = descriptor[0] == '(';
  if (isOfMethod)
    for (std::string_view type : parameterDescriptors(descriptor)) addOnce(classes, TRY(loadTypeFor(from, type)));
  addOnce(classes, TRY(loadTypeFor(from, isOfMethod ? returnDescriptor(descriptor) : descriptor)));
  return {};
}

/// The classes that resolving a constant loads, in the order of Linkage.cpp.
Result<> addClassesOf(Classes& classes, Class* from, unsigned index) {
  const ConstantPool& pool = from->pool;
  switch (pool.tag(index)) {
  case ConstantTag::Class: addOnce(classes, TRY(resolveClass(from->constants, index))); return {};
  case ConstantTag::MethodType: return addTypes(classes, from, pool.text(index));
  case ConstantTag::MethodHandle:
    TRY(addClassesOf(classes, from, pool.first(pool.handleMember(index))));
    return addTypes(classes, from, pool.member(pool.handleMember(index)).descriptor);
  case ConstantTag::Dynamic:
  case ConstantTag::InvokeDynamic: {
    std::vector<uint16_t> specifier = bootstrapSpecifier(from->constants, index);
    TRY(addClassesOf(classes, from, specifier[0]));
    TRY(addTypes(classes, from, pool.member(index).descriptor));
    for (uint16_t argument : std::span(specifier).subspan(1)) TRY(addClassesOf(classes, from, argument));
    return {};
  }
  default: return {};
  }
}

void forEachOwnClass(FunctionRef<void(Class*)> visit) {
  if (!instance) return;
  forEachClass([&](Class* klass) {
    if (klass->loader == instance && !klass->isArray()) visit(klass);
  });
}

Classes usedUntestedBy(const Class* klass) {
  Classes classes;
  for (unsigned index = 1; index < klass->pool.size(); ++index) {
    auto* used = klass->pool.tag(index) == ConstantTag::Class ? klass->constants->entry(index).as<Class>() : nullptr;
    if (used && isReservedForJdk(used->elementClass()->name)) addOnce(classes, used);
  }
  return classes;
}

bool holdsMetadata(ConstantTag tag) {
  return tag == ConstantTag::Class || tag == ConstantTag::Fieldref || tag == ConstantTag::Methodref ||
         tag == ConstantTag::InterfaceMethodref;
}

void unlink(Class* klass) {
  klass->state = ClassState::Loaded;
  if (!klass->isHidden) klass->nestHost = nullptr;
  for (unsigned index = 1; index < klass->pool.size(); ++index) {
    if (index == klass->thisIndex || !holdsMetadata(klass->pool.tag(index))) continue;
    klass->constants->entry(index).target = nullptr;
    klass->constants->entry(index).readyUses = 0;
  }
  for (Method& method : klass->methods)
    for (CallSite& site : method.body->callSites) site.invoker = nullptr;
}

void dissolve() {
  if (!instance) return;
  std::vector<Adoptable> all;
  forEachOwnClass([&](Class* klass) {
    if (!klass->isHidden)
      all.push_back({.fileHash = klass->fileHash,
                     .klass = klass,
                     .isVerified = verdicts().contains(klass),
                     .usedUntested = keep(usedUntestedBy(klass)),
                     .verifiedWith = keep(verdicts()[klass])});
    unlink(klass);
  });
  std::ranges::sort(all, {}, &Adoptable::fileHash);
  *adoptables = instance->arena.makeArray<Adoptable>(all.size());
  // Field by field, since padding would make builds differ.
  for (auto saved = adoptables->begin(); const Adoptable& each : all) {
    saved->fileHash = each.fileHash;
    saved->klass = each.klass;
    saved->isVerified = each.isVerified;
    saved->usedUntested = each.usedUntested;
    saved++->verifiedWith = each.verifiedWith;
  }
  forgetConstraints([](const void* member) { return member == instance; });
}
const SnapshotHook dissolveBeforeSaving{SnapshotEvent::Saving, dissolve};

} // namespace

Loader* loader() { return instance; }

Result<Loader*> create() {
  static constinit KnownClass plainLoader{"java/security/SecureClassLoader"};
  instance = loaderOf(TRY(
      construct(KnownMethod{plainLoader, "<init>", "(Ljava/lang/ClassLoader;)V"}, applicationLoader()->object.get())));
  instance->isPlaceholder = true;
  return instance;
}

void noteVerified(Class* klass, ClassList loaded) {
  Classes& distinct = verdicts()[klass];
  for (Class* each : loaded) addOnce(distinct, each);
}

void noteHiddenClass(Class* klass) { newestHidden = klass; }

Result<> linkCallSite(Method* from, unsigned bci) {
  if (from->callSiteAt(bci).invoker) return {};
  Class* holder = from->holder;
  Classes loaded;
  TRY(addClassesOf(loaded, holder, readBig16(from->code().bytecode + bci + 1)));
  newestHidden = nullptr;
  CallSite* site = TRY(resolveCallSite(from->body, bci));
  if (newestHidden) {
    addOnce(loaded, newestHidden->nestHost);
    for (Class* interface : newestHidden->interfaces) addOnce(loaded, interface);
  }
  auto* link = instance->arena.make<PreparedLink>();
  link->invoker = site->invoker.get();
  link->generated = newestHidden;
  link->linkedWith = keep(loaded);
  site->prepared = link;
  return {};
}

void finishLinking() {
  forEachOwnClass([](Class* klass) {
    if (klass->isHidden) return;
    if (klass->state != ClassState::Loaded) klass->state = ClassState::Linked;
    for (unsigned index = 1; index < klass->pool.size(); ++index) {
      if (ConstantTag tag = klass->pool.tag(index); !hasPoolEntry(tag) || tag == ConstantTag::String) continue;
      PoolEntry& entry = klass->constants->entry(index);
      if (!entry.hasObject) continue;
      entry.hasObject = false;
      entry.object.set(nullptr);
    }
  });
}

} // namespace jaot::placeholder
