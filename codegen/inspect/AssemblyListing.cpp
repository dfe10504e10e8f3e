#include "codegen/inspect/Listings.h"
#include "codegen/target/Machine.h"
#include "frontend/support/Text.h"
#include "runtime/java/StackTrace.h"

#include <llvm/ADT/StringExtras.h>

namespace jaot::codegen {
namespace {

constexpr size_t kTabWidth = 8, kCommentColumn = 48;

/// Directives that only a linker cares for.
constexpr std::string_view kBookkeeping[] = {".file", ".text", ".section", ".globl", ".type", ".size"};

/// Tabs become spaces, and what else a terminal might act on becomes an escape as in LLVM's IR.
std::string printable(llvm::StringRef text) {
  std::string result;
  for (char letter : text) {
    if (letter == '\t')
      result.append(kTabWidth - result.size() % kTabWidth, ' ');
    else if (llvm::isPrint(letter))
      result += letter;
    else
      result += '\\' + llvm::toHex(llvm::StringRef(&letter, 1));
  }
  return result;
}

/// Says what an instruction accesses, from the name in its alias tag.
std::string describeMemory(std::string tag) {
  if (tag.starts_with('[')) return "array element";
  if (tag == "length") return "array length";
  if (tag == "class") return "object's class";
  std::ranges::replace(tag, '/', '.');
  return tag;
}

std::string sourceOf(const BytecodePlace& place) {
  std::string_view file = sourceFileOf(place.method->holder);
  return concat(file.empty() ? place.method->holder->stableName() : std::string(file), ':', place.line);
}

ListingLine sourceComment(const Origin& origin) {
  std::string text = "# " + sourceOf(origin.place);
  if (const Method* inlined = origin.inlined.method)
    text += concat(" (in ", inlined->holder->stableName(), '.', inlined->name, ')');
  return {printable(text), origin, /*namesSourceLine=*/true};
}

} // namespace

Listing listAssembly(std::string_view text, std::span<const InstructionNote> notes, const Bindings& bindings) {
  Listing listing;
  const InstructionNote *nextNote = notes.data(), *note = nullptr;
  Origin commented;
  bool isInSiteTable = false;
  for (llvm::StringRef line : llvm::split(llvm::StringRef(text), '\n')) {
    if (line.starts_with(kInstructionStart) || line.starts_with(kInstructionEnd)) {
      note = line.starts_with(kInstructionStart) ? nextNote++ : nullptr;
      continue;
    }
    std::string_view word = llvm::getToken(line).first;
    if (word == ".section" || word == ".text") isInSiteTable = line.contains(kSiteSection);
    bool isComment = target::startsComment(word);
    if (isInSiteTable || word.empty() || llvm::is_contained(kBookkeeping, word) || target::namesDialect(word)) continue;
    if (isComment && (note || line.contains("-- End function"))) continue;

    ListingLine& added =
        listing.emplace_back(printable(line), originOf(bindings, note ? note->location : llvm::DebugLoc()));
    if (!note || !line.starts_with('\t') || word.starts_with('.')) continue;
    if (!note->purpose.empty()) added.origin.purpose = note->purpose;
    // A method's own intrinsic stands for all of its bytecode.
    if (added.origin.purpose.empty() && added.origin.place.bci < 0) added.origin.purpose = "intrinsic";
    Words parts{std::string(added.origin.purpose), describeMemory(note->memory),
                note->checksNull ? "faults if null" : ""};
    // LLVM has a comment of its own for a spill or a reload.
    if (line.contains("-byte ") && !note->location) parts[0].clear();
    std::erase(parts, "");
    std::string comment = joinWith(parts, "; ");
    if (!comment.empty()) {
      added.text.resize(std::max(added.text.size() + 1, kCommentColumn), ' ');
      added.text += "# " + printable(comment);
    }
    Origin origin{added.origin.place, added.origin.inlined};
    if (origin.place.line < 0) continue;
    if (origin.place.line != commented.place.line || origin.inlined.method != commented.inlined.method)
      listing.insert(listing.end() - 1, sourceComment(origin));
    commented = origin;
  }
  return listing;
}

} // namespace jaot::codegen
