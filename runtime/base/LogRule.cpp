#include "runtime/base/LogRule.h"

#include <algorithm>

namespace jaot::logging {
namespace {

/// Those that `java -Xlog:help` lists in any supported release. Scripts name them, whether or not jaot has such a part.
constexpr std::string_view kTags =
    "add age alloc annotation aot arguments array attach barrier biasedlocking blocks bot breakpoint bytecode cause "
    "cds census class classhisto cleanup codecache compaction compilation condy constantpool constraints container "
    "continuations coops cpu cset data datacreation dcmd decoder defaultmethods deoptimization dependencies "
    "director dump dynamic ergo event exceptions exit fastlock finalizer fingerprint free freelist gc handshake "
    "hashtables heap heapdump humongous ihop iklass indy init inlinecache inlining install interpreter itables jfr "
    "jit jmethod jni jvmci jvmti lambda library link liveness load loader logging malloc map mark marking "
    "membername memops metadata metaspace methodcomparator methodhandles methodtrace mirror mmu module "
    "monitorinflation monitormismatch monitortable native nestmates nmethod nmt normalize numa objecttagging "
    "obsolete oldobject oom oopmap oops oopstorage os owner page pagesize parser patch path perf periodic phases "
    "plab placeholders preempt preorder preview promotion protectiondomain ptrqueue purge record redefine ref "
    "refine region reloc remset resolve safepoint sampling scavenge sealed setting smr stackbarrier stackmap "
    "stacktrace stackwalk start startup startuptime state stats streaming stringdedup stringtable stubs subclass "
    "survivor suspend sweep symboltable system table task thread throttle time timer tlab tracking training "
    "trimnative unload unmap unshareable update valuebasedclasses verification verify vmmutex vmoperation vmthread "
    "vtables vtablestubs workgang";

/// Colons within quotes belong to a path.
Words partsOf(std::string_view text) {
  Words parts(1);
  for (bool isQuoted = false; char letter : text) {
    if (letter == '"')
      isQuoted = !isQuoted;
    else if (letter == ':' && !isQuoted)
      parts.emplace_back();
    else
      parts.back() += letter;
  }
  return parts;
}

std::string lowerCase(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  return text;
}

Checked<Selection> parseSelection(const std::string& text) {
  constexpr std::string_view kQuiet[] = {"off", "error", "warning"}, kTalkative[] = {"info", "debug", "trace"};
  Words sides = splitAt(lowerCase(text), '=');
  std::string level = sides.size() > 1 ? sides[1] : "info";
  Selection selection{.text = text, .isOn = std::ranges::count(kTalkative, level) != 0};
  if (sides.size() > 2 || (!selection.isOn && !std::ranges::count(kQuiet, level)))
    return Error{concat("Invalid level '", level, "' in log selection")};
  selection.allowsMoreTags = sides[0].ends_with('*') || sides[0] == "all";
  if (sides[0].ends_with('*')) sides[0].pop_back();
  if (sides[0] != "all") selection.tags = splitAt(sides[0], '+');
  Words known = splitAt(kTags, ' ');
  for (const std::string& tag : selection.tags)
    if (!std::ranges::count(known, tag)) return Error{concat("Invalid tag '", tag, "' in log selection")};
  std::ranges::sort(selection.tags);
  return selection;
}

Checked<Decorators> parseDecorators(const std::string& text) {
  Decorators chosen;
  if (text == "none") return chosen;
  for (const std::string& name : splitAt(lowerCase(text), ',')) {
    const auto* found =
        std::ranges::find_if(kDecorators, [&](auto each) { return name == each.first || name == each.second; });
    if (found == std::end(kDecorators)) return Error{concat("Invalid decorator '", name, '\'')};
    chosen.set(found - std::begin(kDecorators));
  }
  return chosen;
}

Checked<> applyOption(const std::string& option, Rule& rule) {
  Words sides = splitAt(option, '=');
  bool isValid = sides.size() == 2;
  if (isValid && sides[0] == "filecount")
    isValid = parseNumber(sides[1], rule.fileCount);
  else if (isValid && sides[0] == "filesize")
    isValid = parseSize(sides[1], rule.fileBytes);
  else
    // No entry has several lines, so there are none to fold.
    isValid = option == "foldmultilines=true" || option == "foldmultilines=false";
  if (!isValid) return Error{concat("Invalid option '", option, "' for log output")};
  return {};
}

} // namespace

bool Selection::matches(std::string_view topic) const {
  Words own = splitAt(topic, ',');
  std::ranges::sort(own);
  return allowsMoreTags ? std::ranges::includes(own, tags) : own == tags;
}

Checked<Rule> parseRule(std::string_view text) {
  constexpr size_t kParts = 4;
  Words parts = partsOf(text);
  if (parts.size() > kParts) return Error{concat("Unexpected part '", parts[kParts], '\'')};
  parts.resize(kParts);
  Rule rule;
  for (const std::string& selection : splitAt(parts[0].empty() ? "all" : parts[0], ','))
    rule.selections.push_back(TRY(parseSelection(selection)));
  if (const std::string& output = parts[1]; output == "stderr" || output == "#1")
    rule.output = "stderr";
  else if (!output.empty() && output != "stdout" && output != "#0")
    rule.output = output.starts_with("file=") ? output : "file=" + output;
  if (!parts[2].empty()) rule.decorators = TRY(parseDecorators(parts[2]));
  if (!parts[3].empty())
    for (const std::string& option : splitAt(parts[3], ',')) TRY(applyOption(option, rule));
  return rule;
}

} // namespace jaot::logging
