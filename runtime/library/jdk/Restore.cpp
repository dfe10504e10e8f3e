#include "runtime/library/jdk/Restore.h"

#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/linking/Creation.h"
#include "runtime/os/Processors.h"

#include <algorithm>
#include <fcntl.h>

namespace jaot::jdk {
namespace {

/// Classes whose initialisers only read properties, and simply run again.
constexpr std::string_view kReinitialized[] = {"jdk/internal/util/StaticProperty", "jdk/internal/loader/LibraryPaths",
                                               "jdk/internal/misc/PreviewFeatures"};

constexpr std::pair<std::string_view, std::string_view> kRewrittenFields[] = {
    {"java/lang/System", "in"},
    {"java/lang/System", "out"},
    {"java/lang/System", "err"},
    {"java/lang/System", "initialErr"},
    {"java/lang/System", "initialErrStream"},
    {"java/io/UnixFileSystem", "javaHome"},
    {"java/io/UnixFileSystem", "userDir"},
    {"java/nio/charset/Charset", "defaultCharset"},
    {"java/util/concurrent/ConcurrentHashMap", "NCPU"},
};

/// A name that ends in a dot stands for all that start with it.
constexpr std::string_view kFixedUp[] = {
    "java.home",
    "java.class.path",
    "java.library.path",
    "sun.boot.library.path",
    "java.io.tmpdir",
    "user.home",
    "user.dir",
    "user.name",
    "user.language",
    "user.script",
    "user.country",
    "user.variant",
    "user.region",
    "user.extensions",
    "file.encoding",
    "native.encoding",
    "sun.stdout.encoding",
    "sun.stderr.encoding",
    "line.separator",
    "jdk.serialFilter",
    "jdk.serialFilterFactory",
    "jdk.module.addopens.",
    "jdk.module.addexports.",
    "jdk.module.addreads.",
    "jdk.module.main.class",
};
constexpr std::string_view kNativeAccess = "jdk.module.enable.native.access.";
/// The module options that a snapshot can be booted with: those that stay among the properties, and those that booting
/// takes out.
constexpr std::string_view kKeptByBoot[] = {"jdk.module.path", "jdk.module.main"};
constexpr std::string_view kTakenByBoot[] = {"jdk.module.addmods.", "jdk.module.limitmods",
                                             "jdk.module.illegal.native.access", kNativeAccess};
/// Later releases read these too, and only in StaticProperty or for the standard streams.
constexpr std::string_view kFixedUpCentrally[] = {"user.", "os.version", "sun.jnu.encoding", "stdout.encoding",
                                                  "stderr.encoding"};
constexpr std::string_view kVarying[] = {"user.", "os.version", "java.vm.info", "sun.jnu.encoding", "sun.java.command"};

bool isAmong(std::string_view property, std::span<const std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) {
    return name.ends_with('.') ? property.starts_with(name) : property == name;
  });
}

constinit KnownClass vm{"jdk/internal/misc/VM"}, systemProps{"jdk/internal/util/SystemProps"},
    versionProps{"java/lang/VersionProps"}, properties{"java/util/Properties"};
constinit KnownField<Object*> systemProperties{known::system, "props"};

Class* initializedClass(std::string_view name) {
  Class* klass = findLoadedClass(bootLoader(), name);
  return klass && klass->isInitialized() ? klass : nullptr;
}

Result<Object*> property(std::string_view name) {
  static constinit KnownMethod get{properties, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;"};
  return call<Object*>(get, systemProperties.getStatic(), TRY(newString(name)));
}

Result<> restoreProperties() {
  Object* values = TRY(call<Object*>(KnownMethod{systemProps, "initProperties"}));
  TRY(call(KnownMethod{versionProps, "init"}, values));
  // The library saves properties only before its first phase ends.
  KnownField<int32_t> initLevel{vm, "initLevel"};
  int32_t level = initLevel.getStatic();
  initLevel.setStatic(0);
  KnownField<Object*>{vm, "savedProps"}.setStatic(nullptr);
  TRY(call(KnownMethod{vm, "saveProperties"}, values));
  initLevel.setStatic(level);
  systemProperties.setStatic(TRY(call<Object*>(KnownMethod{known::system, "createProperties"}, values)));

  for (std::string_view name : kReinitialized)
    if (Class* klass = initializedClass(name)) TRY(call(klass->initializer.get()));
  KnownField<Object*>{known::system, "lineSeparator"}.setStatic(TRY(property("line.separator")));
  return {};
}

Result<> restoreDefaults() {
  KnownClass charset{"java/nio/charset/Charset"}, locale{"java/util/Locale"},
      map{"java/util/concurrent/ConcurrentHashMap"};
  KnownField<Object*>{charset, "defaultCharset"}.setStatic(nullptr);
  if (initializedClass("java/util/Locale")) {
    KnownField<Object*>{locale, "defaultLocale"}.setStatic(
        TRY(call<Object*>(KnownMethod{locale, "initDefault", "()Ljava/util/Locale;"})));
    for (std::string_view name : {"defaultDisplayLocale", "defaultFormatLocale"})
      KnownField<Object*>{locale, name}.setStatic(nullptr);
  }
  KnownField<int32_t>{map, "NCPU"}.setStatic(static_cast<int32_t>(processorCount()));
  return {};
}

Result<> restoreStreams() {
  constexpr std::string_view kOwnOutput = "java/lang/System$Out";
  KnownClass descriptor{"java/io/FileDescriptor"},
      output{findLoadedClass(bootLoader(), kOwnOutput) ? kOwnOutput : "java/io/FileOutputStream"};
  KnownMethod newOutput{output, "<init>", "(Ljava/io/FileDescriptor;)V"},
      newPrintStream{known::system, "newPrintStream"};
  for (auto [name, number] : {std::pair{"out", 1}, std::pair{"err", 2}}) {
    Object* file = KnownField<Object*>{descriptor, name}.getStatic();
    int flags = fcntl(number, F_GETFL);
    KnownField<bool>{descriptor, "append"}.set(file, flags != -1 && flags & O_APPEND);
    Object* encoding = TRY(property(concat(traits().streamPropertyPrefix, name, ".encoding")));
    KnownField<Object*>{known::system, name}.setStatic(
        TRY(call<Object*>(newPrintStream, TRY(construct(newOutput, file)), encoding)));
  }
  KnownField<Object*>{known::system, traits().initialErrorField}.setStatic(
      KnownField<Object*>{known::system, "err"}.getStatic());
  return {};
}

Result<> restoreFiles() {
  KnownClass file{"java/io/File"}, fileSystem{"java/io/UnixFileSystem"}, classPath{"jdk/internal/loader/URLClassPath"},
      builtinLoader{"jdk/internal/loader/BuiltinClassLoader"};
  Object* files = KnownField<Object*>{file, traits().fileSystemField}.getStatic();
  if (!traits().centralizesProperties)
    KnownField<Object*>{fileSystem, "javaHome"}.set(files, TRY(property("java.home")));
  KnownField<Object*>{fileSystem, "userDir"}.set(files, TRY(property("user.dir")));
  Object* text = TRY(property("java.class.path"));
  // Only without a main module is an empty class path the working directory.
  if (stringLength(text) == 0 && TRY(property("jdk.module.main"))) text = nullptr;
  Object* path = TRY(construct(KnownMethod{classPath, "<init>", "(Ljava/lang/String;Z)V"}, text, false));
  return call(KnownMethod{builtinLoader, "setClassPath"}, applicationLoader()->object.get(), path);
}

Result<> restoreBootLayer() {
  for (const auto& [name, value] : vmOptions.properties) {
    if (!isAmong(name, kTakenByBoot) || hasFixUp(name)) continue;
    TRY(callByName(systemProperties.getStatic(), "remove", TRY(newString(name))));
  }
  return {};
}

Result<> restoreModuleOptions() {
  auto isModuleOption = [](const auto& property) {
    return property.first.starts_with("jdk.module.") && !property.first.starts_with("jdk.module.main") &&
           hasFixUp(property.first);
  };
  if (std::ranges::none_of(vmOptions.properties, isModuleOption)) return {};
  KnownClass bootstrap{"jdk/internal/module/ModuleBootstrap"};
  Object* layer = KnownField<Object*>{known::system, "bootLayer"}.getStatic();
  TRY(call(KnownMethod{bootstrap, "addExtraReads"}, layer));
  if (traits().checksNativeAccess) {
    Object* modules = TRY(call<Object*>(KnownMethod{bootstrap, "decodeEnableNativeAccess"}));
    TRY(call(KnownMethod{bootstrap, "addEnableNativeAccess", "(Ljava/lang/ModuleLayer;Ljava/util/Set;Z)V"}, layer,
             modules, /*warns=*/true));
  }
  std::string_view descriptor = bootstrap->findMethod("addExtraExportsAndOpens", "(Ljava/lang/ModuleLayer;)Z")
                                    ? "(Ljava/lang/ModuleLayer;)Z"
                                    : "(Ljava/lang/ModuleLayer;)V";
  return call(KnownMethod{bootstrap, "addExtraExportsAndOpens", descriptor}, layer);
}

} // namespace

Result<> restore() {
  TRY(restoreProperties());
  TRY(restoreDefaults());
  TRY(restoreStreams());
  TRY(restoreFiles());
  TRY(restoreBootLayer());
  return restoreModuleOptions();
}

bool hasFixUp(std::string_view property) {
  return isAmong(property, kFixedUp) || (traits().centralizesProperties && isAmong(property, kFixedUpCentrally)) ||
         (traits().checksNativeAccess && property.starts_with(kNativeAccess));
}

bool variesByProcess(std::string_view property) { return isAmong(property, kVarying); }

bool needsColdBoot(std::string_view property) { return property.starts_with("jdk.module.") && !hasFixUp(property); }

bool shapesBootLayer(std::string_view property) {
  return (isAmong(property, kKeptByBoot) || isAmong(property, kTakenByBoot)) && !hasFixUp(property);
}

bool isRewritten(const Field& field) {
  std::string_view holder = field.holder->name;
  return std::ranges::count(kReinitialized, holder) ||
         std::ranges::count(kRewrittenFields, std::pair{holder, field.name.view()});
}

Object* propertyReadBy(const Method* method, const Slot* arguments) {
  if (method->name == "getSavedProperty" && method->holder == vm.get()) return arguments[0].as<Object*>();
  if (method->name != "getProperty" || method->holder != properties.get()) return nullptr;
  return arguments[0].as<Object*>() == systemProperties.getStatic() ? arguments[1].as<Object*>() : nullptr;
}

} // namespace jaot::jdk
