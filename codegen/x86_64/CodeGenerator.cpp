#include "codegen/x86_64/CodeGenerator.h"

#include "codegen/lower/Lowering.h"
#include "codegen/x86_64/FrameLiveness.h"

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
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSectionELF.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>

namespace jaot::codegen {
namespace {

/// The stack check looks at the frame's start, so the frame must fit in the stack's reserve.
constexpr uint64_t kLargestFrame = 48 * kKiB;

const llvm::Target& initializeLlvm() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeX86AsmParser();
  // Pushing arguments would move the stack pointer between calls, where landing pads expect it to stay.
  const char* arguments[] = {"jaot", "-no-x86-call-frame-opt"};
  llvm::cl::ParseCommandLineOptions(std::size(arguments), arguments, "", nullptr, nullptr, "JAOT_LLVM_OPTIONS");
  std::string error;
  return *llvm::TargetRegistry::lookupTarget(llvm::Triple(kTriple), error);
}

const llvm::Target& target() {
  static const llvm::Target& instance = initializeLlvm();
  return instance;
}

/// The last pass before the code is printed. It labels each call, and writes the table of them.
class SiteRecorder : public llvm::MachineFunctionPass {
public:
  SiteRecorder(llvm::MCStreamer& streamer, const llvm::MCRegisterInfo& registers, std::string& error)
      : MachineFunctionPass(id), streamer_(streamer), error_(error) {
    auto find = [&](llvm::StringRef name) {
      unsigned number = 1;
      while (name != registers.getName(number)) ++number;
      return llvm::MCRegister(number);
    };
    threadSegment_ = find("GS");
    instructionPointer_ = find("RIP");
    registers_ = {
        find("RBP"),
        find("RSP"),
        {find("R15"), find("R14"), find("R13"), find("R12"), find("RBX")},
        {find("RAX"), find("RCX"), find("RDX"), find("RSI"), find("RDI"), find("R8"), find("R9"), find("R10")}};
  }

  llvm::StringRef getPassName() const override { return "Record return sites"; }

  bool runOnMachineFunction(llvm::MachineFunction& function) override {
    const llvm::MachineFrameInfo& frame = function.getFrameInfo();
    llvm::Function& source = function.getFunction();
    Checked<FrameLiveness> liveness = frame.getStackSize() > kLargestFrame || frame.hasVarSizedObjects()
                                          ? Error{std::string(kTooLargeToCompile)}
                                          : FrameLiveness::of(function, registers_);
    if (liveness.ok())
      writeTable(function, *liveness);
    else
      error_ = liveness.error().message;
    if (const llvm::GlobalValue* thread = source.getParent()->getNamedValue(kThreadSymbol))
      addressThread(function, thread);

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
    recordCalls(function, liveness);
    streamer_.popSection();
  }

  void recordCalls(llvm::MachineFunction& function, const FrameLiveness& liveness) {
    llvm::MCSymbol* start = function.getTarget().getSymbol(&function.getFunction());
    // An invoke is a call between two labels.
    llvm::DenseMap<llvm::MCSymbol*, llvm::MCSymbol*> padFromHere;
    for (const llvm::LandingPadInfo& pad : function.getLandingPads())
      for (llvm::MCSymbol* label : pad.BeginLabels) padFromHere[label] = pad.LandingPadLabel;

    llvm::MCSymbol* pad = nullptr;
    for (llvm::MachineBasicBlock& block : function) {
      for (llvm::MachineInstr& instruction : block) {
        if (instruction.isEHLabel()) pad = padFromHere.lookup(instruction.getOperand(0).getMCSymbol());
        if (!instruction.isCall() || callsLeaf(instruction)) continue;
        const llvm::DebugLoc& location = instruction.getDebugLoc();
        if (!location || location.getLine() == 0) {
          error_ = "a call has lost its position";
          continue;
        }
        llvm::MCSymbol* after = function.getContext().createTempSymbol();
        instruction.setPostInstrSymbol(function, after);
        streamer_.emitAbsoluteSymbolDiff(after, start, 4);
        streamer_.emitAbsoluteSymbolDiff(pad ? pad : start, start, 4);
        streamer_.emitInt16(location.getLine() - 1);
        streamer_.emitInt16(liveness.mapOfCall.at(&instruction));
      }
    }
  }

  static bool callsLeaf(const llvm::MachineInstr& call) {
    const llvm::MachineOperand& callee = call.getOperand(0);
    if (callee.isSymbol() || callee.isMCSymbol()) return true; // LLVM's own calls of the C library
    const auto* function = callee.isGlobal() ? llvm::dyn_cast<llvm::Function>(callee.getGlobal()) : nullptr;
    return function && function->hasFnAttribute(kLeafAttribute);
  }

  /// A memory operand is a base, a scale, an index, a displacement and a segment.
  void addressThread(llvm::MachineFunction& function, const llvm::GlobalValue* thread) {
    for (llvm::MachineBasicBlock& block : function) {
      for (llvm::MachineInstr& instruction : block) {
        for (unsigned i = 0; i < instruction.getNumOperands(); ++i) {
          llvm::MachineOperand& displacement = instruction.getOperand(i);
          if (!displacement.isGlobal() || displacement.getGlobal() != thread) continue;
          if (i < 3 || i + 1 >= instruction.getNumExplicitOperands() || !instruction.mayLoadOrStore()) {
            error_ = "the thread's address is taken";
            continue;
          }
          llvm::MachineOperand& base = instruction.getOperand(i - 3);
          if (base.getReg() == instructionPointer_) base.setReg({});
          displacement.ChangeToImmediate(displacement.getOffset());
          instruction.getOperand(i + 1).setReg(threadSegment_);
        }
      }
    }
  }

  static inline char id = 0;
  llvm::MCStreamer& streamer_;
  std::string& error_;
  llvm::MCRegister threadSegment_, instructionPointer_;
  FrameRegisters registers_;
};

class InstructionMarker final : public llvm::AsmPrinterHandler {
public:
  InstructionMarker(llvm::MCStreamer& streamer, std::vector<InstructionNote>& notes)
      : streamer_(streamer), notes_(notes) {}

  void beginInstruction(const llvm::MachineInstr* instruction) override {
    const llvm::DebugLoc& location = instruction->getDebugLoc();
    InstructionNote& note = notes_.emplace_back(location ? location.getLine() : 0);
    for (const llvm::MachineMemOperand* memory : instruction->memoperands())
      if (const llvm::MDNode* tag = memory->getAAInfo().TBAA)
        if (auto* name = llvm::dyn_cast<llvm::MDString>(llvm::cast<llvm::MDNode>(tag->getOperand(0))->getOperand(0)))
          note.memory = name->getString();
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

Checked<Processor> Processor::named(const std::string& name) {
  std::vector<std::string> features;
  if (name == "native") {
    for (const auto& [feature, isPresent] : llvm::sys::getHostCPUFeatures())
      features.push_back((isPresent ? "+" : "-") + feature.str());
    llvm::sort(features);
    return Processor{llvm::sys::getHostCPUName().str(), llvm::join(features, ",")};
  }
  if (llvm::X86::parseArchX86(name, /*Only64Bit=*/true) == llvm::X86::CK_None)
    return Error{concat("'", name, "' is not an x86-64 processor that LLVM knows")};
  llvm::SmallVector<llvm::StringRef> implied;
  llvm::X86::getFeaturesForCPU(name, implied, /*NeedPlus=*/true);
  return Processor{name, llvm::join(implied, ",")};
}

struct CodeGenerator::Passes {
  std::unique_ptr<llvm::TargetMachine> machine;
  llvm::SmallString<0> buffer;
  llvm::raw_svector_ostream stream{buffer};
  std::string error;
  std::vector<InstructionNote> notes;
  llvm::legacy::PassManager manager;
};

CodeGenerator::CodeGenerator(const Processor& processor, Tier tier, Output output)
    : passes_(std::make_unique<Passes>()) {
  llvm::TargetOptions options;
  options.MCOptions.AsmVerbose = output == Output::Assembly;
  // Java rounds after each operation.
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  passes_->machine.reset(target().createTargetMachine(
      llvm::Triple(kTriple), processor.name, processor.features, options, llvm::Reloc::Static, llvm::CodeModel::Small,
      tier == Tier::Quick ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Default));
  llvm::TargetMachine& machine = *passes_->machine;

  llvm::legacy::PassManager& manager = passes_->manager;
  auto* moduleInfo = new llvm::MachineModuleInfoWrapperPass(&machine);
  llvm::TargetPassConfig* config = machine.createPassConfig(manager);
  config->setDisableVerify(true);
  // There are no variables to describe, and processors reorder instructions by themselves.
  for (char* pass : {&llvm::LiveDebugValuesID, &llvm::RemoveRedundantDebugValuesID, &llvm::PostRASchedulerID,
                     &llvm::PostMachineSchedulerID, &llvm::StackMapLivenessID, &llvm::StackColoringLegacyID})
    config->disablePass(pass);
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
  llvm::AsmPrinter* printer = target().createAsmPrinter(machine, std::move(streamer));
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
  if (!passes_->error.empty()) return Error{std::exchange(passes_->error, {})};
  return std::string(passes_->buffer);
}

} // namespace jaot::codegen
