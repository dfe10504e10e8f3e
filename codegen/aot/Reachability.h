// An estimate, from bytecode and any profiles, of which methods a program will run and which it will run often. It
// decides only what is compiled, so a wrong estimate costs nothing but speed.
#pragma once

#include "codegen/ir/Llvm.h"
#include "frontend/bytecode/Instruction.h"
#include "runtime/model/Class.h"

#include <queue>

namespace jaot::codegen {

struct Reached {
  Method* method;
  /// From 1, for a root that is sure to run, toward 0.
  float likelihood;
  /// How often it is called, where a root that is sure to run once has 1. It only ranks methods.
  float frequency = 0;
};

/// Follows calls, the likeliest first. A virtual call reaches what the classes instantiated so far select.
class Reachability {
public:
  void reach(Method* method, float likelihood);
  void instantiate(Class* klass, float likelihood);
  /// For a class that reflection or ServiceLoader may make an instance of.
  void construct(Class* klass, float likelihood);
  void initialize(Class* klass, float likelihood);

  /// Visits all that can be reached through the methods that `admit` accepts, and links their call sites.
  void walk(FunctionRef<bool(Method*, float likelihood)> admit);
  /// The admitted methods, in the order visited.
  std::vector<Reached> finish();

private:
  struct Pending {
    float likelihood;
    uint32_t order;
    Method* method;
    bool operator<(const Pending& other) const {
      return likelihood != other.likelihood ? likelihood < other.likelihood : order > other.order;
    }
  };
  struct Call {
    Method* callee;
    bool isVirtual;
    /// For each call of the caller.
    float runs;
  };
  /// What is known of one class or interface as a receiver's type.
  struct Receivers {
    std::vector<Class*> instantiated;
    std::vector<Method*> called;
  };

  void scan(Method* method, float likelihood);
  void followCall(Method* caller, const Instruction& instruction, float likelihood, float runs);
  void callVirtual(Method* resolved, float likelihood);
  void select(Method* resolved, Class* receiver);
  void followLambdas(Method* method, float likelihood);
  void followConstant(Class* holder, unsigned index, float likelihood);
  void followService(Class* service, float likelihood);
  /// What a virtual call may select, each with its part of the calls.
  llvm::SmallMapVector<Method*, float, 4> targetsOf(Method* resolved);

  std::priority_queue<Pending> pending_;
  uint32_t pushes_ = 0;
  llvm::DenseMap<Method*, float> likelihoods_;
  /// With the calls that each makes.
  llvm::MapVector<Method*, std::vector<Call>> visited_;
  std::vector<Reached> reached_;
  /// The likelihoods that a class has instances, and that a method is called virtually.
  llvm::DenseMap<Class*, float> instantiations_;
  llvm::MapVector<Method*, float> dispatches_;
  std::unordered_map<Class*, Receivers> receivers_;
};

} // namespace jaot::codegen
