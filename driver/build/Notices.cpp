#include "driver/build/Notices.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/setup/Installation.h"

#include <filesystem>
#include <set>

namespace jaot {
namespace {

namespace fs = std::filesystem;

/// Each module has a folder in `legal`, where many texts repeat. Debian keeps the main one in `docs`.
Checked<std::string> noticesOfJdk(const Jdk& jdk) {
  std::set<fs::path> files{"LICENSE", "NOTICE", "docs/copyright"};
  std::error_code error;
  for (fs::recursive_directory_iterator walk(jdk.home + "/legal", error), end; !error && walk != end;
       walk.increment(error))
    files.insert(walk->path().lexically_relative(jdk.home));
  std::string notices;
  std::set<std::string> seen;
  for (const fs::path& file : files) {
    if (!fs::is_regular_file(jdk.home / file, error)) continue;
    auto [text, isNew] = seen.insert(TRY(readFile(jdk.home / file)));
    if (isNew) notices += concat("\n==== OpenJDK: ", file.native(), " ====\n\n", *text);
  }
  if (notices.empty())
    printNotice(concat("jaot: warning: the JDK at ", jdk.home, " has no licence notices for the executable to carry"));
  return notices;
}

} // namespace

Checked<std::string> noticesOfJaot() {
  std::string notices = "jaot holds the software below, and its packages may hold the libraries that follow. These are "
                        "their terms, and not those of jaot itself.\n";
  for (const char* part : {"runtime", "compiler", "tool"}) notices += TRY(readFile(noticesPath(part)));
  return notices;
}

Checked<std::string> noticesOfExecutable(const Jdk& jdk, bool withJit) {
  return concat("Besides its program, this executable holds:\n\n"
                "- OpenJDK ",
                jdk.version,
                ", unmodified, under the GNU General Public License, version 2, with the\n"
                "  Classpath Exception. Whoever passes it on must also pass on or offer that JDK's source.\n",
                withJit ? "- Parts of LLVM, under the Apache License 2.0 with LLVM Exceptions.\n" : "",
                "- The runtime of ", productVersion(),
                ", with zlib, Zstandard, JSON for Modern C++ and GCC's libraries.\n\n"
                "Their notices follow. The program's own jars may have others.\n",
                TRY(noticesOfJdk(jdk)), withJit ? TRY(readFile(noticesPath("compiler"))) : "",
                TRY(readFile(noticesPath("runtime"))));
}

} // namespace jaot
