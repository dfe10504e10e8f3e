// The library's entry point.
#include "codegen/aot/Build.h"
#include "codegen/inspect/LlvmInspector.h"
#include "codegen/link/Linker.h"
#include "codegen/optimize/UserPasses.h"
#include "codegen/pipeline/Pipeline.h"
#include "runtime/base/Mutex.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/linking/Unloading.h"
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
      object = generate(*unit);
      unit.reset();
    });
    Checked<CompiledCode*> code = object.ok() ? link(request, object->bytes, bindings) : object.error();
    if (user_ && !code.ok()) user_->reportFailure(request.method, code.error());
    return code;
  }

  Inspector& inspector() override {
    if (!inspector_) inspector_ = makeInspector(user_.get());
    return *inspector_;
  }

  Checked<> usePasses(const PassChoice& choice) override {
    user_ = TRY(UserPasses::load(choice));
    userPipeline_ = std::make_unique<Pipeline>(host_, user_.get());
    TRY(userPipeline_->optimizer());
    return {};
  }

  Checked<BuildStatistics> compileLibrary(const BuildOptions& options) override {
    return build([] { return planLibrary(); }, options, nullptr);
  }

  Checked<BuildStatistics> compileProgram(std::span<Class* const> classes, std::span<Class* const> mainClasses,
                                          const BuildOptions& options) override {
    return build([&] { return planProgram(classes, mainClasses, options); }, options, user_.get());
  }

private:
  Checked<ObjectCode> generate(Unit& unit) {
    if (user_) {
      // A user's pass need not be safe to run on two threads.
      std::lock_guard guard(userLock_);
      return userPipeline_->compile(unit);
    }
    thread_local Pipeline pipeline(host_);
    return pipeline.compile(unit);
  }

  /// Profiles lead the translator to classes that nothing else may keep loaded.
  Checked<std::unique_ptr<Unit>> translateAndKeepAlive(const CompileRequest& request, Bindings& bindings) {
    unloading::Pause pause;
    std::unique_ptr<Unit> unit = TRY(translateMethod(request, bindings, host_));
    if (!metaspace::hasRoom(metaspace::User::Vm)) return Error{"the metadata space is full"};
    std::vector<const void*> named;
    for (const auto& symbol : bindings.targets) named.push_back(reinterpret_cast<void*>(symbol.second.address));
    for (const InlineScope& position : bindings.positions) named.push_back(position.method);
    llvm::append_range(named, bindings.inlinedMethods);
    for (auto [word, value] : bindings.assumedWords)
      named.insert(named.end(), {word, reinterpret_cast<void*>(uintptr_t{value})});
    bindings.codeOwner.emplace(unloading::ownerForCode(request.method, named));
    return unit;
  }

  Processor host_ = Processor::named("native").take();
  Mutex userLock_{"user passes"};
  std::unique_ptr<UserPasses> user_;
  std::unique_ptr<Pipeline> userPipeline_;
  std::shared_ptr<Inspector> inspector_;
};

} // namespace
} // namespace jaot::codegen

extern "C" jaot::Compiler* jaotCompiler() {
  static auto* compiler = new jaot::codegen::LlvmCompiler;
  return compiler;
}
