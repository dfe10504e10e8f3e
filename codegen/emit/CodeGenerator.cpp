#include "codegen/emit/CodeGenerator.h"

#include "codegen/emit/FrameLiveness.h"
#include "codegen/lower/Lowering.h"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/CodeGen/AsmPrinter.h>
#include <llvm/CodeGen/AsmPrinterHandler.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSectionELF.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace jaot::codegen {
namespace {

/// The stack check tests only the frame's start, so the frame must fit in the reserve below the stack's limit. A
/// quarter of ThreadRecord::kReserveBytes, by estimate, leaves the rest to the runtime's functions that the frame
/// calls.
constexpr uint64_t kLargestFrame = 48 * kKiB;

const llvm::Target& initializeLlvm() {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::SmallVector<const char*> arguments{"jaot"};
  llvm::append_range(arguments, target::llvmOptions());
  llvm::cl::ParseCommandLineOptions(arguments.size(), arguments.data(), "", nullptr, nullptr, "JAOT_LLVM_OPTIONS");
  std::string error;
  return *llvm::TargetRegistry::lookupTarget(llvm::Triple(kTriple), error);
}

const llvm::Target& llvmTarget() {
  static const llvm::Target& instance = initializeLlvm();
  return instance;
}

/// The last pass before the code is printed. It labels each call and implicit null check, and writes the table of them.
class SiteRecorder : public llvm::MachineFunctionPass {
public:
  SiteRecorder(llvm::MCStreamer& streamer, const llvm::MCRegisterInfo& registers, std::optional<Error>& error)
      : MachineFunctionPass(id), streamer_(streamer), error_(error), registers_(target::frameRegisters(registers)) {}

  llvm::StringRef getPassName() const override { return "Record return sites"; }

  bool runOnMachineFunction(llvm::MachineFunction& function) override {
    const llvm::MachineFrameInfo& frame = function.getFrameInfo();
    llvm::Function& source = function.getFunction();
    Checked<FrameLiveness> liveness = frame.getStackSize() > kLargestFrame || frame.hasVarSizedObjects()
                                          ? tooLargeToCompile()
                                          : FrameLiveness::of(function, registers_);
    if (liveness.ok())
      writeTable(function, *liveness);
    else
      error_ = liveness.error();

    // The table stands in for LLVM's own unwinding information, which need not be printed.
    source.setPersonalityFn(nullptr);
    source.setDoesNotThrow();
    return true;
  }

private:
  uint32_t savedRegisters(const llvm::MachineFrameInfo& frame) const {
    uint32_t mask = 0;
    for (const llvm::CalleeSavedInfo& saved : frame.getCalleeSavedInfo())
      for (size_t bit = 0; bit < kCalleeSavedRegisters; ++bit)
        if (saved.getReg() == registers_.calleeSaved[bit]) mask |= 1 << bit;
    return mask;
  }

  template <class T> void emit(const T& value) {
    streamer_.emitBytes({reinterpret_cast<const char*>(&value), sizeof value});
  }

  void writeTable(llvm::MachineFunction& function, const FrameLiveness& liveness) {
    streamer_.pushSection();
    streamer_.switchSection(
        function.getContext().getELFSection(kSiteSection, llvm::ELF::SHT_PROGBITS, llvm::ELF::SHF_ALLOC));
    emit(SiteTableHeader{savedRegisters(function.getFrameInfo()), static_cast<uint32_t>(liveness.maps.size()),
                         liveness.firstCell, liveness.bytesPerMap});
    streamer_.emitBytes(liveness.maps);
    recordSites(function, liveness);
    streamer_.popSection();
  }

  /// `landing` is the word that holds both `landingOffset` and `isNullCheck`.
  void emitSite(const llvm::MCExpr* offset, const llvm::MCExpr* landing, unsigned line, uint16_t map) {
    streamer_.emitValue(offset, sizeof(uint32_t));
    streamer_.emitValue(landing, sizeof(uint32_t));
    streamer_.emitInt16(line - 1);
    streamer_.emitInt16(map);
  }

  void recordSites(llvm::MachineFunction& function, const FrameLiveness& liveness) {
    llvm::MCSymbol* start = function.getTarget().getSymbol(&function.getFunction());
    llvm::MCContext& context = function.getContext();
    auto offsetOf = [&](llvm::MCSymbol* label) {
      return llvm::MCBinaryExpr::createSub(llvm::MCSymbolRefExpr::create(label, context),
                                           llvm::MCSymbolRefExpr::create(start, context), context);
    };
    uint32_t landingOfNullCheck = std::bit_cast<std::array<uint32_t, 3>>(ReturnSite{.isNullCheck = true})[1];
    // An invoke is a call between two labels.
    llvm::DenseMap<llvm::MCSymbol*, llvm::MCSymbol*> padFromHere;
    for (const llvm::LandingPadInfo& pad : function.getLandingPads())
      for (llvm::MCSymbol* label : pad.BeginLabels) padFromHere[label] = pad.LandingPadLabel;

    llvm::MCSymbol* pad = nullptr;
    for (llvm::MachineBasicBlock& block : function) {
      for (llvm::MachineInstr& instruction : block) {
        if (instruction.isEHLabel()) pad = padFromHere.lookup(instruction.getOperand(0).getMCSymbol());
        if (std::optional<unsigned> line = lineOfNullCheck(instruction)) {
          llvm::MCSymbol* before = context.createTempSymbol();
          instruction.setPreInstrSymbol(function, before);
          const llvm::MCExpr* distance = llvm::MCConstantExpr::create(ReturnSite::kDistanceFromNullCheck, context);
          emitSite(llvm::MCBinaryExpr::createAdd(offsetOf(before), distance, context),
                   llvm::MCConstantExpr::create(landingOfNullCheck, context), *line, FrameLiveness::kEmptyMap);
        }
        if (!instruction.isCall() || callsLeaf(instruction)) continue;
        const llvm::DebugLoc& location = instruction.getDebugLoc();
        if (!location || location.getLine() == 0) {
          error_ = Error{"a call has lost its position"};
          continue;
        }
        llvm::MCSymbol* after = context.createTempSymbol();
        instruction.setPostInstrSymbol(function, after);
        emitSite(offsetOf(after), offsetOf(pad ? pad : start), location.getLine(), liveness.mapOfCall.at(&instruction));
      }
    }
  }

  static bool callsLeaf(const llvm::MachineInstr& call) {
    const llvm::MachineOperand& callee = call.getOperand(0);
    if (callee.isSymbol() || callee.isMCSymbol()) return true; // LLVM's own calls of the C library
    const auto* function = callee.isGlobal() ? llvm::dyn_cast<llvm::Function>(callee.getGlobal()) : nullptr;
    return function && function->hasFnAttribute(kLeafAttribute);
  }

  static inline char id = 0;
  llvm::MCStreamer& streamer_;
  std::optional<Error>& error_;
  target::FrameRegisters registers_;
};

class InstructionMarker final : public llvm::AsmPrinterHandler {
public:
  InstructionMarker(llvm::MCStreamer& streamer, std::vector<InstructionNote>& notes)
      : streamer_(streamer), notes_(notes) {}

  void beginInstruction(const llvm::MachineInstr* instruction) override {
    notes_.push_back(noteOn(*instruction));
    streamer_.emitRawText(kInstructionStart);
  }
  void endInstruction() override { streamer_.emitRawText(kInstructionEnd); }
  void beginFunction(const llvm::MachineFunction* /*function*/) override {}
  void endFunction(const llvm::MachineFunction* /*function*/) override {}
  void endModule() override {}

private:
  llvm::MCStreamer& streamer_;
  std::vector<InstructionNote>& notes_;
};

} // namespace

struct CodeGenerator::Passes {
  std::unique_ptr<llvm::TargetMachine> machine;
  llvm::SmallString<0> buffer;
  llvm::raw_svector_ostream stream{buffer};
  std::optional<Error> error;
  std::vector<InstructionNote> notes;
  llvm::legacy::PassManager manager;
};

CodeGenerator::CodeGenerator(const Processor& processor, Output output) : passes_(std::make_unique<Passes>()) {
  llvm::TargetOptions options;
  options.MCOptions.AsmVerbose = output == Output::Assembly;
  // Java rounds after each operation.
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  passes_->machine.reset(llvmTarget().createTargetMachine(llvm::Triple(kTriple), processor.name, processor.features,
                                                          options, llvm::Reloc::Static, llvm::CodeModel::Small,
                                                          llvm::CodeGenOptLevel::Default));
  llvm::TargetMachine& machine = *passes_->machine;

  llvm::legacy::PassManager& manager = passes_->manager;
  auto* moduleInfo = new llvm::MachineModuleInfoWrapperPass(&machine);
  llvm::TargetPassConfig* config = machine.createPassConfig(manager);
  config->setDisableVerify(true);
  // There are no variables to describe, and processors reorder instructions by themselves.
  for (char* pass : {&llvm::LiveDebugValuesID, &llvm::RemoveRedundantDebugValuesID, &llvm::PostRASchedulerID,
                     &llvm::PostMachineSchedulerID, &llvm::StackMapLivenessID, &llvm::StackColoringLegacyID})
    config->disablePass(pass);
  // An implicit null check needs its frame to be complete, and an instruction of its own.
  config->disablePass(&llvm::ShrinkWrapID);
  config->setEnableTailMerge(false);
  if (output == Output::Assembly) keepMachineLocations(*config);
  manager.add(llvm::createTargetTransformInfoWrapperPass(machine.getTargetIRAnalysis()));
  manager.add(config);
  manager.add(moduleInfo);
  config->addISelPasses();
  config->addMachinePasses();
  config->setInitialized();

  auto fileType = output == Output::Object ? llvm::CodeGenFileType::ObjectFile : llvm::CodeGenFileType::AssemblyFile;
  std::unique_ptr<llvm::MCStreamer> streamer =
      llvm::cantFail(machine.createMCStreamer(passes_->stream, nullptr, fileType, moduleInfo->getMMI().getContext()));
  manager.add(new SiteRecorder(*streamer, *machine.getMCRegisterInfo(), passes_->error));
  llvm::AsmPrinter* printer = llvmTarget().createAsmPrinter(machine, std::move(streamer));
  if (output == Output::Assembly)
    printer->addAsmPrinterHandler(std::make_unique<InstructionMarker>(*printer->OutStreamer, passes_->notes));
  manager.add(printer);
  manager.add(llvm::createFreeMachineFunctionPass());
}

CodeGenerator::~CodeGenerator() = default;

llvm::TargetMachine& CodeGenerator::machine() { return *passes_->machine; }

std::span<const InstructionNote> CodeGenerator::notes() const { return passes_->notes; }

Checked<std::string> CodeGenerator::generate(llvm::Module& module) {
  passes_->notes.clear();
  passes_->buffer.clear();
  passes_->manager.run(module);
  if (std::optional<Error> error = std::exchange(passes_->error, {})) return *error;
  return std::string(passes_->buffer);
}

} // namespace jaot::codegen
