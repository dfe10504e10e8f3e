// Takes methods through the compiler's own steps, and looks at them in between.
#include "codegen/inspect/LlvmInspector.h"

#include "codegen/inspect/FateTracker.h"
#include "codegen/inspect/Listings.h"
#include "codegen/inspect/PositionKeeper.h"
#include "codegen/lower/Lowering.h"
#include "codegen/pipeline/Pipeline.h"
#include "runtime/linking/Unloading.h"

namespace jaot::codegen {
namespace {

/// One method under inspection.
struct Subject {
  Bindings bindings;
  std::unique_ptr<Unit> unit;
  PositionKeeper positions;
  unsigned temporaries = 0;

  /// LLVM numbers nameless values afresh each time, so one deleted instruction would change every later line.
  void nameTemporaries(llvm::Function& function) {
    for (llvm::BasicBlock& block : function) {
      if (!block.hasName()) block.setName("block." + llvm::Twine(++temporaries));
      for (llvm::Instruction& instruction : block)
        if (!instruction.hasName() && !instruction.getType()->isVoidTy())
          instruction.setName("t." + llvm::Twine(++temporaries));
    }
  }
};

bool readsTheSame(const Listing& first, const Listing& second) {
  return std::ranges::equal(first, second, {}, &ListingLine::text, &ListingLine::text);
}

class LlvmInspector final : public Inspector {
public:
  explicit LlvmInspector(const UserPasses* user)
      : pipeline_(processor_, user,
                  [this](llvm::StringRef pass, llvm::Function& function) { observer_(pass, function); }) {}

  Checked<ModuleListing> list(std::span<Method* const> methods, IrStage stage) override {
    ModuleListing listing;
    ModuleLister module;
    auto add = [&](Method* method) -> Checked<> {
      Subject subject;
      TRY(translate(subject, method));
      if (stage >= IrStage::Optimized) TRY(optimize(subject, {}));
      if (stage >= IrStage::Lowered) TRY(lower(subject));
      if (stage != IrStage::Assembly) return module.add(*subject.unit->function, subject.bindings);
      Listing assembly = TRY(assemble(subject));
      if (!listing.lines.empty()) listing.lines.emplace_back();
      llvm::append_range(listing.lines, assembly);
      return {};
    };
    for (Method* method : methods)
      if (Checked<> result = add(method); !result.ok()) listing.refused.emplace_back(method, result.error().message);
    if (stage != IrStage::Assembly) listing.lines = module.list();
    return listing;
  }

  Checked<MethodReport> report(Method* method, ReportParts parts) override {
    MethodReport report;
    Subject subject;
    TRY(translate(subject, method));
    if (parts.listings || parts.passes) report.translated = listFunction(*subject.unit->function, subject.bindings);
    std::optional<FateTracker> fates;
    if (parts.remarks) fates.emplace(*subject.unit, subject.bindings);

    TRY(optimize(subject, [&](llvm::StringRef pass, llvm::Function& function) {
      Listing now = parts.passes ? listFunction(function, subject.bindings) : Listing();
      bool isListed =
          parts.passes && !readsTheSame(now, report.passes.empty() ? report.translated : report.passes.back().function);
      if (fates) fates->passRan(pass, isListed ? static_cast<int>(report.passes.size()) : -1, function);
      if (isListed) report.passes.push_back({pass.str(), std::move(now)});
    }));
    if (fates) report.remarks = fates->remarks();
    if (!parts.listings) return report;

    report.optimized = listFunction(*subject.unit->function, subject.bindings);
    TRY(lower(subject));
    report.assembly = TRY(assemble(subject));
    return report;
  }

  Checked<Decisions> decisionsFor(CompileRequest request) override {
    request.isInspected = true;
    Bindings bindings;
    Processor host = TRY(Processor::named("native"));
    unloading::Pause pause;
    std::unique_ptr<Unit> unit = TRY(translateMethod(request, bindings, host));
    Decisions decisions{FateTracker(*unit, bindings).remarks()};
    std::erase_if(decisions.calls, [](const Remark& remark) { return remark.kind != "call"; });
    for (const auto& [position, fact, isTested] : unit->assumptionSites)
      decisions.assumptions.push_back({fact, isTested, originOf(bindings, position + 1)});
    return decisions;
  }

  Checked<size_t> verify(Method* method) override {
    size_t instructions = 0;
    for (Tier tier : {Tier::Light, Tier::Hot}) {
      Bindings bindings;
      Unit unit({.method = method, .tier = tier, .aheadOfTime = true}, bindings, processor_.features);
      TRY(codegen::translate(unit));
      TRY(codegen::verify(unit));
      instructions += unit.function->getInstructionCount();
    }
    return instructions;
  }

private:
  Checked<> translate(Subject& subject, Method* method) {
    CompileRequest request{.method = method, .aheadOfTime = true, .isInspected = true};
    subject.unit = TRY(translateMethod(request, subject.bindings, processor_));
    subject.nameTemporaries(*subject.unit->function);
    subject.positions.restore(*subject.unit->function);
    return {};
  }

  Checked<> optimize(Subject& subject, const PassObserver& observer) {
    observer_ = [&](llvm::StringRef pass, llvm::Function& function) {
      subject.nameTemporaries(function);
      subject.positions.restore(function);
      if (observer) observer(pass, function);
    };
    return pipeline_.optimize(*subject.unit);
  }

  static Checked<> lower(Subject& subject) {
    TRY(codegen::lower(*subject.unit));
    subject.positions.restore(*subject.unit->function);
    return codegen::verify(*subject.unit);
  }

  Checked<Listing> assemble(Subject& subject) {
    CodeGenerator generator(processor_, CodeGenerator::Output::Assembly);
    std::string text = TRY(generator.generate(subject.unit->module));
    return listAssembly(text, generator.notes(), subject.bindings);
  }

  Processor processor_ = Processor::named(BuildOptions().processor).take();
  Pipeline pipeline_;
  PassObserver observer_;
};

} // namespace

std::shared_ptr<Inspector> makeInspector(const UserPasses* user) { return std::make_shared<LlvmInspector>(user); }

} // namespace jaot::codegen
