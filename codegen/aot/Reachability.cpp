#include "codegen/aot/Reachability.h"

#include "frontend/bytecode/Instruction.h"
#include "runtime/java/Exceptions.h"
#include "runtime/library/jdk/Services.h"
#include "runtime/linking/Modules.h"
#include "runtime/linking/Prepared.h"
#include "runtime/linking/Resolution.h"
#include "runtime/model/MethodTraits.h"

#include <cmath>

namespace jaot::codegen {
namespace {

// What each step leaves of the likelihood.
constexpr float kDirectCall = 0.85F, kVirtualCall = 0.7F, kBeforeThrow = 0.02F;
constexpr float kLeastForService = 0.25F;

struct Regions {
  llvm::BitVector inLoop, beforeThrow;
};

Regions regionsOf(const Code& code) {
  Regions regions{llvm::BitVector(code.length), llvm::BitVector(code.length)};
  unsigned straightFrom = 0;
  forEachInstruction(code, [&](const Instruction& instruction) {
    unsigned bci = instruction.bci;
    instruction.forEachTarget([&](unsigned target) {
      if (target <= bci) regions.inLoop.set(target, bci);
    });
    if (instruction.opcode == Opcode::athrow) regions.beforeThrow.set(straightFrom, bci);
    if (instruction.info().endsBlock()) straightFrom = instruction.next();
  });
  regions.inLoop.reset(regions.beforeThrow);
  return regions;
}

Use useOf(Opcode opcode) {
  switch (opcode) {
  case Opcode::invokevirtual: return Use::InvokeVirtual;
  case Opcode::invokespecial: return Use::InvokeSpecial;
  case Opcode::invokeinterface: return Use::InvokeInterface;
  case Opcode::getstatic: return Use::GetStatic;
  case Opcode::putstatic: return Use::PutStatic;
  default: return Use::InvokeStatic;
  }
}

void collectSupertypes(Class* klass, llvm::SmallSetVector<Class*, 16>& supertypes) {
  if (!klass || !supertypes.insert(klass)) return;
  collectSupertypes(klass->super, supertypes);
  for (Class* interface : klass->interfaces) collectSupertypes(interface, supertypes);
}

} // namespace

void Reachability::reach(Method* method, float likelihood) {
  if (!method || method->kind != MethodKind::Bytecode || likelihood <= likelihoods_.lookup(method)) return;
  likelihoods_[method] = likelihood;
  pending_.push({likelihood, pushes_++, method});
}

void Reachability::initialize(Class* klass, float likelihood) {
  for (; klass && !klass->isInitialized(); klass = klass->super) reach(klass->findMethod("<clinit>"), likelihood);
}

void Reachability::instantiate(Class* klass, float likelihood) {
  if (klass->is(kAccAbstract | kAccInterface) || !instantiated_.insert(klass).second) return;
  initialize(klass, likelihood);
  llvm::SmallSetVector<Class*, 16> supertypes;
  collectSupertypes(klass, supertypes);
  for (Class* supertype : supertypes) {
    Receivers& receivers = receivers_[supertype];
    receivers.instantiated.emplace_back(klass, likelihood);
    for (Method* resolved : receivers.called) select(resolved, klass, likelihood);
  }
}

void Reachability::callVirtual(Method* resolved, float likelihood) {
  auto [dispatch, isNew] = dispatches_.try_emplace(resolved);
  if (likelihood <= 2 * dispatch->second.likelihood) return;
  dispatch->second = {likelihood, {}};
  Receivers& receivers = receivers_[resolved->holder];
  if (isNew) receivers.called.push_back(resolved);
  for (auto [receiver, instantiation] : receivers.instantiated) select(resolved, receiver, instantiation);
}

void Reachability::select(Method* resolved, Class* receiver, float likelihood) {
  Method* target = selectMethod(receiver, resolved);
  Dispatch& dispatch = dispatches_[resolved];
  if (!target || llvm::is_contained(dispatch.targets, target)) return;
  dispatch.targets.push_back(target);
  reach(target, std::min(likelihood, dispatch.likelihood) * kVirtualCall);
}

/// A lambda's class is spun by the JDK, and names its body only through a method handle constant.
void Reachability::followLambdas(Method* method, float likelihood) {
  if (method->body->callSites.empty()) return;
  std::string prefix = concat("lambda$", method->isConstructor ? "new" : method->name, '$');
  for (Method& body : method->holder->methods) {
    if (!body.name.starts_with(prefix)) continue;
    reach(&body, likelihood * kDirectCall);
    calls_[method].push_back({&body, false, /*isInLoop=*/true});
  }
}

/// A class literal may be on its way to a ServiceLoader.
void Reachability::followService(Class* service, float likelihood) {
  if (!service || !service->is(kAccAbstract | kAccInterface) || moduleName(service->module).empty()) return;
  Result<std::vector<Class*>> providers = jdk::providersOf(service);
  takePendingException();
  if (!providers.ok()) return;
  for (Class* provider : *providers) {
    // Only the boot loader's classes have a budget apart from the program's.
    if (!provider->loader->isBoot() && likelihood < kLeastForService) continue;
    instantiate(provider, likelihood);
    reach(provider->findMethod("<init>", "()V"), likelihood);
  }
}

void Reachability::scan(Method* method, float methodLikelihood) {
  prelinkCallSites(method);
  followLambdas(method, methodLikelihood);
  Regions regions = regionsOf(method->code());
  forEachInstruction(method->code(), [&](const Instruction& instruction) {
    unsigned bci = instruction.bci;
    float likelihood = methodLikelihood * (regions.beforeThrow[bci] ? kBeforeThrow : 1);
    if (instruction.opcode == Opcode::new_) {
      if (Class* klass = peekClass(method->holder, instruction.index)) instantiate(klass, likelihood);
    } else if (instruction.opcode == Opcode::getstatic || instruction.opcode == Opcode::putstatic) {
      if (Field* field = peekField(method, instruction.index, useOf(instruction.opcode)))
        initialize(field->holder, likelihood);
    } else if (instruction.opcode == Opcode::ldc || instruction.opcode == Opcode::ldc_w) {
      if (method->holder->pool.tag(instruction.index) == ConstantTag::Class)
        followService(peekClass(method->holder, instruction.index), likelihood);
    } else if (instruction.opcode == Opcode::invokedynamic) {
      reach(method->callSiteAt(bci).invoker, likelihood * kDirectCall);
    } else if (instruction.is(OpcodeInfo::kInvokes)) {
      if (std::optional<CallTarget> target = peekCall(method->holder, instruction.index, useOf(instruction.opcode));
          target && target->method) {
        bool isVirtual = target->dispatch != CallTarget::Dispatch::Direct;
        if (isVirtual) callVirtual(target->method, likelihood);
        // Instances also come from the saved heap and from reflection, which the walk does not see.
        reach(target->method, likelihood * (isVirtual ? kVirtualCall : kDirectCall));
        if (target->method->isStatic()) initialize(target->method->holder, likelihood);
        if (!regions.beforeThrow[bci]) calls_[method].push_back({target->method, isVirtual, regions.inLoop[bci]});
      }
    }
  });
}

void Reachability::walk(FunctionRef<bool(Method*, float)> admit) {
  while (!pending_.empty()) {
    Pending next = pending_.top();
    pending_.pop();
    if (visited_.contains(next.method) || !admit(next.method, next.likelihood)) continue;
    visited_.insert(next.method);
    reached_.insert({next.method, {next.method, next.likelihood}});
    scan(next.method, next.likelihood);
  }
}

void Reachability::spreadHotness() {
  auto warm = [&](Method* method, float hotness) {
    auto* entry = reached_.find(method);
    if (entry == reached_.end() || hotness <= entry->second.hotness) return;
    entry->second.hotness = hotness;
    pending_.push({hotness, pushes_++, method});
  };
  auto warmCallees = [&](const Call& call, float hotness) {
    warm(call.callee, hotness * kDirectCall);
    if (!call.isVirtual) return;
    const std::vector<Method*>& targets = dispatches_[call.callee].targets;
    for (Method* target : targets) warm(target, hotness * kDirectCall / std::sqrt(static_cast<float>(targets.size())));
  };
  for (auto& [method, reached] : reached_)
    for (const Call& call : calls_[method])
      if (call.isInLoop && method->name != "<clinit>") warmCallees(call, reached.likelihood);
  while (!pending_.empty()) {
    Pending next = pending_.top();
    pending_.pop();
    if (next.likelihood < reached_[next.method].hotness) continue;
    for (const Call& call : calls_[next.method]) warmCallees(call, next.likelihood);
  }
}

std::vector<Reached> Reachability::finish() {
  spreadHotness();
  std::vector<Reached> methods;
  for (Reached reached : llvm::make_second_range(reached_)) {
    if (traitsOf(reached.method).hasLoops) reached.hotness = std::max(reached.hotness, reached.likelihood);
    methods.push_back(reached);
  }
  return methods;
}

} // namespace jaot::codegen
