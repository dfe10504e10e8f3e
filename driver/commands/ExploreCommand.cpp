#include "driver/commands/Commands.h"
#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/Output.h"
#include "driver/inspect/Json.h"
#include "driver/inspect/PageData.h"
#include "driver/inspect/Selection.h"
#include "driver/setup/Display.h"
#include "driver/setup/Installation.h"
#include "driver/trace/Trace.h"

#include <filesystem>

namespace jaot {
namespace {

/// In explorer/page.html.
constexpr std::string_view kDataMark = "<!--data-->";

Checked<std::string> readEmptyPage() {
  Checked<std::string> page = readFile(explorerPath());
  if (page.ok() && page->find(kDataMark) != std::string::npos) return page;
  return failure(page.ok() ? explorerPath() + " is damaged" : page.error().message,
                 "; run `npm ci` in jaot's sources, and build jaot again");
}

Checked<> checkCommandLine(const CommandLine& line) {
  if (line.output.empty()) return failure("no page named; add -o page.html");
  if (!line.recordsRun && (line.maxSteps || !line.launch.arguments.empty()))
    return failure(line.maxSteps ? "--max-steps" : "the argument " + line.launch.arguments[0], " needs --run");
  std::error_code error;
  if (std::filesystem::equivalent(line.output, line.launch.what, error))
    return failure("cannot write ", line.output, ": it is the input");
  return checkWritable(line.output);
}

/// A run without steps leaves nothing to play, and what it printed usually says why.
Checked<std::string> recordPlayableTrace(const Input& input, const CommandLine& line) {
  std::string text = TRY(recordTrace(input, line));
  Json trace = Json::parse(text);
  if (trace["steps"] != 0) return text;
  std::string output, message = "--run recorded no step in the selected methods";
  for (const Json& event : trace["events"])
    if (event["kind"] == "output") output += event["text"].get<std::string>();
  if (trace["exitStatus"] != 0)
    for (const std::string& printed : splitAt(output, '\n')) message += "\n  " + displayText(printed);
  return failure(message);
}

} // namespace

Checked<int> exploreCommand(const CommandLine& line) {
  TRY(checkCommandLine(line));
  const std::string emptyPage = TRY(readEmptyPage());
  Input input = TRY(openInput(line));
  std::optional<std::string> trace;
  if (line.recordsRun) trace = TRY(recordPlayableTrace(input, line));
  return withInspectionVm(input, [&]() -> Checked<> {
    std::string data = TRY(pageData(input, TRY(selectMethods(input, line.methods)), trace));
    std::string page = emptyPage;
    page.replace(page.find(kDataMark), kDataMark.size(), data);
    return writeText(line.output, page);
  });
}

} // namespace jaot
