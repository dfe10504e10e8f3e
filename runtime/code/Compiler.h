// The compiler as the runtime and the driver see it. It lives in a library of its own.
#pragma once

#include "runtime/code/CompiledCode.h"

#include <vector>

namespace jaot {

class Inspector;

/// A longer method stays bytecode.
constexpr unsigned kMostCompiledBytecodes = 20'000;
// The reasons for which a method may stay bytecode. Any other failure to compile is a fault of jaot's.
constexpr std::string_view kTooLargeToCompile = "it is too large", kCompiledAsIntrinsic = "it is an intrinsic";

struct CompileRequest {
  Method* method = nullptr;
  /// The loop header to enter at, or -1 for the whole method.
  int32_t osrBci = -1;
  Tier tier = Tier::Optimized;
  /// Whether optimised code is worth a long compile. If not, less is inlined and loops are not transformed.
  bool isHot = true;
  /// The code will be saved, and run by other processes on other processors.
  bool aheadOfTime = false;
  /// Whether what has not happened yet may be left to the interpreter. Even so, not where `jit::hasExitedAt`.
  bool speculate = false;
  /// Whether a local keeps its object alive until it is overwritten, as in the interpreter. It is for code that takes
  /// the interpreter's place in a method's first runs, where programs count on that.
  bool holdsLocals = false;
  /// Name values and blocks after locals and offsets, give every instruction its position, and keep remarks.
  bool isInspected = false;
};

/// What a user puts in place of the optimiser's own passes.
struct PassChoice {
  /// In the syntax of `opt -passes`. Without one, the plugins add their passes around the usual ones.
  std::optional<std::string> pipeline;
  std::vector<std::string> plugins;
};

struct BuildOptions {
  /// A processor as LLVM names it, or "native".
  std::string processor{processor::kDefaultModel};
  /// 0 for one on each core.
  unsigned threads = 0;
  /// Whether there will be neither a base image nor a JIT, so that more of the library should be compiled.
  bool standsAlone = false;
  bool hasJit = true;
  /// Told when each step starts, and then how much of it is done, if that is known.
  void (*progress)(std::string_view step, size_t done, size_t total) = [](std::string_view, size_t, size_t) {};
};

struct BuildStatistics {
  size_t quick = 0, optimized = 0;
  /// The methods among those whose code came from the cache.
  size_t cached = 0;
};

/// Every function is called by a running VM thread, and may be a safepoint.
class Compiler {
public:
  /// Compiles for this process. The code is not installed: see `codeSpace::install`.
  virtual Checked<CompiledCode*> compile(const CompileRequest& request) = 0;
  virtual Inspector& inspector() = 0;
  /// Sends all later code but `compileLibrary`'s through these passes, so none is quick. This one needs no VM.
  virtual Checked<> usePasses(const PassChoice& choice) = 0;

  // These two compile ahead of time and install the code. They freeze the heap, so `heap::freeze`'s conditions apply.

  /// The commonly used part of the class library, for the base image.
  virtual Checked<BuildStatistics> compileLibrary(const BuildOptions& options) = 0;
  /// A program's prepared classes, and the library methods that they are likely to reach. `mainClass` may be null.
  virtual Checked<BuildStatistics> compileProgram(std::span<Class* const> classes, Class* mainClass,
                                                  const BuildOptions& options) = 0;

protected:
  ~Compiler() = default;
};

/// Prints one line about the outcome, if `vmOptions` ask for it.
void announceCompilation(const CompileRequest& request, Checked<CompiledCode*>& code);

/// The library's one entry point, a `Compiler* ()`, which gives the same compiler each time.
constexpr const char* kCompilerFactory = "jaotCompiler";

} // namespace jaot
