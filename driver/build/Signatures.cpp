#include "driver/build/Signatures.h"

#include "driver/setup/ChildProcess.h"
#include "driver/setup/Images.h"
#include "driver/setup/Progress.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jni/PlatformString.h"

namespace jaot {
namespace {

/// Throws if a class was changed after signing. The loader also refuses a package whose classes have other signers.
Result<bool> areSignedAlike(const std::string& path, const Words& classes) {
  constexpr int32_t kOpenToRead = 1;
  Object* file = TRY(constructByName("java/io/File", "(Ljava/lang/String;)", TRY(newPlatformString(path))));
  Object* jar = TRY(constructByName("java/util/jar/JarFile", "(Ljava/io/File;", file, /*verify=*/true, kOpenToRead,
                                    TRY(callStaticByName("java/lang/Runtime", "version"))));
  std::optional<Object*> first;
  for (const std::string& name : classes) {
    Object* entry = TRY(callByName(jar, "getJarEntry", TRY(newString(name + ".class"))));
    if (!entry) return false;
    Object* stream = TRY(callByName(jar, "getInputStream", entry));
    TRY(callByName(stream, "readAllBytes"));
    TRY(callByName<void>(stream, "close"));
    Object* signers = TRY(callByName(entry, "getCodeSigners"));
    if (!first) first = signers;
    if (!TRY(callStaticByName<bool>("java/util/Arrays", "equals([Ljava/lang/Object;", *first, signers))) return false;
  }
  return true;
}

} // namespace

Checked<> checkSignatures(const Jdk& jdk, Program& program) {
  std::optional<SnapshotFile> image;
  for (ProgramPart& part : program.parts) {
    if (!part.entry.isSigned()) continue;
    progress::step("checking signatures");
    Words classes = TRY(part.entry.classNames());
    auto verify = [&]() -> Result<std::optional<int>> {
      Result<bool> areAlike = areSignedAlike(part.entry.path(), classes);
      takePendingException();
      return std::optional(areAlike.ok() && *areAlike ? 0 : 1);
    };
    if (!image) image = obtainImageToRun(jdk, preferredLayer());
    int status = TRY(runInChild([&]() -> int {
      vmOptions = {};
      runProgram(image, {.onStarted = verify});
    }));
    part.isVouchedFor = status == 0;
  }
  return {};
}

} // namespace jaot
