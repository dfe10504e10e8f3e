#include "driver/explore/Page.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/inspect/PageData.h"
#include "driver/inspect/Selection.h"
#include "driver/setup/ChildProcess.h"
#include "driver/setup/Installation.h"
#include "driver/trace/Trace.h"

namespace jaot {
namespace {

/// In explorer/page.html.
constexpr std::string_view kDataMark = "<!--data-->";

Checked<std::string> methodBlocks(const Input& input, const CommandLine& line) {
  return askInspectionVm(
      input, [&]() -> Checked<std::string> { return pageData(input, TRY(selectMethods(input, line.methods))); });
}

Checked<std::string> runBlocks(const Input& input, const CommandLine& line) {
  PlayableRun run = TRY(recordForPage(input, line));
  if (Json::parse(run.trace)["steps"] == 0) return failure("--run recorded no step in the selected methods");
  return dataBlock("trace", run.trace) + dataBlock("lives", run.lives);
}

Checked<std::string> otherBlocks(const Input& own, CommandLine line) {
  Words label;
  if (!line.otherInput.empty()) label.push_back(line.launch.what = line.otherInput);
  if (!line.otherPasses.empty()) label.push_back("--passes " + line.otherPasses);
  auto make = [&]() -> Checked<std::string> {
    if (!line.otherPasses.empty()) TRY(choosePasses(line.otherPasses, line.passPlugins));
    if (line.otherInput.empty()) return methodBlocks(own, line);
    if (std::exchange(line.launch.mode, Launch::Mode::Class) == Launch::Mode::Jar) line.classPath.reset();
    return methodBlocks(TRY(openInput(line)), line);
  };
  return asOtherVersion(TRY(askChild([&](Answer answer) { return answer(make()), 0; })), joinWith(label, " "));
}

} // namespace

Checked<PageParts> makePageParts(const CommandLine& line) {
  Input input = TRY(openInput(line));
  PageParts parts{TRY(methodBlocks(input, line))};
  if (!line.otherInput.empty() || !line.otherPasses.empty()) parts.otherVersion = TRY(otherBlocks(input, line));
  if (line.recordsRun) parts.run = TRY(runBlocks(input, line));
  return parts;
}

Checked<EmptyPage> EmptyPage::read() {
  Checked<std::string> text = readFile(explorerPath());
  if (!text.ok() || text->find(kDataMark) == std::string::npos)
    return failure(text.ok() ? explorerPath() + " is damaged" : text.error().message,
                   "; run `npm ci` in jaot's sources, and build jaot again");
  EmptyPage page;
  page.text_ = text.take();
  return page;
}

std::string EmptyPage::filledWith(std::string_view blocks) const {
  return std::string(text_).replace(text_.find(kDataMark), kDataMark.size(), blocks);
}

} // namespace jaot
