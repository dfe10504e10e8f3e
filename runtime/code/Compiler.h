// The compiler as the runtime and the driver see it. It lives in a library of its own.
#pragma once

#include "runtime/code/CompileRequest.h"
#include "runtime/code/CompiledCode.h"

#include <vector>

namespace jaot {

class Inspector;

/// The failure for a method with too much bytecode, IR or stack.
inline Error tooLargeToCompile() { return {"it is too large", Error::Kind::Declined}; }

/// The failure of a compile whose assumptions did not last until its code was in use.
inline Error staleCode() { return {"an assumption has broken meanwhile", Error::Kind::Stale}; }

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
  /// The program's classes that it offers to ServiceLoader.
  std::vector<Class*> providers;
  /// Told when each step starts, and then how much of it is done, if that is known.
  void (*progress)(std::string_view step, size_t done, size_t total) = [](std::string_view, size_t, size_t) {};
};

struct BuildStatistics {
  size_t baseline = 0, optimized = 0;
  /// The methods among those whose code came from the cache.
  size_t cached = 0;
  /// The code below this came with the image that the build started from.
  uintptr_t firstAddress = 0;
};

// Every function of these two classes is called by a running VM thread, and may be a safepoint.

/// All that an executable carries of the compiler.
class JitCompiler {
public:
  /// Compiles light or hot code for this process, on any number of threads. The code is not installed: see
  /// `dependencies::install`. A failure that is neither Declined nor Stale is a fault of jaot's, or a full space.
  virtual Checked<CompiledCode*> compile(const CompileRequest& request) = 0;

protected:
  ~JitCompiler() = default;
};

class Compiler {
public:
  virtual JitCompiler& jit() = 0;
  virtual Inspector& inspector() = 0;
  /// Sends all its later code but `compileLibrary`'s through these passes, and optimises all of a build. Needs no VM.
  virtual Checked<> usePasses(const PassChoice& choice) = 0;

  // These two compile ahead of time and install the code. They freeze the heap, so `heap::freeze`'s conditions apply.

  /// The commonly used part of the class library, for the base image.
  virtual Checked<BuildStatistics> compileLibrary(const BuildOptions& options) = 0;
  /// A program's prepared classes, and the library methods that they are likely to reach.
  virtual Checked<BuildStatistics> compileProgram(std::span<Class* const> classes, std::span<Class* const> mainClasses,
                                                  const BuildOptions& options) = 0;

protected:
  ~Compiler() = default;
};

/// Prints one line about the outcome, if `vmOptions` ask for it.
void announceCompilation(const CompileRequest& request, Checked<CompiledCode*>& code);

/// The libraries' entry points, a `Compiler* ()` and a `JitCompiler* ()`, which give the same object each time.
constexpr const char *kCompilerFactory = "jaotCompiler", *kJitFactory = "jaotJit";

} // namespace jaot
