#include "driver/build/Dwarf.h"

#include "driver/setup/Display.h"
#include "frontend/classfile/Descriptor.h"
#include "runtime/arch/MachineCode.h"

#include <algorithm>

namespace jaot {
namespace {

// DWARF 4, section 7.
enum Tag : uint8_t { kCompileUnit = 0x11, kInlinedSubroutine = 0x1d, kSubprogram = 0x2e };
enum Attribute : uint8_t {
  kName = 0x03,
  kLineTable = 0x10,
  kLowPc = 0x11,
  kHighPc = 0x12,
  kLanguage = 0x13,
  kExternal = 0x3f,
  kCallFile = 0x58,
  kCallLine = 0x59
};
enum Form : uint8_t { kAddress = 0x01, kData4 = 0x06, kString = 0x0e, kNumber = 0x0f, kOffset = 0x17, kPresent = 0x19 };
enum LineStep : uint8_t { kExtended, kAddRow, kAdvancePc, kAdvanceLine, kSetFile };
constexpr uint8_t kVersion = 4, kJava = 0x0b, kEndSequence = 1, kSetAddress = 2, kHasChildren = 1;

/// Each abbreviation's code is the same as its tag.
// clang-format off
constexpr uint8_t kAbbreviations[] = {
    kCompileUnit, kCompileUnit, kHasChildren, kName, kString, kLowPc, kAddress, kHighPc, kData4,
        kLanguage, kNumber, kLineTable, kOffset, 0, 0,
    kSubprogram, kSubprogram, kHasChildren, kName, kString, kLowPc, kAddress, kHighPc, kData4,
        kExternal, kPresent, 0, 0,
    kInlinedSubroutine, kInlinedSubroutine, kHasChildren, kName, kString, kLowPc, kAddress, kHighPc, kData4,
        kCallFile, kNumber, kCallLine, kNumber, 0, 0,
    0};
// clang-format on

struct Section {
  template <class T> Section& add(T value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    return *this;
  }
  /// In signed LEB128, which for a value that is not negative reads as unsigned too.
  Section& addNumber(int64_t value) {
    for (; value < -64 || value >= 64; value >>= 7) add<uint8_t>(value | 0x80);
    return add<uint8_t>(value & 0x7f);
  }
  std::string withLength() const { return Section().add<uint32_t>(bytes.size()).bytes + bytes; }

  std::string bytes;
};

int lineOf(const InlineScope& scope) {
  return std::max(scope.method->code().lineAt(scope.method->holder->pool, scope.bci), 0);
}

/// The path of a class's source file, from the root of the sources.
std::string sourceOf(const Class* klass) {
  std::optional<Bytes> file = klass->findAttribute("SourceFile");
  if (!file) return displayText(klass->stableName());
  std::string_view package = packageOf(klass->name);
  return displayText(concat(package, package.empty() ? "" : "/", klass->pool.utf8(readBig16(file->data()))));
}

class LineTable {
public:
  LineTable() { program_.add(kExtended).addNumber(1 + sizeof address_).add(kSetAddress).add(address_); }

  unsigned fileOf(const Class* klass) {
    unsigned& number = filesOfClasses_[klass];
    if (number) return number;
    auto [entry, isNew] = files_.try_emplace(sourceOf(klass), files_.size() + 1);
    // The zeros end the name, and stand for an unknown folder, time and size.
    if (isNew) fileList_ += entry->first + std::string(4, '\0');
    return number = entry->second;
  }

  void addRow(uint64_t address, const InlineScope& scope) {
    unsigned file = fileOf(scope.method->holder);
    int line = lineOf(scope);
    if (file != file_) program_.add(kSetFile).addNumber(file_ = file);
    if (line != line_) program_.add(kAdvanceLine).addNumber(line - std::exchange(line_, line));
    program_.add(kAdvancePc).addNumber(address - std::exchange(address_, address)).add(kAddRow);
  }

  std::string finish(uint64_t end) {
    // Instructions of any length, rows that are statements, no special opcodes, the standard ones' operands, no
    // folders.
    constexpr uint8_t kParameters[] = {1, 1, 1, 0, 1, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0};
    program_.add(kAdvancePc).addNumber(end - address_).add(kExtended).addNumber(1).add(kEndSequence);
    Section header{std::string(std::begin(kParameters), std::end(kParameters)) + fileList_ + '\0'};
    return Section{Section().add<uint16_t>(kVersion).bytes + header.withLength() + program_.bytes}.withLength();
  }

private:
  std::unordered_map<const Class*, unsigned> filesOfClasses_;
  std::unordered_map<std::string, unsigned> files_;
  std::string fileList_;
  Section program_;
  uint64_t address_ = kCodeBase;
  unsigned file_ = 1;
  int line_ = 1;
};

/// The instructions up to and including one call.
struct CallRange {
  uint64_t start, end;
  /// The outermost first.
  std::vector<InlineScope> scopes;
};

std::vector<CallRange> callRangesOf(const CompiledCode& code) {
  // gdb puts a method's breakpoint on the first row after the prologue.
  uint64_t start = code.start + processor::prologueBytes({reinterpret_cast<const char*>(code.start), code.size});
  std::vector<CallRange> ranges;
  for (size_t index = 0; index < code.siteCount(); ++index) {
    ReturnSite site = code.site(index);
    // Its offset is inside an instruction, which a breakpoint there would damage.
    if (site.isNullCheck) continue;
    CallRange range{start, code.start + site.returnOffset};
    code.walkScopes(site,
                    [&](const InlineScope& scope) { return range.scopes.insert(range.scopes.begin(), scope), true; });
    if (range.scopes.empty()) continue;
    start = range.end;
    ranges.push_back(std::move(range));
  }
  return ranges;
}

class DwarfWriter {
public:
  std::vector<std::pair<std::string_view, std::string>> write(uintptr_t start) {
    uint64_t end = kCodeBase + codeSpace::used().size();
    info_.add<uint16_t>(kVersion).add<uint32_t>(0).add<uint8_t>(sizeof end);
    begin(kCompileUnit, strings_.add("Java"), start, end).addNumber(kJava).add<uint32_t>(0);
    for (const CompiledCode* code = codeSpace::first(); code; code = code->next)
      if (code->firstAddress() >= start) addMethod(*code);
    endChildren();
    return {{".debug_abbrev", {std::begin(kAbbreviations), std::end(kAbbreviations)}},
            {".debug_info", info_.withLength()},
            {".debug_line", lines_.finish(end)},
            {".debug_str", strings_.take()}};
  }

private:
  Section& begin(Tag tag, uint32_t name, uint64_t start, uint64_t end) {
    return info_.add(tag).add(name).add(start).add<uint32_t>(end - start);
  }
  void endChildren() { info_.add<uint8_t>(0); }

  uint32_t nameOf(const Method* method) {
    uint32_t& offset = names_[method];
    return offset ? offset : offset = strings_.add(debugNameOf(method));
  }

  void addMethod(const CompiledCode& code) {
    std::vector<CallRange> ranges = callRangesOf(code);
    if (ranges.empty() || ranges[0].start > code.start) lines_.addRow(code.start, {code.method, 0});
    for (const CallRange& range : ranges) lines_.addRow(range.start, range.scopes.back());
    begin(kSubprogram, nameOf(code.method), code.start, code.start + code.size);
    addInlined(ranges, 1);
    endChildren();
  }

  /// One entry for each run of ranges that lie in the same inlined call at this depth.
  void addInlined(std::span<const CallRange> ranges, size_t depth) {
    auto callOf = [&](const CallRange& range) {
      if (range.scopes.size() <= depth) return std::pair<unsigned, Method*>();
      return std::pair<unsigned, Method*>(range.scopes[depth].caller, range.scopes[depth].method);
    };
    while (!ranges.empty()) {
      auto call = callOf(ranges[0]);
      std::span run(ranges.begin(), std::ranges::find_if(ranges, [&](auto& each) { return callOf(each) != call; }));
      ranges = ranges.subspan(run.size());
      Method* callee = call.second;
      if (!callee) continue;
      const InlineScope& caller = run.front().scopes[depth - 1];
      begin(kInlinedSubroutine, nameOf(callee), run.front().start, run.back().end)
          .addNumber(lines_.fileOf(caller.method->holder))
          .addNumber(lineOf(caller));
      addInlined(run, depth + 1);
      endChildren();
    }
  }

  Section info_;
  LineTable lines_;
  StringTable strings_;
  std::unordered_map<const Method*, uint32_t> names_;
};

} // namespace

std::string debugNameOf(const Method* method) {
  return displayText(concat(method->holder->stableName(), '.', method->name));
}

std::vector<std::pair<std::string_view, std::string>> describeCodeInDwarf(uintptr_t start) {
  return DwarfWriter().write(start);
}

} // namespace jaot
