#include "codegen/translate/JdkProfile.h"

#include "frontend/bytecode/Shape.h"
#include "runtime/linking/Loading.h"

#include <llvm/ADT/StringExtras.h>

namespace jaot::codegen::jdkProfile {
namespace {

using llvm::StringRef;

// Not constexpr, since that would have the compiler evaluate it a character at a time.
const char kText[] =
#include "codegen/translate/JdkProfile.def"
    ;

/// With fewer programs than this, a path that none took may yet be common. It is then given this part of the peak,
/// which makes it uncommon but not cold. Both are estimates.
constexpr uint32_t kProgramsToAgree = 3, kUnseenDivisor = 100;

StringRef takeUntil(StringRef& text, char separator) {
  auto [first, rest] = text.split(separator);
  text = rest;
  return first;
}

uint32_t takeNumber(StringRef& text, char separator) {
  uint32_t number = 0;
  if (takeUntil(text, separator).getAsInteger(10, number)) fatal("the JDK's profile is malformed");
  return number;
}

/// For each class, the lines that follow its name.
const llvm::DenseMap<StringRef, StringRef>& classes() {
  // Never destroyed, for the compiler's threads may still run while the process exits.
  static const auto& index = *[] {
    auto* made = new llvm::DenseMap<StringRef, StringRef>;
    for (StringRef text = StringRef(kText, sizeof kText - 1).ltrim(); !text.empty();) {
      StringRef name = takeUntil(text, '\n'), lines = text;
      while (text.starts_with(' ')) takeUntil(text, '\n');
      made->insert({name, lines.drop_back(text.size())});
    }
    return made;
  }();
  return index;
}

/// Its class's lines from the end of the method's descriptor on; empty if it has none.
StringRef entryOf(const Method* method) {
  if (!method->holder->loader->isBoot()) return {};
  return classes().lookup(method->holder->name).split(concat(' ', method->name, method->descriptor, ' ')).second;
}

} // namespace

Usage usageOf(const Method* method) {
  StringRef entry = entryOf(method);
  if (entry.empty()) return {};
  auto percent = static_cast<float>(takeNumber(entry, ' ')), millionths = static_cast<float>(takeNumber(entry, '\n'));
  return {.programs = percent / 100, .work = millionths / 1e6F};
}

void forEachClassName(FunctionRef<void(std::string_view)> visit) {
  std::vector<std::pair<uint32_t, StringRef>> ranked;
  for (auto [name, lines] : classes()) {
    uint32_t percent = 0;
    for (StringRef line : llvm::split(lines.rtrim(), '\n'))
      if (StringRef numbers = line.drop_front().split(' ').second; !line.starts_with("  "))
        percent = std::max(percent, takeNumber(numbers, ' '));
    ranked.emplace_back(percent, name);
  }
  std::ranges::sort(ranked, std::greater());
  for (StringRef name : llvm::make_second_range(ranked)) visit(name);
}

std::optional<Counts> Counts::of(const Method* method) {
  StringRef lines = entryOf(method).split('\n').second;
  while (lines.consume_front("  ")) {
    StringRef line = takeUntil(lines, '\n');
    if (takeNumber(line, ' ') != shapeOf(method->code())) continue;
    bool isAgreed = takeNumber(line, ' ') >= kProgramsToAgree;
    Counts counts;
    counts.peak = takeNumber(line, ' ');
    counts.calls = takeNumber(line, ' ');
    counts.sites_ = line;
    counts.leastCount_ = isAgreed ? 0 : std::max(counts.peak / kUnseenDivisor, 1U);
    return counts;
  }
  return std::nullopt;
}

StringRef Counts::siteAt(unsigned bci) const {
  for (StringRef sites = sites_; !sites.empty();)
    if (StringRef site = takeUntil(sites, ' '); takeNumber(site, ':') == bci) return site;
  return {};
}

llvm::SmallVector<uint32_t, 2> Counts::countsAt(unsigned bci, unsigned outcomes) const {
  llvm::SmallVector<uint32_t, 2> counts(outcomes, leastCount_);
  StringRef site = siteAt(bci);
  for (uint32_t& count : counts)
    if (!site.empty()) count = std::max(count, takeNumber(site, ','));
  return counts;
}

CallProfile Counts::callAt(unsigned bci) const {
  CallProfile call{};
  call.count = countsAt(bci, 1)[0];
  for (StringRef receivers = siteAt(bci).split(',').second; !receivers.empty();) {
    Class* klass = findLoadedClass(bootLoader(), takeUntil(receivers, '='));
    uint32_t count = takeNumber(receivers, ',');
    // In another release, the name may be that of an abstract class.
    if (klass && !klass->is(kAccAbstract | kAccInterface)) call.addReceiver(klass, count);
  }
  return call;
}

} // namespace jaot::codegen::jdkProfile
