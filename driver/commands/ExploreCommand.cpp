#include "driver/commands/Commands.h"
#include "driver/common/Messages.h"
#include "driver/common/Output.h"
#include "driver/explore/LivePage.h"

#include <charconv>
#include <csignal>
#include <filesystem>

namespace jaot {
namespace {

Checked<> checkCommandLine(const CommandLine& line) {
  if (line.output.empty() && !line.serves) return failure("no page named; add -o page.html, or --serve");
  if (!line.recordsRun && (line.maxSteps || !line.launch.arguments.empty()))
    return failure(line.maxSteps ? "--max-steps" : "the argument " + line.launch.arguments[0], " needs --run");
  if (!line.serves && !line.port.empty()) return failure("--port needs --serve");
  if (line.output.empty()) return {};
  std::error_code error;
  for (const std::string& input : {line.launch.what, line.otherInput})
    if (std::filesystem::equivalent(line.output, input, error))
      return failure("cannot write ", line.output, ": it is the input");
  return checkWritable(line.output);
}

Checked<uint16_t> portOf(const CommandLine& line) {
  uint16_t port = 0;
  const char* end = line.port.data() + line.port.size();
  auto [stop, error] = std::from_chars(line.port.data(), end, port);
  if (line.port.empty() || (error == std::errc() && stop == end)) return port;
  return failure("--port takes a number up to 65535, not ", line.port);
}

} // namespace

Checked<int> exploreCommand(const CommandLine& line) {
  TRY(checkCommandLine(line));
  // A limit on the size of files then gives an error that names the page.
  std::signal(SIGXFSZ, SIG_IGN);
  EmptyPage emptyPage = TRY(EmptyPage::read());
  if (line.serves) return serveLivePage(line, emptyPage, TRY(portOf(line)));
  PageParts parts = TRY(makePageParts(line));
  TRY(writeText(line.output, emptyPage.filledWith(parts.blocks())));
  return 0;
}

} // namespace jaot
