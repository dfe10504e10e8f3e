// JVMTI's functions for classes and modules.
#include "frontend/support/ByteWriter.h"
#include "frontend/support/Text.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/StackTrace.h"
#include "runtime/java/Strings.h"
#include "runtime/linking/Modules.h"
#include "runtime/tools/agents/Functions.h"
#include "runtime/tools/agents/Redefinition.h"
#include "runtime/tools/agents/Transformers.h"

namespace jaot::jvmti {
namespace {

using Self = Environment&;

bool hasFile(const Class* klass) { return !klass->isArray() && !klass->isPrimitive(); }

Status giveClasses(jint& count, jclass*& list, FunctionRef<bool(Class*)> isWanted) {
  std::vector<jclass> found;
  forEachClass([&](Class* klass) {
    if (isVisibleToTools(klass) && isWanted(klass)) found.push_back(referenceTo(klass));
  });
  return giveList(found, count, list);
}

/// Null for a ClassLoader that the VM has not met.
Loader* loaderFor(Nullable loader) { return loader.object ? existingLoaderOf(loader.object) : bootLoader(); }

Status getInitiated(Self /*self*/, Nullable classLoader, jint& count, jclass*& list) {
  Loader* loader = loaderFor(classLoader);
  return giveClasses(count, list,
                     [&](Class* klass) { return loader && findLoadedClass(loader, klass->name) == klass; });
}

Status getSignature(Self /*self*/, Class* klass, char** signature, char** generic) {
  std::string descriptor = klass->descriptor();
  if (klass->elementClass()->isHidden) descriptor[descriptor.rfind('+')] = '.';
  if (signature) *signature = copyText(descriptor);
  std::optional<Bytes> attribute = generic ? klass->findAttribute("Signature") : std::nullopt;
  if (generic) *generic = attribute ? copyText(klass->pool.utf8(readBig16(attribute->data()))) : nullptr;
  return kOk;
}

Status getStatus(Self /*self*/, Class* klass, jint& status) {
  if (!hasFile(klass)) return status = klass->isArray() ? JVMTI_CLASS_STATUS_ARRAY : JVMTI_CLASS_STATUS_PRIMITIVE, kOk;
  ClassState state = klass->state;
  status = (state == ClassState::Loaded ? 0 : JVMTI_CLASS_STATUS_VERIFIED | JVMTI_CLASS_STATUS_PREPARED) |
           (state == ClassState::Initialized ? JVMTI_CLASS_STATUS_INITIALIZED : 0) |
           (state == ClassState::Failed ? JVMTI_CLASS_STATUS_ERROR : 0);
  return kOk;
}

Status giveText(std::string_view text, char*& result) {
  return text.empty() ? JVMTI_ERROR_ABSENT_INFORMATION : (result = copyText(text), kOk);
}

Status getModifiers(Self /*self*/, Class* klass, jint& modifiers) {
  return modifiers = klass->modifiers | (hasFile(klass) ? klass->access & kAccSuper : 0), kOk;
}

template <class Id, class Members, class Convert>
Status giveMembers(Class* klass, const Members& members, jint& count, Id*& list, Convert convert) {
  if (hasFile(klass) && klass->state == ClassState::Loaded) return JVMTI_ERROR_CLASS_NOT_PREPARED;
  return giveList(members.first(hasFile(klass) ? members.size() : 0), count, list, convert);
}

Status getMethods(Self /*self*/, Class* klass, jint& count, jmethodID*& list) {
  return giveMembers(klass, klass->methods, count, list, [](const Method& method) { return idOf(&method); });
}

Status getFields(Self /*self*/, Class* klass, jint& count, jfieldID*& list) {
  return giveMembers(klass, klass->declaredFields(), count, list, [](const Field& field) { return idOf(&field); });
}

Status getInterfaces(Self /*self*/, Class* klass, jint& count, jclass*& list) {
  return giveMembers(klass, klass->interfaces, count, list, referenceTo);
}

Status getVersion(Self /*self*/, Class* klass, jint& minor, jint& major) {
  return minor = klass->minorVersion, major = klass->majorVersion,
         hasFile(klass) ? kOk : JVMTI_ERROR_ABSENT_INFORMATION;
}

Status getPool(Self /*self*/, Class* klass, jint& count, jint& size, uint8_t*& bytes) {
  if (!hasFile(klass)) return JVMTI_ERROR_ABSENT_INFORMATION;
  count = static_cast<jint>(klass->pool.size());
  return giveList(poolBytesOf(klass), size, bytes);
}

Status retransform(Self /*self*/, jint count, const jclass& first) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  std::vector<NewFile> files;
  for (jclass klass : std::span(&first, count)) {
    if (Status status = detail::check<Class*>(klass); status != kOk) return status;
    files.push_back({jni::fromJni(klass)});
  }
  return transformAndRedefine(files);
}

Status redefineAll(Self /*self*/, jint count, const jvmtiClassDefinition& first) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  std::vector<NewFile> files;
  for (auto [klass, size, bytes] : std::span(&first, count)) {
    if (Status status = detail::check<Class*>(klass); status != kOk) return status;
    if (!bytes) return JVMTI_ERROR_NULL_POINTER;
    if (size <= 0) return JVMTI_ERROR_INVALID_CLASS_FORMAT;
    files.push_back({jni::fromJni(klass), {bytes, bytes + size}});
  }
  return transformAndRedefine(files);
}

Status getModules(Self /*self*/, jint& count, jobject*& list) {
  auto bootModules = []() -> Result<Array*> {
    return callByName<Array*>(TRY(callByName(TRY(callStaticByName("java/lang/ModuleLayer", "boot")), "modules")),
                              "toArray");
  };
  Result<Array*> boot = bootModules();
  if (!boot.ok()) return statusOf(Thrown{});
  std::set<Object*> modules;
  for (Ref module : (*boot)->elements<Ref>()) modules.insert(module.get());
  forEachClass([&](Class* klass) {
    if (hasFile(klass) && isVisibleToTools(klass)) modules.insert(moduleObject(klass->module));
  });
  return giveList(modules, count, list, jni::newLocal);
}

Status getNamedModule(Self /*self*/, Nullable classLoader, const char& package, jobject& module) {
  if (classLoader.object && !classLoader.object->klass->isSubtypeOf(known::classLoader))
    return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  Loader* loader = loaderFor(classLoader);
  bool isNamed = loader && !moduleNameOfPackage(loader, &package).empty();
  return module = jni::newLocal(isNamed ? moduleObject(moduleOfPackage(loader, &package)) : nullptr), kOk;
}

bool isModule(Nullable module) { return module.object && module.object->klass == known::module.get(); }

template <class... Arguments> Status changeModule(std::string_view method, Nullable module, Arguments... arguments) {
  if (!isModule(module)) return JVMTI_ERROR_INVALID_MODULE;
  return statusOf(callStaticByName<void>("jdk/internal/module/Modules", method, module.object, arguments...));
}

template <bool Opens> Status sharePackage(Self /*self*/, Nullable module, const char& package, Nullable other) {
  if (!isModule(other)) return JVMTI_ERROR_INVALID_MODULE;
  Result<Object*> name = newString(&package);
  return name.ok() ? changeModule(Opens ? "addOpens" : "addExports", module, *name, other.object) : statusOf(Thrown{});
}

} // namespace

void addClassFunctions(Table& table) {
  table.GetLoadedClasses =
      exported<[](Self, jint& count, jclass*& list) { return giveClasses(count, list, [](Class*) { return true; }); }>;
  table.GetClassLoaderClasses = exported<getInitiated>;
  table.GetClassSignature = exported<getSignature>;
  table.GetClassStatus = exported<getStatus>;
  table.GetSourceFileName =
      exported<[](Self, Class* klass, char*& name) { return giveText(sourceFileOf(klass), name); },
               can::kGetSourceFile>;
  table.GetSourceDebugExtension = exported<[](Self, Class* klass, char*& text) {
    return giveText(textOf(klass->findAttribute("SourceDebugExtension").value_or(Bytes())), text);
  },
                                           can::kGetDebugExtension>;
  table.GetClassModifiers = exported<getModifiers>;
  table.GetClassMethods = exported<getMethods>;
  table.GetClassFields = exported<getFields>;
  table.GetImplementedInterfaces = exported<getInterfaces>;
  table.GetClassVersionNumbers = exported<getVersion>;
  table.GetConstantPool = exported<getPool, can::kGetConstantPool>;
  table.IsInterface = exported<[](Self, Class* klass, jboolean& is) { return is = klass->isInterface(), kOk; }>;
  table.IsArrayClass = exported<[](Self, Class* klass, jboolean& is) { return is = klass->isArray(), kOk; }>;
  table.IsModifiableClass = exported<[](Self, Class* klass, jboolean& is) { return is = isModifiable(klass), kOk; }>;
  table.GetClassLoader = exported<[](Self, Class* klass, jobject& loader) {
    return loader = jni::newLocal(klass->loader->object.get()), kOk;
  }>;
  table.RetransformClasses = exported<retransform, can::kRetransform>;
  table.RedefineClasses = exported<redefineAll, can::kRedefine>;

  table.GetAllModules = exported<getModules>;
  table.GetNamedModule = exported<getNamedModule>;
  table.AddModuleReads = exported<[](Self, Nullable module, Nullable other) {
    return isModule(other) ? changeModule("addReads", module, other.object) : JVMTI_ERROR_INVALID_MODULE;
  }>;
  table.AddModuleExports = exported<sharePackage<false>>;
  table.AddModuleOpens = exported<sharePackage<true>>;
  table.AddModuleUses = exported<[](Self, Nullable module, Class* service) {
    return changeModule("addUses", module, service->mirror());
  }>;
  table.AddModuleProvides = exported<[](Self, Nullable module, Class* service, Class* provider) {
    return changeModule("addProvides", module, service->mirror(), provider->mirror());
  }>;
  table.IsModifiableModule = exported<[](Self, Nullable module, jboolean& is) {
    return is = true, isModule(module) ? kOk : JVMTI_ERROR_INVALID_MODULE;
  }>;
}

} // namespace jaot::jvmti
