#include "runtime/tools/recorder/Recorder.h"

#include "frontend/support/Text.h"
#include "runtime/base/Log.h"
#include "runtime/base/Options.h"
#include "runtime/java/Boxing.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/Exceptions.h"
#include "runtime/library/jni/PlatformString.h"
#include "runtime/tools/state/Library.h"

namespace jaot::recorder {
namespace {

Result<Object*> newCommand(std::string_view name) {
  Class* klass = TRY(classOfModule(kModule, concat("jdk/jfr/internal/dcmd/", name), "the flight recorder"));
  return construct(klass->findMethod("<init>", "()V"));
}

std::string joinLines(Array* lines) {
  std::string text;
  for (Ref line : lines->elements<Ref>()) text += printable(toUtf8(line.get())) + '\n';
  return text;
}

Result<> configure(const std::string& setting) {
  constexpr std::string_view kOptions = "jdk/jfr/internal/Options";
  std::string name = setting.substr(0, setting.find('=')),
              value = setting.substr(std::min(name.size() + 1, setting.size()));
  size_t number = 0;
  bool isNumber = parseSize(value, number);
  if (name == "stackdepth" && isNumber && number <= UINT16_MAX)
    return callStaticByName<void>(kOptions, "setStackDepth",
                                  TRY(box(BasicType::Int, Slot::of(static_cast<int32_t>(number)))));
  for (auto [option, setter] : {std::pair{"maxchunksize", "setMaxChunkSize"},
                                {"memorysize", "setMemorySize"},
                                {"threadbuffersize", "setThreadBufferSize"},
                                {"globalbuffersize", "setGlobalBufferSize"},
                                {"numglobalbuffers", "setGlobalBufferCount"}})
    if (name == option && isNumber) return callStaticByName<void>(kOptions, setter, static_cast<int64_t>(number));
  if (name != "repository")
    return throwIllegalArgument(concat("-XX:FlightRecorderOptions: ", setting, " is not supported"));
  Object* repository = TRY(callStaticByName("jdk/jfr/internal/Repository", "getRepository"));
  Object* path = TRY(callByName(
      TRY(constructByName("java/io/File", "(Ljava/lang/String;)", TRY(newPlatformString(value)))), "toPath"));
  if (methodNamed(repository->klass, "setBasePath", 1)->descriptor.view().find("SafePath") != std::string_view::npos)
    path = TRY(constructByName("jdk/jfr/internal/SecuritySupport$SafePath", "(Ljava/nio/file/Path;)", path));
  return callByName<void>(repository, "setBasePath", path);
}

} // namespace

Result<> startAll() {
  if (!vmOptions.recorderSettings.empty()) {
    TRY(requireModule(kModule, "the flight recorder"));
    for (const std::string& setting : splitAt(vmOptions.recorderSettings, ',')) TRY(configure(setting));
  }
  for (const std::string& settings : vmOptions.recordings) {
    Words lines = splitAt(TRY(runCommand("DCmdStart", "internal", settings, ',')), '\n');
    lines.pop_back();
    for (const std::string& line : lines) logging::write(LogTopic::Recorder, line);
  }
  return {};
}

Result<std::string> runCommand(std::string_view klass, std::string_view source, std::string_view arguments,
                               char separator) {
  return joinLines(TRY(callByName<Array*>(TRY(newCommand(klass)), "execute", TRY(newPlatformString(source)),
                                          TRY(newPlatformString(arguments)), static_cast<int32_t>(separator))));
}

Result<std::string> helpOf(std::string_view klass) {
  Object* command = TRY(newCommand(klass));
  return joinLines(TRY(callByName<Array*>(command, command->klass->findMethod("getHelp") ? "getHelp" : "printHelp")));
}

} // namespace jaot::recorder
