// The entry point of the whole compiler's library.
#include "codegen/aot/Build.h"
#include "codegen/inspect/LlvmInspector.h"
#include "codegen/library/LlvmJit.h"

namespace jaot::codegen {
namespace {

class LlvmCompiler final : public Compiler {
public:
  JitCompiler& jit() override { return jit_; }

  Inspector& inspector() override {
    if (!inspector_) inspector_ = makeInspector(user_.get());
    return *inspector_;
  }

  Checked<> usePasses(const PassChoice& choice) override {
    user_ = TRY(UserPasses::load(choice));
    return jit_.usePasses(user_.get());
  }

  Checked<BuildStatistics> compileLibrary(const BuildOptions& options) override {
    return build([] { return planLibrary(); }, options, nullptr);
  }

  Checked<BuildStatistics> compileProgram(std::span<Class* const> classes, std::span<Class* const> mainClasses,
                                          const BuildOptions& options) override {
    return build([&] { return planProgram(classes, mainClasses, options); }, options, user_.get());
  }

private:
  LlvmJit jit_;
  std::unique_ptr<UserPasses> user_;
  std::shared_ptr<Inspector> inspector_;
};

} // namespace
} // namespace jaot::codegen

extern "C" jaot::Compiler* jaotCompiler() {
  static auto* compiler = new jaot::codegen::LlvmCompiler;
  return compiler;
}
