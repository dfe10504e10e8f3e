// lib/server/libjvm.so: the VM for another program to host through JNI, such as the JDK's launchers with -XXaltjvm.

#include "driver/common/Messages.h"
#include "driver/common/ProfileFile.h"
#include "driver/common/VmOptionTable.h"
#include "driver/setup/Installation.h"
#include "driver/setup/Jdk.h"
#include "runtime/library/jni/Functions.h"
#include "runtime/library/jni/Invocation.h"
#include "runtime/vm/Vm.h"

#include <dlfcn.h>
#include <filesystem>

namespace jaot {
namespace {

[[gnu::constructor]] void startWithoutVm() { jni::vmExists = false; }

/// The library that holds an address; empty if there is none.
std::filesystem::path libraryOf(const void* address) {
  Dl_info info;
  std::error_code error;
  return address && dladdr(address, &info) ? std::filesystem::canonical(info.dli_fname, error) : "";
}

/// A JDK's launcher passes no java.home, but has loaded that JDK's lib/libjli.so.
std::string requestedJdk() {
  std::string home = libraryOf(dlsym(RTLD_DEFAULT, "JLI_Launch")).parent_path().parent_path();
  for (const auto& [name, value] : vmOptions.properties)
    if (name == "java.home") home = value;
  return home;
}

Checked<> configure(const JavaVMInitArgs& arguments) {
  vmOptions = {};
  VmOptionParser parser;
  TRY(parser.applyToolOptions());
  parser.ignoresUnknownExtensions = arguments.ignoreUnrecognized;
  for (const JavaVMOption& option : std::span(arguments.options, arguments.nOptions)) {
    std::string word = option.optionString;
    TRY(parser.applyFirst({&word, 1}));
  }
  TRY(parser.applyOverridingOptions());
  TRY(arrangeToSaveProfile());
  // These are how a launcher describes the program, not options that the user gave.
  std::erase_if(vmOptions.arguments, [](const std::string& word) {
    return word.starts_with("-Djava.class.path=") || word.starts_with("-Dsun.java.");
  });
  vmOptions.properties.emplace(vmOptions.properties.begin(), "java.class.path", "");
  TRY(selectJdk(requestedJdk()));

  std::filesystem::path self = libraryOf(reinterpret_cast<void*>(&configure));
  installationRoot = self.parent_path().parent_path().parent_path();
  // The compiler's library needs our symbols, however the host opened us.
  dlopen(self.c_str(), RTLD_LAZY | RTLD_GLOBAL | RTLD_NOLOAD | RTLD_NODELETE);
  host.loadCompiler = loadCompilerForJit;
  return {};
}

bool isSupported(const JavaVMInitArgs& arguments) {
  return arguments.version != JNI_VERSION_1_1 && jni::isSupportedVersion(arguments.version);
}

} // namespace
} // namespace jaot

using namespace jaot;

extern "C" jint JNI_GetDefaultJavaVMInitArgs(void* arguments) {
  return isSupported(*static_cast<JavaVMInitArgs*>(arguments)) ? JNI_OK : JNI_EVERSION;
}

extern "C" jint JNI_CreateJavaVM(JavaVM** vm, void** env, void* untypedArguments) {
  static std::atomic<bool> isTaken = false;
  const auto& arguments = *static_cast<JavaVMInitArgs*>(untypedArguments);
  if (!isSupported(arguments)) return JNI_EVERSION;
  if (isTaken.exchange(true)) return JNI_EEXIST;
  if (Checked<> configured = configure(arguments); !configured.ok()) {
    reportError(configured.error());
    isTaken = false;
    return JNI_EINVAL;
  }
  jni::vmExists = true;
  if (!startHostedVm()) return JNI_ERR;
  JniState& state = jni::stateOf(Thread::current());
  state.isForeign = true;
  *vm = jni::javaVm();
  *env = static_cast<JNIEnv*>(&state);
  return JNI_OK;
}
