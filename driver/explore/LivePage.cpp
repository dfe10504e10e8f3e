#include "driver/explore/LivePage.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/Output.h"
#include "driver/explore/PageServer.h"
#include "driver/inspect/PageData.h"
#include "driver/setup/ChildProcess.h"
#include "driver/setup/Display.h"

#include <filesystem>
#include <set>
#include <unistd.h>

namespace jaot {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kWatchingPeriod{50};

/// Changes with the inputs, with the class files in a folder among them, and with the sources beside a source.
std::string stampOf(const CommandLine& line) {
  std::set<fs::path> files;
  std::error_code error;
  auto addAll = [&](auto walk, std::string_view extension) {
    for (; !error && walk != decltype(walk)(); walk.increment(error))
      if (walk->path().extension() == extension) files.insert(walk->path());
  };
  for (fs::path input :
       splitAt(concat(line.launch.what, ':', line.otherInput, ':', line.classPath.value_or("")), ':')) {
    files.insert(input);
    if (input.extension() == ".java") addAll(fs::directory_iterator("." / input.parent_path(), error), ".java");
    if (fs::is_directory(input, error)) addAll(fs::recursive_directory_iterator(input, error), ".class");
  }
  std::string stamp;
  for (const fs::path& file : files)
    if (!fs::is_directory(file, error))
      stamp += concat(file.native(), ' ', fs::file_size(file, error), ' ',
                      fs::last_write_time(file, error).time_since_epoch().count(), '\n');
  return stamp;
}

class LivePage {
public:
  LivePage(const CommandLine& line, const EmptyPage& emptyPage) : line_(line), emptyPage_(emptyPage) {}

  const std::string& text() const { return text_; }
  std::string version() const { return concat(version_); }

  /// After a failure the page keeps its last good parts, and has the messages too.
  Checked<> redraw() {
    int messages = TRY(makeFileInMemory());
    Checked<std::string> answer = askChild([&](Answer answer) {
      dup2(messages, STDERR_FILENO);
      Checked<PageParts> made = makePageParts(line_);
      answer(made.ok() ? Checked<std::string>(concat(made->methods, '\0', made->run, '\0', made->otherVersion))
                       : made.error());
      return 0;
    });
    std::string printed = TRY(readDescriptor(messages));
    close(messages);
    if (!answer.ok()) printed += concat("jaot: ", displayText(answer.error().message), '\n');
    writeAll(STDERR_FILENO, bytesOf(printed));
    if (answer.ok()) TRY(adopt(splitAt(*answer, '\0')));

    Json live = {{"version", concat(++version_)}};
    if (!answer.ok()) live["failure"] = {{"messages", printed}, {"path", displayText(line_.launch.what)}};
    if (!answer.ok() && line_.launch.what.ends_with(".java")) live["failure"]["source"] = *readFile(line_.launch.what);
    text_ = emptyPage_.filledWith(parts_.blocks() + dataBlock("live", jsonText(live)));
    return {};
  }

private:
  Checked<> adopt(Words made) {
    made.resize(3);
    PageParts parts{std::move(made[0]), std::move(made[1]), std::move(made[2])};
    if (!line_.output.empty()) TRY(writeText(line_.output, emptyPage_.filledWith(parts.blocks())));
    if (parts.otherVersion.empty() && !parts_.methods.empty())
      parts.otherVersion =
          parts.methods == parts_.methods ? parts_.otherVersion : asOtherVersion(parts_.methods, "the save before");
    parts_ = std::move(parts);
    return {};
  }

  const CommandLine& line_;
  const EmptyPage& emptyPage_;
  PageParts parts_;
  std::string text_;
  uint64_t version_ = 0;
};

} // namespace

Checked<int> serveLivePage(const CommandLine& line, const EmptyPage& emptyPage, uint16_t port) {
  if (line.launch.what.ends_with(".java")) TRY(readFile(line.launch.what));
  PageServer server = TRY(PageServer::open(port));
  TRY(printOutput(server.address() + '\n'));
  LivePage page(line, emptyPage);
  for (std::optional<std::string> drawn;; server.serve(kWatchingPeriod, page.text(), page.version()))
    if (std::string stamp = stampOf(line); stamp != std::exchange(drawn, stamp)) TRY(page.redraw());
}

} // namespace jaot
