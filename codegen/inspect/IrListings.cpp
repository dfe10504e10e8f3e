#include "codegen/inspect/Listings.h"
#include "codegen/ir/IrContract.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/AssemblyAnnotationWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/FormattedStream.h>

namespace jaot::codegen {
namespace {

using OriginsByFunction = llvm::StringMap<std::vector<Origin>>;

BytecodePlace placeOf(const InlineScope& scope) {
  const Method* method = scope.method;
  return {method, scope.bci, method->code().lineAt(method->pool(), scope.bci)};
}

std::vector<Origin> originsIn(const llvm::Function& function, const Bindings& bindings) {
  std::vector<Origin> origins{originOf(bindings, 0)};
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    origins.push_back(originOf(bindings, instruction.getDebugLoc()));
  return origins;
}

/// Notes the origin of each line as LLVM prints it.
class LineTracker final : public llvm::AssemblyAnnotationWriter {
public:
  explicit LineTracker(const OriginsByFunction& origins) : origins_(origins) {}

  void emitFunctionAnnot(const llvm::Function* function, llvm::formatted_raw_ostream& stream) override {
    auto found = origins_.find(function->getName());
    if (found == origins_.end()) return;
    next_ = found->second.data();
    starts_[stream.getLine()] = *next_++;
  }
  void emitBasicBlockStartAnnot(const llvm::BasicBlock* block, llvm::formatted_raw_ostream& stream) override {
    const Origin *end = next_ + block->size(),
                 *first = std::find_if(next_, end, [](const Origin& origin) { return origin.place.bci >= 0; });
    if (first != end) lines_[stream.getLine() - 1] = *first;
  }
  void emitInstructionAnnot(const llvm::Instruction* /*instruction*/, llvm::formatted_raw_ostream& stream) override {
    firstLine_ = stream.getLine();
  }
  void printInfoComment(const llvm::Value& value, llvm::formatted_raw_ostream& stream) override {
    if (!llvm::isa<llvm::Instruction>(value)) return;
    for (unsigned line = firstLine_; line <= stream.getLine(); ++line) lines_[line] = *next_;
    ++next_;
  }

  Listing split(llvm::StringRef text) const {
    Listing listing;
    Origin function;
    for (llvm::StringRef line : llvm::split(text.rtrim('\n'), '\n')) {
      unsigned number = listing.size();
      function = starts_.lookup_or(number, function);
      listing.push_back({line.str(), lines_.lookup_or(number, function)});
      if (line == "}") function = {};
    }
    return listing;
  }

private:
  const OriginsByFunction& origins_;
  const Origin* next_ = nullptr;
  unsigned firstLine_ = 0;
  llvm::DenseMap<unsigned, Origin> starts_, lines_;
};

/// Cuts each ", !kind !7", " !dbg !7" and " #7" from the end.
llvm::StringRef withoutReferences(llvm::StringRef line) {
  while (true) {
    llvm::StringRef rest = line.rtrim("0123456789");
    if (rest.consume_back(" #")) return rest;
    if (!rest.consume_back(" !")) return line;
    line = rest.take_front(rest.rfind(" !")).rtrim(',');
  }
}

} // namespace

Origin originOf(const Bindings& bindings, unsigned line) {
  if (line == 0 || line > bindings.positions.size()) return {.place = {bindings.positions[0].method}};
  const InlineScope *innermost = &bindings.positions[line - 1], *outermost = innermost;
  while (outermost->caller != InlineScope::kOutermost) outermost = &bindings.positions[outermost->caller];
  return {placeOf(*outermost), innermost == outermost ? BytecodePlace() : placeOf(*innermost)};
}

Origin originOf(const Bindings& bindings, const llvm::DebugLoc& location) {
  // In the order of Role.
  constexpr std::string_view kPurposes[] = {"", "poll", "stack check", "test for withdrawal", "write barrier"};
  Role role = roleOf(location);
  // These have a position only for the sake of stack traces.
  bool isOfBytecode = location && role != Role::Poll && role != Role::StackCheck;
  Origin origin = originOf(bindings, isOfBytecode ? location.getLine() : 0);
  origin.purpose = kPurposes[static_cast<size_t>(role)];
  return origin;
}

Listing listFunction(const llvm::Function& function, const Bindings& bindings) {
  OriginsByFunction origins{{function.getName(), originsIn(function, bindings)}};
  LineTracker tracker(origins);
  std::string text;
  llvm::raw_string_ostream stream(text);
  function.print(stream, &tracker);
  Listing listing = tracker.split(text);
  listing.erase(listing.begin(),
                llvm::find_if(listing, [](const ListingLine& line) { return line.text.starts_with("define"); }));
  std::string& header = listing.front().text;
  header = withoutReferences(llvm::StringRef(header).take_front(header.rfind(" personality "))).str() + " {";
  for (ListingLine& line : llvm::drop_begin(listing)) {
    // A label is followed by its block's predecessors, in an order that changes for no reason.
    llvm::StringRef code = line.text;
    line.text.resize(code.starts_with(' ') ? withoutReferences(code).size()
                                           : code.substr(0, code.rfind("; preds")).rtrim().size());
  }
  return listing;
}

ModuleLister::ModuleLister() { module_.setTargetTriple(llvm::Triple(kTriple)); }

Checked<> ModuleLister::add(llvm::Function& function, const Bindings& bindings) {
  if (!origins_.try_emplace(function.getName(), originsIn(function, bindings)).second)
    return Error{"another method in the listing has its name"};
  llvm::StripDebugInfo(*function.getParent());
  // Bitcode is the only way from one context to another.
  llvm::SmallString<0> bitcode;
  llvm::raw_svector_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(*function.getParent(), stream);
  auto copy = llvm::parseBitcodeFile({bitcode, ""}, context_);
  if (!copy) return Error{llvm::toString(copy.takeError())};
  if (llvm::Linker::linkModules(module_, std::move(*copy))) return Error{"its module cannot join the others"};
  return {};
}

Listing ModuleLister::list() const {
  LineTracker tracker(origins_);
  std::string text;
  llvm::raw_string_ostream stream(text);
  module_.print(stream, &tracker);
  return tracker.split(text);
}

} // namespace jaot::codegen
