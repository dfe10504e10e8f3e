#include "runtime/classes/Prepared.h"

#include "frontend/Instruction.h"
#include "runtime/Exceptions.h"
#include "runtime/Strings.h"
#include "runtime/classes/Creation.h"
#include "runtime/classes/Known.h"
#include "runtime/classes/Lookup.h"
#include "runtime/classes/Modules.h"
#include "runtime/interpreter/Call.h"
#include "runtime/invoke/Linkage.h"
#include "runtime/jdk/Release.h"
#include "runtime/threads/Monitor.h"
#include "runtime/vm/Options.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace jaot {
namespace {

/// The class path, while `prepareClasses` runs.
const std::unordered_map<std::string_view, Bytes>* programClasses = nullptr;

constinit KnownClass fileClass{"java/io/File"}, parseUtil{"sun/net/www/ParseUtil"};
constinit KnownMethod newFile{fileClass, "<init>", "(Ljava/lang/String;)V"}, fileUrl{parseUtil, "fileToEncodedURL"},
    findClass{known::classLoader, "findClass", "(Ljava/lang/String;)Ljava/lang/Class;"},
    loadingLock{known::classLoader, "getClassLoadingLock"},
    definePackageMethod{known::classLoader, "definePackage",
                        "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;"
                        "Ljava/lang/String;Ljava/lang/String;Ljava/net/URL;)Ljava/lang/Package;"};

/// The loader would do this when it defined the package's first class.
Result<> definePackage(std::string_view package, const PreparedSource& source) {
  auto attribute = [&](std::string_view name) {
    std::optional<std::string> own = source.attribute(concat(package, '/'), name);
    return own ? own : source.attribute("", name);
  };
  auto text = [&](std::string_view name) -> Result<Object*> {
    std::optional<std::string> value = attribute(name);
    return value ? newString(*value) : nullptr;
  };
  bool isSealed = strcasecmp(attribute("Sealed").value_or("").c_str(), "true") == 0;
  Object* sealBase =
      isSealed ? TRY(call<Object*>(fileUrl, TRY(construct(newFile, TRY(newString(source.path)))))) : nullptr;
  return call(definePackageMethod, applicationLoader()->object.get(), TRY(newString(dottedName(package))),
              TRY(text("Specification-Title")), TRY(text("Specification-Version")), TRY(text("Specification-Vendor")),
              TRY(text("Implementation-Title")), TRY(text("Implementation-Version")),
              TRY(text("Implementation-Vendor")), sealBase);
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
  // These loaders send a package of the boot layer straight to the loader of its module.
  for (Loader* owner : {bootLoader(), platformLoader(), applicationLoader()}) {
    if (moduleNameOfPackage(owner, packageOf(name)).empty()) continue;
    return owner->isBoot() || makingSnapshot ? loadFromImage(owner, name) : findLoadedClass(owner, name);
  }
  if (!programClasses || loader != applicationLoader()) return nullptr;
  auto found = programClasses->find(name);
  if (found == programClasses->end()) return nullptr;
  Class* klass = TRY(deriveClass({.loader = loader, .name = name, .bytes = found->second}, /*isFromImage=*/false));
  klass->isUnpublished = true;
  return registerClass(klass);
}

Result<std::vector<Class*>> prepareClasses(std::span<const PreparedSource> classPath) {
  std::unordered_map<std::string_view, Bytes> bytesByName;
  for (const PreparedSource& source : classPath)
    for (const auto& [name, bytes] : source.classes) bytesByName.try_emplace(name, bytes);
  programClasses = &bytesByName;

  std::vector<Class*> prepared;
  std::set<std::string_view> packages;
  for (const PreparedSource& source : classPath)
    for (const auto& [name, bytes] : source.classes) {
      if (bytesByName[name].data() != bytes.data()) continue;
      Class* klass = loadClassQuietly(applicationLoader(), name);
      if (!klass || !moduleName(klass->module).empty()) continue;
      std::string_view package = packageOf(klass->name);
      bool isUsable = (package.empty() || !packages.insert(package).second || definePackage(package, source).ok()) &&
                      linkClass(klass).ok();
      takePendingException();
      if (isUsable) prepared.push_back(klass);
    }
  programClasses = nullptr;
  std::ranges::for_each(prepared, initializeIfTrivial);
  return prepared;
}

void prelinkCallSites(Method* method) {
  jdk::isPrelinking = true;
  forEachInstruction(method->code, [&](const Instruction& instruction) {
    // A site that fails here is linked, or fails, when the program reaches it.
    if (!prelink(method, instruction).ok()) takePendingException();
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
