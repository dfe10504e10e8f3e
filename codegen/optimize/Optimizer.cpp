#include "codegen/optimize/Optimizer.h"

#include "codegen/optimize/GuardLoops.h"
#include "codegen/optimize/HoistLoads.h"
#include "codegen/optimize/LocalLocks.h"
#include "codegen/optimize/ShortLoops.h"
#include "codegen/optimize/SinkAllocations.h"
#include "codegen/optimize/UserPasses.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>

namespace jaot::codegen {
namespace {

constexpr const char* kLightPipeline =
    "early-cse<memssa>,sink-java-allocations,instcombine<no-verify-fixpoint>,simplifycfg";

constexpr const char* kStraightPipeline =
    "sroa,early-cse<memssa>,simplifycfg,elide-java-locks,instcombine<no-verify-fixpoint>,"
    "jump-threading,correlated-propagation,gvn,sink-java-allocations,dse,"
    "instcombine<no-verify-fixpoint>,simplifycfg";

// irce splits a loop so that its main part needs no range checks, which is what lets it be vectorised. loop-idiom is
// left out: it would turn stores of references into a memcpy, with no write barrier.
constexpr const char* kLoopPipeline =
    "sroa,early-cse<memssa>,simplifycfg,elide-java-locks,instcombine<no-verify-fixpoint>,"
    "jump-threading,correlated-propagation,sink-java-allocations,loop-mssa(licm),hoist-java-loads,"
    "loop-mssa(licm,loop-rotate,licm,simple-loop-unswitch<nontrivial>),simplifycfg,instcombine<no-verify-fixpoint>,"
    "guard-java-loops,irce,simplifycfg,gvn,sink-java-allocations,dse,instcombine<no-verify-fixpoint>,"
    "loop-mssa(licm,simple-loop-unswitch<nontrivial>,indvars,loop-deletion),simplifycfg,loop-mssa(licm),"
    "spare-short-loops,loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg,loop-unroll<O2>";

bool hasLoops(const llvm::Function& function) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> backEdges;
  llvm::FindFunctionBackedges(function, backEdges);
  return !backEdges.empty();
}

struct OwnPipelines {
  llvm::FunctionPassManager light, straight, loops;
  bool isHot = false;

  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
    return (!isHot ? light : hasLoops(function) ? loops : straight).run(function, analyses);
  }
};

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
  llvm::ModulePassManager manager;
  if (const std::optional<std::string>& text = user->pipeline()) {
    if (llvm::Error problem = builder.parsePassPipeline(manager, *text))
      return Error{"--passes: " + llvm::toString(std::move(problem))};
    return manager;
  }
  llvm::ModulePassManager last;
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
  llvm::cantFail(builder.parsePassPipeline(passes->own.light, kLightPipeline));
  llvm::cantFail(builder.parsePassPipeline(passes->own.straight, kStraightPipeline));
  llvm::cantFail(builder.parsePassPipeline(passes->own.loops, kLoopPipeline));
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
