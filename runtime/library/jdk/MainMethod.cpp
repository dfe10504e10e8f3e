#include "runtime/library/jdk/MainMethod.h"

#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/Call.h"
#include "runtime/java/Known.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Resolution.h"

namespace jaot::jdk {
namespace {

constexpr std::string_view kWithArguments = "([Ljava/lang/String;)V", kWithoutArguments = "()V";
constexpr std::string_view kHelperName = "sun/launcher/LauncherHelper";

bool isPreviewed() { return traits().flexibleMain == FlexibleMain::InPreview && vmOptions.previewEnabled; }
bool isFlexible() { return traits().flexibleMain == FlexibleMain::Always || isPreviewed(); }

bool helperChoseNoArguments() {
  constexpr int32_t kMainWithoutArguments = 2;
  Class* helper = findLoadedClass(bootLoader(), kHelperName);
  return helper && helper->mirror()->get<int32_t>(findKnownField(helper, "mainType")->offset) & kMainWithoutArguments;
}

Method* defaultConstructorOf(Class* klass) { return klass->findMethod("<init>", "()V"); }

} // namespace

bool mayBeMain(const MemberInfo& method) {
  if (method.name != "main") return false;
  if (!isFlexible()) return method.descriptor == kWithArguments && method.is(kAccPublic) && method.isStatic();
  return (method.descriptor == kWithArguments || method.descriptor == kWithoutArguments) && !method.is(kAccPrivate);
}

Method* mainMethodOf(Class* mainClass) {
  for (std::string_view descriptor : {kWithArguments, kWithoutArguments}) {
    if (descriptor == kWithArguments && isPreviewed() && helperChoseNoArguments()) continue;
    if (Method* method = lookupMethod(mainClass, "main", descriptor); method && mayBeMain(*method)) return method;
  }
  return nullptr;
}

bool isPlainMainClass(Class* mainClass) {
  Method* main = mainMethodOf(mainClass);
  if (!main || isPreviewed()) return false;
  Method* constructor = defaultConstructorOf(mainClass);
  return main->isStatic() || (constructor && !constructor->is(kAccPrivate) && !mainClass->is(kAccAbstract));
}

Result<> callMain(Class* mainClass, Array* arguments) {
  TRY(initializeClass(mainClass));
  Method* main = mainMethodOf(mainClass);
  bool takesArguments = main->descriptor == kWithArguments;
  if (main->isStatic()) return takesArguments ? call(main, arguments) : call(main);
  Object* instance = TRY(construct(defaultConstructorOf(mainClass)));
  return takesArguments ? callVirtual(main, instance, arguments) : callVirtual(main, instance);
}

std::string versionAdvice(std::string_view className, Bytes classFile) {
  constexpr size_t kMinorVersionAt = 4, kMajorVersionAt = 6;
  if (classFile.size() < kMajorVersionAt + sizeof(uint16_t)) return {};
  unsigned version = readBig16(&classFile[kMajorVersionAt]);
  if (version <= newestClassVersion()) return {};
  unsigned needed = version - kClassVersionOffset;
  return concat(dottedName(className), " needs Java ", needed, " (class file version ", version, '.',
                readBig16(&classFile[kMinorVersionAt]), "), but the JDK at ", host.javaHome, " is ", host.release,
                needed <= std::rbegin(kReleases)->release ? "; name a newer one with --jdk or JAVA_HOME"
                                                          : ", and jaot supports none that is new enough");
}

} // namespace jaot::jdk
