// The library's entry point.
#include "codegen/Linker.h"
#include "codegen/ObjectCache.h"
#include "codegen/Pipeline.h"
#include "codegen/aot/Build.h"
#include "runtime/classes/Unloading.h"
#include "runtime/threads/Thread.h"

namespace jaot::codegen {
namespace {

class LlvmCompiler final : public Compiler {
public:
  Checked<CompiledCode*> compile(const CompileRequest& request) override {
    Bindings bindings;
    std::unique_ptr<Unit> unit = TRY(translateAndKeepAlive(request, bindings));
    Checked<ObjectCode> object = ObjectCode{};
    Thread::current().blocking([&] {
      std::lock_guard guard(pipelineLock_);
      std::call_once(pruned_, objectCache::prune);
      object = pipeline_.compile(*unit);
      unit.reset();
    });
    return link(request, TRY(std::move(object)).bytes, bindings);
  }

  Checked<std::string> print(const CompileRequest& request, IrStage stage) override {
    Processor processor = request.aheadOfTime ? TRY(Processor::named(BuildOptions().processor)) : host_;
    Bindings bindings;
    std::unique_ptr<Unit> unit = TRY(translateMethod(request, bindings, processor));
    return Pipeline(processor).print(*unit, stage);
  }

  Checked<BuildStatistics> compileLibrary(const BuildOptions& options) override {
    return build([] { return planLibrary(); }, options);
  }

  Checked<BuildStatistics> compileProgram(std::span<Class* const> classes, Class* mainClass,
                                          const BuildOptions& options) override {
    return build([&] { return planProgram(classes, mainClass); }, options);
  }

private:
  /// Profiles lead the translator to classes that nothing else may keep loaded.
  Checked<std::unique_ptr<Unit>> translateAndKeepAlive(const CompileRequest& request, Bindings& bindings) {
    unloading::Pause pause;
    std::unique_ptr<Unit> unit = TRY(translateMethod(request, bindings, host_));
    for (const auto& symbol : bindings.targets)
      unloading::keepAlive(request.method->holder->loader,
                           unloading::ownerOf(reinterpret_cast<void*>(symbol.second.address)));
    return unit;
  }

  Processor host_ = Processor::named("native").take();
  std::mutex pipelineLock_;
  Pipeline pipeline_{host_};
  std::once_flag pruned_;
};

} // namespace
} // namespace jaot::codegen

extern "C" jaot::Compiler* jaotCompiler() {
  static auto* compiler = new jaot::codegen::LlvmCompiler;
  return compiler;
}
