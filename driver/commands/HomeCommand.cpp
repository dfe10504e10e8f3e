// A folder that serves as JAVA_HOME: links to a JDK's files, and scripts in place of its launchers.
#include "driver/commands/Commands.h"
#include "driver/commands/JdkTools.h"
#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/Output.h"
#include "driver/setup/Cache.h"
#include "driver/setup/Display.h"
#include "driver/setup/Installation.h"
#include "driver/setup/Jdk.h"
#include "frontend/support/Hash.h"
#include "frontend/support/Text.h"

#include <filesystem>
#include <sys/stat.h>

namespace jaot {
namespace {

namespace fs = std::filesystem;

/// Not the cache: settings of shells and IDEs name the folder, and must survive its clearing.
Checked<fs::path> dataFolder() {
  if (std::string folder = folderOfUser("XDG_DATA_HOME", ".local/share"); !folder.empty()) return fs::path(folder);
  return failure("there is no place for the folder, since neither XDG_DATA_HOME nor HOME is an absolute path");
}

Checked<> makeFolder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) return failure("cannot make ", folder.native(), ": ", error.message());
  return {};
}

/// The folder's name settles the target, so a link that exists is right.
Checked<> addLink(const fs::path& target, const fs::path& link) {
  std::error_code error;
  fs::create_symlink(target, link, error);
  if (error && error != std::errc::file_exists) return failure("cannot make ", link.native(), ": ", error.message());
  return {};
}

Checked<> linkAllBut(const fs::path& from, const fs::path& to, std::initializer_list<std::string_view> own) {
  TRY(makeFolder(to));
  std::error_code error;
  for (fs::directory_iterator file(from, error), end; !error && file != end; file.increment(error))
    if (fs::path name = file->path().filename(); !std::ranges::count(own, name.native()))
      TRY(addLink(file->path(), to / name));
  if (error) return failure("cannot read ", from.native(), ": ", error.message());
  return {};
}

Checked<> writeScript(const fs::path& path, const std::string& command) {
  std::string script = concat("#!/bin/sh\nexec ", command, " \"$@\"\n");
  if (Checked<std::string> old = readFile(path); old.ok() && *old == script) return {};
  return writeAtomically(path, ACCESSPERMS, [&](int file) { return writeAll(file, bytesOf(script)); });
}

} // namespace

Checked<int> homeCommand(const CommandLine& line) {
  Jdk jdk = TRY(selectJdk(line.jdkHome));
  std::string jaot = programPath();
  fs::path homes = TRY(dataFolder()) / "homes", origin = jdk.origin;
  TRY(makeFolder(homes));
  std::error_code error;
  fs::path home =
      fs::canonical(homes, error) / concat("jdk-", host.release, '-', contentHash(concat(jaot, '\0', jdk.origin)));
  if (error) return failure("cannot read ", homes.native(), ": ", error.message());

  TRY(linkAllBut(origin, home, {"bin", "lib"}));
  TRY(addLink(origin, home / kOriginLink));
  TRY(linkAllBut(origin / "lib", home / "lib", {"server", "client"}));
  TRY(addLink(hostedVmFolder(), home / "lib/server"));
  TRY(makeFolder(home / "bin"));
  auto command = [&](std::string_view name) {
    return concat(shellWord(jaot), ' ', name, " --jdk ", shellWord(home.native()));
  };
  TRY(writeScript(home / "bin/java", command("run")));
  for (const JdkTool& tool : kJdkTools)
    if (fs::exists(origin / "bin" / tool.name, error))
      TRY(writeScript(home / "bin" / tool.name, concat(command("tool"), ' ', tool.name)));
  TRY(printOutput(home.native() + '\n'));
  return 0;
}

} // namespace jaot
