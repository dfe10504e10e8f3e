// An estimate, from bytecode alone, of which methods a program will run and which it will run often. It decides only
// what is compiled, so a wrong estimate costs nothing but speed.
#pragma once

#include "codegen/ir/Llvm.h"
#include "runtime/model/Class.h"

#include <queue>

namespace jaot::codegen {

struct Reached {
  Method* method;
  /// From 1, for a root that is sure to run, toward 0.
  float likelihood;
  /// The likelihood that it has a loop that runs, or is called from one.
  float hotness = 0;
};

/// Follows calls, the likeliest first. A virtual call reaches what the classes instantiated so far select.
class Reachability {
public:
  void reach(Method* method, float likelihood);
  void instantiate(Class* klass, float likelihood);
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
    bool isVirtual, isInLoop;
  };
  struct Dispatch {
    float likelihood = 0;
    std::vector<Method*> targets;
  };
  /// What is known of one class or interface as a receiver's type.
  struct Receivers {
    std::vector<std::pair<Class*, float>> instantiated;
    std::vector<Method*> called;
  };

  void scan(Method* method, float likelihood);
  void callVirtual(Method* resolved, float likelihood);
  void select(Method* resolved, Class* receiver, float likelihood);
  void followLambdas(Method* method, float likelihood);
  void followService(Class* service, float likelihood);
  void spreadHotness();

  std::priority_queue<Pending> pending_;
  uint32_t pushes_ = 0;
  llvm::DenseMap<Method*, float> likelihoods_;
  llvm::DenseSet<Method*> visited_;
  llvm::MapVector<Method*, Reached> reached_;
  llvm::DenseMap<Method*, std::vector<Call>> calls_;
  llvm::DenseSet<Class*> instantiated_;
  std::unordered_map<Class*, Receivers> receivers_;
  llvm::DenseMap<Method*, Dispatch> dispatches_;
};

} // namespace jaot::codegen
