#include "driver/trace/TextSink.h"

#include "driver/common/Messages.h"
#include "driver/setup/Display.h"
#include "frontend/support/Text.h"
#include "runtime/threads/Thread.h"

#include <algorithm>
#include <cerrno>
#include <csignal>

namespace jaot::trace {
namespace {

constexpr size_t kDeepestIndent = 16, kOffsetWidth = 5, kInstructionWidth = 18;

std::string padding(size_t used, size_t width) { return std::string(width - std::min(used, width), ' '); }

std::string slotsText(const std::vector<ShownSlot>& slots) {
  Words texts;
  for (const ShownSlot& slot : slots) texts.push_back(concat(slot.name, slot.name.empty() ? "" : "=", slot.value));
  return concat('[', joinWith(texts, ", "), ']');
}

/// The instruction's comment goes last, so that the stacks line up.
std::string stepText(const Step& step) {
  std::string offset = concat(step.offset), code = step.instruction.substr(0, step.instruction.find(" // "));
  std::string comment = step.instruction.substr(code.size());
  return concat(padding(offset.size(), kOffsetWidth), offset, "  ", styled(Style::Mnemonic, code),
                padding(code.size(), kInstructionWidth), "  stack ", slotsText(step.stack), "  locals ",
                slotsText(step.locals), comment.empty() ? "" : ' ' + styled(Style::Comment, comment));
}

} // namespace

void TextSink::print(std::string_view lines) {
  Checked<> printed = printOutput(concat(std::exchange(isWithinLine_, false) ? "\n" : "", lines));
  // The VM ignores SIGPIPE, and it is no error if a reader such as `head` has closed the pipe.
  if (!printed.ok()) threads::exitProcess(errno == EPIPE ? 128 + SIGPIPE : reportError(printed.error()));
}

void TextSink::write(const Event& event) {
  std::string text, indent(2 * (std::min(event.depth, kDeepestIndent) - 1), ' ');
  if (event.thread != thread_) {
    thread_ = event.thread;
    line_ = -1;
    text += styled(Style::Heading, "thread " + thread_) + '\n';
  }
  if (event.step) {
    if (std::exchange(line_, event.step->line) != event.step->line && line_ >= 0)
      text += concat(indent, "  ", styled(Style::Comment, concat("line ", line_)), '\n');
    text += concat(indent, stepText(*event.step), '\n');
  } else if (event.kind == "push" || event.kind == "pop") {
    line_ = -1;
    text += concat(indent, styled(Style::Heading, concat(event.kind, ' ', event.text)), '\n');
  } else {
    text += concat(indent, padding(0, kOffsetWidth + 2), styled(Style::Heading, event.kind), ' ', event.text, '\n');
  }
  print(text);
}

void TextSink::truncate() {
  print(styled(Style::Comment, "(--max-steps is reached; the program goes on untraced)") + '\n');
}

} // namespace jaot::trace
