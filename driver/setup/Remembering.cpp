#include "driver/setup/Remembering.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/setup/Cache.h"
#include "driver/setup/Images.h"
#include "driver/setup/RunImage.h"
#include "frontend/support/Hash.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/Known.h"
#include "runtime/linking/Creation.h"
#include "runtime/vm/Snapshot.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace jaot {
namespace {

/// Estimates. An image takes about 40 MB, and notes about 100 KB.
constexpr size_t kImagesKept = 12, kNotesKept = 100;
constexpr std::string_view kNotesExtension = ".notes";

[[clang::no_destroy]] std::string notesPath, notesText;

/// Whether the options leave loading and compiling as they usually are, and nothing watches them.
bool hasUsualOptions() {
  auto changesLoading = [](const auto& property) {
    return property.first.starts_with("jdk.util.jar.") || property.first.find(".URLClassPath.") != std::string::npos;
  };
  auto logsClasses = [](const std::string& rule) {
    return containsIgnoringCase(rule, "class") || rule.starts_with("all") || rule.empty();
  };
  return vmOptions.mode == ExecutionMode::Mixed && vmOptions.verify && !vmOptions.printCompilation &&
         !vmOptions.forcesHotCode && !vmOptions.forcesBaselineCode && vmOptions.agents.empty() &&
         vmOptions.profilePath.empty() && !vmOptions.maxMetadataBytes && !host.findBootClass &&
         std::ranges::none_of(vmOptions.properties, changesLoading) &&
         std::ranges::none_of(vmOptions.logRules, logsClasses);
}

/// Changes with any write to one of the files, or another in its place. Nothing if one is there and is no plain file.
std::optional<std::string> stampOf(const Words& paths) {
  std::string stamp;
  for (const std::string& path : paths) {
    struct stat status;
    if (stat(path.empty() ? "." : path.c_str(), &status) != 0) continue;
    if (!S_ISREG(status.st_mode)) return std::nullopt;
    stamp += concat(path, '\0', status.st_dev, ':', status.st_ino, ':', status.st_size, ':', status.st_ctim.tv_sec, ':',
                    status.st_ctim.tv_nsec, '\n');
  }
  return stamp;
}

/// With those that Class-Path leads to, which may have come or gone since the notes were made.
std::optional<std::string> stampOf(const Program& program) {
  Words paths;
  paths.reserve(program.parts.size());
  for (const ProgramPart& part : program.parts) paths.push_back(part.entry.path());
  return stampOf(paths);
}

void addToNotes() {
  std::string text = notesToAdd(notesText);
  int file = text.empty() ? -1 : open(notesPath.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return;
  writeAll(file, bytesOf(text));
  close(file);
  pruneCacheFolder(notesPath.substr(0, notesPath.rfind('/')), kNotesExtension, kNotesKept);
}

/// The file is empty if the program cannot be prepared, so that this is not tried in every run.
Checked<int> makeImage(const CommandLine& line, SnapshotFile base, const std::string& stamp) {
  // These are opened after the stamp was taken, and it is compared once they have been read.
  Program program = TRY(openProgram(line, ProgramUse::Run));
  Checked<SnapshotFile> image = makeSnapshot(base, [&, previewEnabled = vmOptions.previewEnabled]() -> Checked<> {
    // The program's output must not get what a build would say.
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    for (int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
    vmOptions.previewEnabled = previewEnabled;
    return prepareForRuns(program, parseNotes(notesText));
  });
  Checked<int> file = image.ok() ? Checked<int>(image->descriptor) : makeFileInMemory();
  if (!file.ok() || stampOf(program) == stamp) return file;
  close(*file);
  return failure("a jar has changed meanwhile");
}

/// As loading the classes would have. Otherwise a jar that is replaced or removed during the run would be read as it is
/// then.
Result<> openJars(Class* /*mainClass*/) {
  KnownClass builtinLoader{"jdk/internal/loader/BuiltinClassLoader"};
  Object* classPath = KnownField<Object*>{builtinLoader, "ucp"}.get(applicationLoader()->object.get());
  return callByName<void>(classPath, "getLoader(I", INT32_MAX - 1);
}

Checked<SnapshotFile> obtainProgramImage(const Jdk& jdk, const CommandLine& line, SnapshotFile base, Launch& launch) {
  Program program = TRY(openProgram(line, ProgramUse::Run));
  std::optional<std::string> stamp = stampOf(program);
  if (!stamp) return base;
  std::string key = concat(TRY(keyOfImage(jdk, preferredLayer())), ':', contentHash(*stamp), ':',
                           contentHash(notesText), vmOptions.previewEnabled ? ":preview" : "");
  ImageCache cache("programs", kImagesKept);
  std::optional<ImageFile> found = cache.find(key);
  if (!found && !cache.hasRoom()) return base;
  ImageFile file = found ? *found : TRY(cache.obtain(key, [&] { return makeImage(line, base, *stamp); }));
  SnapshotFile image{file.descriptor, file.offset};
  bool isUsable = canRestore(image);
  close((isUsable ? base : image).descriptor);
  if (!isUsable) return base;
  launch.onLoaded = openJars;
  if (!program.mainClass.empty() && !needsLauncherHelper(program)) launch.preparedClass = program.mainClass;
  return image;
}

} // namespace

SnapshotFile recallProgram(const Jdk& jdk, const CommandLine& line, SnapshotFile base, Launch& launch) {
  bool isJar = launch.mode == Launch::Mode::Jar;
  if ((!isJar && launch.mode != Launch::Mode::Class) || launch.what.empty() || !hasUsualOptions()) return base;
  std::optional<std::string> stamp = stampOf(isJar ? Words{launch.what} : splitAt(line.classPath.value_or("."), ':'));
  if (!stamp || !canRestore(base)) return base;
  std::string folder = cacheFolder("notes");
  if (folder.empty()) return base;
  notesPath =
      concat(folder, '/', contentHash(concat(jdk.home, jdk.version, '\0', launch.what, '\0', *stamp)), kNotesExtension);
  host.beforeExit.push_back(addToNotes);
  Checked<std::string> text = readFile(notesPath);
  if (!text.ok()) return base;
  notesText = text.take();
  Checked<SnapshotFile> image = obtainProgramImage(jdk, line, base, launch);
  return image.ok() ? *image : base;
}

} // namespace jaot
