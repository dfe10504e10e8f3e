#include "driver/inspect/CompiledText.h"

#include "driver/inspect/Sources.h"
#include "driver/setup/Display.h"

#include <dtl/dtl.hpp>
#include <map>

namespace jaot {
namespace {

constexpr size_t kContextLines = 2;

/// Without their indentation. A line ends as it does for javac, at LF, CR or both.
Words sourceLines(std::string_view text) {
  Words lines(1);
  char previous = 0;
  for (char letter : text) {
    if (letter == '\r' || (letter == '\n' && previous != '\r'))
      lines.emplace_back();
    else if (letter != '\n' && (!lines.back().empty() || (letter != ' ' && letter != '\t')))
      lines.back() += letter == '\t' ? ' ' : letter;
    previous = letter;
  }
  return lines;
}

Words textsOf(const Listing& listing) {
  Words texts;
  for (const ListingLine& line : listing) texts.push_back(line.text);
  return texts;
}

std::string differenceText(const Listing& before, const Listing& after) {
  dtl::Diff<std::string> difference(textsOf(before), textsOf(after));
  difference.compose();
  auto edits = difference.getSes().getSequence();
  // dtl may put added lines before the removed ones that they replace.
  for (auto edit = edits.begin(), firstAdded = edit; edit != edits.end(); ++edit) {
    if (edit->second.type == dtl::SES_COMMON) firstAdded = edit + 1;
    if (edit->second.type == dtl::SES_DELETE) std::rotate(firstAdded++, edit, edit + 1);
  }
  std::string text;
  bool isSkipping = false;
  for (size_t i = 0; i < edits.size(); ++i) {
    auto near =
        std::span(edits).first(std::min(i + kContextLines + 1, edits.size())).subspan(i - std::min(i, kContextLines));
    bool isShown = std::ranges::any_of(near, [](const auto& edit) { return edit.second.type != dtl::SES_COMMON; });
    const auto& [line, edit] = edits[i];
    if (!isShown) {
      isSkipping = !text.empty();
      continue;
    }
    if (std::exchange(isSkipping, false)) text += styled(Style::Comment, "@@") + '\n';
    if (edit.type == dtl::SES_COMMON)
      text += line.empty() ? "" : ' ' + line;
    else
      text += edit.type == dtl::SES_ADD ? styled(Style::Added, '+' + line) : styled(Style::Removed, '-' + line);
    text += '\n';
  }
  return text;
}

std::string heading(std::string_view text) { return styled(Style::Heading, displayText(text)) + '\n'; }

std::string placeText(const BytecodePlace& place) {
  return place.line < 0 ? concat("offset ", place.bci) : concat("line ", place.line, ", offset ", place.bci);
}

std::string remarkText(const Remark& remark) {
  std::string text = concat(placeText(remark.origin.place), ": ", remark.kind);
  if (!remark.subject.empty()) text += ' ' + remark.subject;
  if (const Method* inlined = remark.origin.inlined.method) text += concat(" in ", inlined->name);
  text += concat(": ", remark.fate);
  if (!remark.by.empty()) text += " by " + remark.by;
  if (!remark.detail.empty()) text += concat(" (", remark.detail, ')');
  return displayText(text);
}

} // namespace

std::string listingText(const Input& input, const Listing& listing) {
  SourceFinder finder(input);
  std::map<const Class*, Words> sources;
  std::string text;
  for (const ListingLine& line : listing) {
    if (!line.namesSourceLine) {
      text += line.text + '\n';
      continue;
    }
    const BytecodePlace& place = line.origin.place;
    auto [source, isNew] = sources.try_emplace(place.method->holder);
    if (isNew) source->second = sourceLines(finder.textOf(place.method->holder).value_or(""));
    size_t index = place.line - 1;
    std::string quoted = index < source->second.size() ? displayText(source->second[index]) : "";
    text += styled(Style::Comment, quoted.empty() ? line.text : concat(line.text, "  ", quoted)) + '\n';
  }
  return text;
}

std::string changesText(const Method& method, const MethodReport& report) {
  std::string text = heading(concat("*** ", method.qualifiedName(), " as translated"));
  for (const ListingLine& line : report.translated) text += line.text + '\n';
  const Listing* before = &report.translated;
  for (const PassResult& result : report.passes) {
    text += '\n' + heading("*** after " + result.pass) + differenceText(*before, result.function);
    before = &result.function;
  }
  return report.passes.empty() ? text + '\n' + heading("*** no pass changed it") : text;
}

std::string remarksText(const Method& method, std::span<const Remark> remarks) {
  std::string text = heading(method.qualifiedName());
  for (const Remark& remark : remarks) text += concat("  ", remarkText(remark), '\n');
  return remarks.empty() ? text + "  no checks, calls or allocations\n" : text;
}

} // namespace jaot
