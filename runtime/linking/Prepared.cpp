#include "runtime/linking/Prepared.h"

#include "frontend/bytecode/Instruction.h"
#include "runtime/base/Options.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jdk/Release.h"
#include "runtime/library/natives/URLClassPath.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Linkage.h"
#include "runtime/linking/Lookup.h"
#include "runtime/linking/Modules.h"
#include "runtime/sync/Monitor.h"
#include "runtime/threads/Thread.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace jaot {
namespace {

/// Loading, linking and compiling all recurse through supertypes. A class with more levels is left to the loader.
constexpr unsigned kMostLevels = 200;

/// The program's classes, while `prepareClasses` runs.
class ProgramLoader {
public:
  explicit ProgramLoader(std::span<const PreparedSource> classPath) {
    for (const PreparedSource& source : classPath)
      for (const std::string& name : source.classes) untried_.emplace(name, &source);
  }

  /// Each class is tried once, so that one which many others need fails only once.
  Result<Class*> load(std::string_view name) {
    auto found = nesting_ < kMostLevels ? untried_.extract(name) : decltype(untried_)::node_type();
    if (!found) return nullptr;
    Checked<std::vector<uint8_t>> bytes = found.mapped()->read(name);
    if (!bytes.ok()) return nullptr;
    ++nesting_;
    Result<Class*> derived =
        deriveClass({.loader = applicationLoader(), .name = name, .bytes = *bytes}, /*isFromImage=*/false);
    --nesting_;
    Class* klass = TRY(derived);
    unsigned below = levels_[klass->super.get()];
    for (Class* interface : klass->interfaces) below = std::max(below, levels_[interface]);
    if (below >= kMostLevels) return nullptr;
    levels_[klass] = below + 1;
    klass->isUnpublished = true;
    return registerClass(klass);
  }

private:
  std::unordered_map<std::string_view, const PreparedSource*> untried_;
  std::unordered_map<const Class*, unsigned> levels_;
  unsigned nesting_ = 0;
};

ProgramLoader* programLoader = nullptr;
GuardedPackages guardedInSnapshot = GuardedPackages::None;

constinit KnownClass url{"java/net/URL"};
constinit KnownMethod newRelativeUrl{url, "<init>", "(Ljava/net/URL;Ljava/lang/String;)V"},
    findClass{known::classLoader, "findClass", "(Ljava/lang/String;)Ljava/lang/Class;"},
    loadingLock{known::classLoader, "getClassLoadingLock"},
    definePackageMethod{known::classLoader, "definePackage",
                        "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;"
                        "Ljava/lang/String;Ljava/lang/String;Ljava/net/URL;)Ljava/lang/Package;"};

/// Spelled as the loader will spell it, since a seal holds for that URL alone.
Result<Object*> urlOfJar(std::span<const PreparedSource> classPath, const PreparedSource& jar) {
  if (!jar.referrer) return newFileUrl(TRY(newString(jar.path)));
  return construct(newRelativeUrl, TRY(urlOfJar(classPath, classPath[jar.referrer->index])),
                   TRY(newString(jar.referrer->url)));
}

/// The loader would do this when it defined the package's first class.
Result<> definePackage(std::string_view package, std::span<const PreparedSource> classPath,
                       const PreparedSource& source) {
  auto text = [&](std::string_view name) -> Result<Object*> {
    std::optional<std::string> value = source.attribute(package, name);
    return value ? newString(*value) : nullptr;
  };
  Object* sealBase = source.seals(package) ? TRY(urlOfJar(classPath, source)) : nullptr;
  return call(definePackageMethod, applicationLoader()->object.get(), TRY(newString(dottedName(package))),
              TRY(text("Specification-Title")), TRY(text("Specification-Version")), TRY(text("Specification-Vendor")),
              TRY(text("Implementation-Title")), TRY(text("Implementation-Version")),
              TRY(text("Implementation-Vendor")), sealBase);
}

/// Drops the pending exception if a faulty class explains it. Otherwise the VM is in trouble, and the build must stop.
Result<> excuseClass() {
  if (!pendingExceptionIs("java/lang/LinkageError") && !pendingExceptionIs("java/lang/SecurityException"))
    return Thrown{};
  takePendingException();
  return {};
}

/// Whether a security manager may want to be asked, when the loader is asked for this class.
bool mayBeGuarded(std::string_view name) {
  bool isUsuallyGuarded = name.starts_with("sun/misc/") || name.starts_with("sun/reflect/");
  if (makingSnapshot) return isUsuallyGuarded && guardedInSnapshot != GuardedPackages::None;
  static Field* manager = known::system->findField("security");
  return manager && (isUsuallyGuarded || known::system->mirror()->get<Object*>(manager->offset));
}

std::string_view holderOfHandle(const ConstantPool& pool, unsigned index) {
  return pool.tag(index) == ConstantTag::MethodHandle ? pool.memberClass(pool.handleMember(index)) : "";
}

/// Whether resolving a constant runs only the library's code. A constant may name itself, so the depth is bounded.
bool isPureConstant(Class* klass, unsigned index, unsigned depth = 0) {
  constexpr unsigned kDeepest = 2;
  if (klass->pool.tag(index) != ConstantTag::Dynamic) return true;
  std::vector<uint16_t> specifier = bootstrapSpecifier(klass, index);
  return depth < kDeepest && specifier.size() > 1 &&
         holderOfHandle(klass->pool, specifier[0]) == "java/lang/invoke/ConstantBootstraps" &&
         jdk::isPureFactory(holderOfHandle(klass->pool, specifier[1])) &&
         std::ranges::all_of(specifier, [&](uint16_t argument) { return isPureConstant(klass, argument, depth + 1); });
}

bool hasLibraryBootstrap(Class* klass, unsigned siteIndex) {
  std::vector<uint16_t> specifier = bootstrapSpecifier(klass, siteIndex);
  return jdk::isPureBootstrap(holderOfHandle(klass->pool, specifier[0])) &&
         std::ranges::all_of(specifier, [&](uint16_t argument) { return isPureConstant(klass, argument); });
}

Result<> prelink(Method* method, const Instruction& instruction) {
  Class* holder = method->holder;
  if (instruction.opcode == Opcode::invokedynamic && hasLibraryBootstrap(holder, instruction.index))
    TRY(resolveCallSite(method, instruction.bci));
  if (instruction.opcode == Opcode::invokevirtual &&
      holder->pool.memberClass(instruction.index).starts_with("java/lang/invoke/"))
    TRY(resolveCall(holder, instruction.index, Use::InvokeVirtual));
  return {};
}

} // namespace

Result<Class*> loadWithoutLoader(Loader* loader, std::string_view name) {
  if (loader != applicationLoader() && loader != platformLoader()) return nullptr;
  if (loader == applicationLoader() && mayBeGuarded(name)) return nullptr;
  // These loaders send a package of the boot layer straight to the loader of its module.
  for (Loader* owner : {bootLoader(), platformLoader(), applicationLoader()}) {
    if (moduleNameOfPackage(owner, packageOf(name)).empty()) continue;
    return owner->isBoot() || makingSnapshot ? loadFromImage(owner, name) : findLoadedClass(owner, name);
  }
  return programLoader && loader == applicationLoader() ? programLoader->load(name) : nullptr;
}

Result<PreparedClasses> prepareClasses(std::span<const PreparedSource> classPath, GuardedPackages guarded) {
  PreparedClasses prepared;
  std::set<std::string_view> packages;
  auto prepare = [&](const PreparedSource& source, std::string_view name) -> Result<> {
    Result<Class*> loaded = loadClassOrNull(applicationLoader(), name);
    if (!loaded.ok()) return excuseClass();
    Class* klass = *loaded;
    if (!klass || !moduleName(klass->module).empty()) return {};
    if (std::string_view package = packageOf(klass->name); !package.empty() && packages.insert(package).second)
      TRY(definePackage(package, classPath, source));
    if (linkClass(klass).ok()) {
      prepared.linked.push_back(klass);
      return {};
    }
    if (pendingExceptionIs("java/lang/VerifyError") || pendingExceptionIs("java/lang/ClassFormatError"))
      prepared.unverifiable.emplace_back(klass,
                                         toModifiedUtf8(detailMessage(Thread::current().pendingException.get())));
    return excuseClass();
  };
  auto prepareAll = [&]() -> Result<> {
    for (const PreparedSource& source : classPath)
      for (const std::string& name : source.classes) TRY(prepare(source, name));
    return {};
  };

  guardedInSnapshot = guarded;
  ProgramLoader loader(classPath);
  programLoader = &loader;
  Result<> outcome = prepareAll();
  programLoader = nullptr;
  TRY(outcome);
  std::ranges::for_each(prepared.linked, initializeIfTrivial);
  return prepared;
}

void prelinkCallSites(Method* method) {
  jdk::isPrelinking = true;
  forEachInstruction(method->code(), [&](const Instruction& instruction) {
    // A site that fails here is linked, or fails, when the program reaches it.
    if (prelink(method, instruction).ok()) return;
    bool isExhausted = pendingExceptionIs("java/lang/OutOfMemoryError");
    Object* error = takePendingException();
    if (!isExhausted) return;
    printThrowable(error);
    fatal(concat("cannot link the call sites of ", method->qualifiedName()));
  });
  jdk::isPrelinking = false;
}

Result<> publishClass(Class* klass) {
  // Opening the jar may ask for the context of the frames below, which is then of no consequence.
  static constinit thread_local bool isPublishing = false;
  if (!klass->isUnpublished || makingSnapshot || isPublishing) return {};
  if (klass->isHidden) {
    TRY(publishClass(klass->nestHost));
    klass->protectionDomain.set(klass->nestHost->protectionDomain.get());
    klass->isUnpublished = false;
    return {};
  }
  Object* loader = klass->loader->object.get();
  Object* name = TRY(newString(klass->externalName()));
  Object* lock = TRY(callVirtual<Object*>(loadingLock, loader, name));
  monitor::enter(lock);
  isPublishing = true;
  Result<> defined = klass->isUnpublished ? callVirtual(findClass, loader, name) : Result<>{};
  isPublishing = false;
  TRY(monitor::exit(lock));
  return defined;
}

} // namespace jaot
