#include "codegen/optimize/Optimizer.h"

#include "codegen/optimize/GuardLoops.h"
#include "codegen/optimize/HoistLoads.h"
#include "codegen/optimize/LocalLocks.h"
#include "codegen/optimize/OwnPipelines.h"
#include "codegen/optimize/ShortLoops.h"
#include "codegen/optimize/SinkAllocations.h"
#include "codegen/optimize/UserPasses.h"

#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>

namespace jaot::codegen {
namespace {

/// What `jaot` stands for in a user's pipeline.
struct OwnPipelinesPass : llvm::PassInfoMixin<OwnPipelinesPass> {
  explicit OwnPipelinesPass(OwnPipelines& own) : own(own) {}
  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
    return own.run(function, analyses);
  }
  OwnPipelines& own;
};

} // namespace

struct Optimizer::Passes {
  Passes(llvm::TargetMachine& machine, bool isWatched)
      : builder(&machine, {}, std::nullopt, isWatched ? &instrumentation : nullptr) {}

  template <class Make> void registerFunctionPass(llvm::StringRef name, Make make) {
    builder.registerPipelineParsingCallback([=](llvm::StringRef asked, llvm::FunctionPassManager& manager,
                                                llvm::ArrayRef<llvm::PassBuilder::PipelineElement> inner) {
      if (asked != name || !inner.empty()) return false;
      manager.addPass(make());
      return true;
    });
  }
  template <class Pass> void registerOwnPass() {
    registerFunctionPass(Pass::kName, [] { return Pass(); });
    instrumentation.addClassToPassName(Pass::name(), Pass::kName);
  }
  void registerUserPasses();
  /// Each method needs a new pipeline, because some of LLVM's module passes can run only once.
  Checked<llvm::ModulePassManager> makeUserPipeline();
  void watch();
  void passRan(llvm::StringRef className, bool claimsNoChange);

  llvm::PassInstrumentationCallbacks instrumentation;
  llvm::PassBuilder builder;
  llvm::LoopAnalysisManager loopAnalyses;
  llvm::FunctionAnalysisManager functionAnalyses;
  llvm::CGSCCAnalysisManager callGraphAnalyses;
  llvm::ModuleAnalysisManager moduleAnalyses;
  OwnPipelines own;
  const UserPasses* user = nullptr;
  PassObserver observer;

  // The module of the function being optimised. A module pass may replace it, so it is found by name.
  llvm::Module* module = nullptr;
  std::string functionName, error;
};

void Optimizer::Passes::registerUserPasses() {
  user->registerPlugins(builder);
  registerFunctionPass("jaot", [this] { return OwnPipelinesPass(own); });
}

Checked<llvm::ModulePassManager> Optimizer::Passes::makeUserPipeline() {
  if (user->makePipeline) return user->makePipeline(builder);
  llvm::ModulePassManager manager, last;
  builder.invokePipelineStartEPCallbacks(manager, llvm::OptimizationLevel::O2);
  builder.invokeOptimizerLastEPCallbacks(last, llvm::OptimizationLevel::O2, llvm::ThinOrFullLTOPhase::None);
  if (manager.isEmpty() && last.isEmpty())
    return Error{"no pass of the plugin would run; name one, as in --passes my-pass,jaot"};
  manager.addPass(llvm::createModuleToFunctionPassAdaptor(OwnPipelinesPass(own)));
  manager.addPass(std::move(last));
  return manager;
}

void Optimizer::Passes::watch() {
  instrumentation.registerShouldRunOptionalPassCallback(
      [this](llvm::StringRef, const llvm::Any&) { return error.empty(); });
  instrumentation.registerAfterPassCallback(
      [this](llvm::StringRef pass, const llvm::Any&, const llvm::PreservedAnalyses& kept) {
        passRan(pass, kept.areAllPreserved());
      });
  instrumentation.registerAfterPassInvalidatedCallback(
      [this](llvm::StringRef pass, const llvm::PreservedAnalyses&) { passRan(pass, false); });
}

void Optimizer::Passes::passRan(llvm::StringRef className, bool claimsNoChange) {
  llvm::StringRef name = instrumentation.getPassNameForClassName(className);
  bool isForeign = name.empty();
  if (!error.empty() || (claimsNoChange && !isForeign)) return;
  if (className.contains("PassManager") || className.contains("PassAdaptor")) return;
  if (isForeign) name = className.substr(className.rfind(':') + 1);
  llvm::Function* function = module->getFunction(functionName);
  if (!function || function->isDeclaration()) return;
  // The next pass would crash on IR that a plugin has broken, and the crash would seem to be its own.
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (isForeign && llvm::verifyFunction(*function, &stream))
    error = concat("the pass ", name.str(), " left invalid IR: ", llvm::StringRef(problems).rtrim().str());
  else if (observer)
    observer(name, *function);
}

Checked<std::unique_ptr<Optimizer>> Optimizer::create(llvm::TargetMachine& machine, const UserPasses* user,
                                                      PassObserver observer) {
  bool isWatched = user || observer;
  auto passes = std::make_unique<Passes>(machine, isWatched);
  passes->user = user;
  passes->observer = std::move(observer);
  if (isWatched) passes->watch();
  llvm::PassBuilder& builder = passes->builder;
  passes->registerOwnPass<GuardLoopsPass>();
  passes->registerOwnPass<HoistLoadsPass>();
  passes->registerOwnPass<LocalLocksPass>();
  passes->registerOwnPass<ShortLoopsPass>();
  passes->registerOwnPass<SinkAllocationsPass>();
  if (user) passes->registerUserPasses();
  builder.registerModuleAnalyses(passes->moduleAnalyses);
  builder.registerCGSCCAnalyses(passes->callGraphAnalyses);
  builder.registerFunctionAnalyses(passes->functionAnalyses);
  builder.registerLoopAnalyses(passes->loopAnalyses);
  builder.crossRegisterProxies(passes->loopAnalyses, passes->functionAnalyses, passes->callGraphAnalyses,
                               passes->moduleAnalyses);
  if (user) TRY(passes->makeUserPipeline());
  return std::unique_ptr<Optimizer>(new Optimizer(std::move(passes)));
}

Optimizer::Optimizer(std::unique_ptr<Passes> passes) : passes_(std::move(passes)) {}

Optimizer::~Optimizer() = default;

Checked<> Optimizer::optimize(llvm::Function*& function, bool isHot) {
  Passes& passes = *passes_;
  passes.own.isHot = isHot;
  passes.module = function->getParent();
  passes.functionName = function->getName();
  if (passes.user) {
    llvm::FunctionType* type = function->getFunctionType();
    TRY(passes.makeUserPipeline()).run(*passes.module, passes.moduleAnalyses);
    // The process ends without running destructors, which would lose what a pass has printed.
    llvm::outs().flush();
    passes.loopAnalyses.clear();
    passes.functionAnalyses.clear();
    passes.callGraphAnalyses.clear();
    passes.moduleAnalyses.clear();
    if (!passes.error.empty()) return Error{std::exchange(passes.error, {})};
    function = TRY(soleFunctionOf(*passes.module, passes.functionName, type));
  } else {
    passes.own.run(*function, passes.functionAnalyses);
  }
  passes.loopAnalyses.clear();
  passes.functionAnalyses.clear();
  return {};
}

} // namespace jaot::codegen
