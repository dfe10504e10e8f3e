// From lowered IR to an ELF object, with a table that says where each call is and where its exceptions land.
#pragma once

#include "codegen/emit/InstructionNotes.h"
#include "codegen/ir/Llvm.h"
#include "codegen/target/Target.h"
#include "runtime/code/CompiledCode.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace jaot::codegen {

struct SiteTableHeader {
  uint32_t savedRegisters, liveMapBytes;
  int16_t firstCell;
  uint16_t bytesPerMap;
};

/// The section holds that header, the bytes of the LiveMaps, and the ReturnSites, whose scopes are Positions.
constexpr const char* kSiteSection = ".jaot.sites";

/// In assembly, each machine instruction's text lies between two lines that hold only these.
constexpr std::string_view kInstructionStart = "\t#<", kInstructionEnd = "\t#>";

/// Serves one thread, for any number of modules: setting up LLVM's passes costs more than a small method does.
class CodeGenerator {
public:
  enum class Output : uint8_t { Object, Assembly };

  explicit CodeGenerator(const Processor& processor, Output output = Output::Object);
  ~CodeGenerator();

  llvm::TargetMachine& machine();
  Checked<std::string> generate(llvm::Module& module);
  /// One for each instruction in the assembly that was generated.
  std::span<const InstructionNote> notes() const;

private:
  struct Passes;
  std::unique_ptr<Passes> passes_;
};

} // namespace jaot::codegen
