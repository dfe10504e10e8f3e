// What the compiler shows of its work. It compiles as `jaot build` does for a hot method, and installs nothing.
#pragma once

#include "runtime/code/CompileRequest.h"
#include "runtime/model/Class.h"

#include <vector>

namespace jaot {

enum class IrStage : uint8_t { Translated, Optimized, Lowered, Assembly };

struct BytecodePlace {
  const Method* method = nullptr;
  /// Each is -1 if it is not known.
  int32_t bci = -1, line = -1;
};

/// Where a piece of code came from.
struct Origin {
  /// In the method that was compiled. For inlined code, this is the call.
  BytecodePlace place;
  /// In the innermost inlined method; its method is null for code that was not inlined.
  BytecodePlace inlined;
  /// A literal that says what the code is for, such as "poll" or "spill"; empty for what the bytecode itself asks for.
  std::string_view purpose;
};

struct ListingLine {
  /// Printable ASCII with no line end: names and strings from class files are escaped.
  std::string text;
  /// The method is null outside functions.
  Origin origin;
  /// Whether this is a comment such as "# Main.java:12", to which the text of `origin.place.line` may be added.
  bool namesSourceLine = false;
};
using Listing = std::vector<ListingLine>;

struct PassResult {
  /// As a pipeline spells it, such as "instcombine".
  std::string pass;
  Listing function;
};

/// What became of one check, call or allocation. Its strings hold names from class files as they are.
struct Remark {
  /// "null-check", "bounds-check", "cast-check", "init-check", "call" or "allocation".
  std::string_view kind;
  /// The class, method or value concerned; may be empty.
  std::string subject;
  /// "removed", "inlined", "moved" (out of a loop, or out of its main part) or "stayed".
  std::string_view fate;
  /// "translator" or the name of a pass; empty if it stayed.
  std::string by;
  /// A phrase that says why or how; may be empty.
  std::string detail;
  Origin origin;
  /// The index of `by` in the report's passes; -1 if it is not there.
  int passIndex = -1;
};

/// A fact that code takes for granted.
struct AssumptionRemark {
  std::string fact;
  /// Whether the code tests it each time, and exits if it is false. Otherwise the VM withdraws the code when it
  /// changes.
  bool isTested = false;
  Origin origin;
};

/// What the translator decides for one compile.
struct Decisions {
  std::vector<Remark> calls;
  std::vector<AssumptionRemark> assumptions;
};

/// The parts of a MethodReport to fill.
struct ReportParts {
  bool listings = false, passes = false, remarks = false;
};

/// Each listing holds the one function, without the module around it.
struct MethodReport {
  Listing translated, optimized, assembly;
  /// The passes that changed the function, in order. The first began with `translated`, which is filled too.
  std::vector<PassResult> passes;
  std::vector<Remark> remarks;
};

struct ModuleListing {
  Listing lines;
  /// The methods that stay bytecode, each with the reason, such as "it is too large".
  std::vector<std::pair<const Method*, std::string>> refused;
};

/// Every function is called by a running VM thread. The methods' classes are linked, and `prelinkCallSites` has run.
class Inspector {
public:
  /// One module, or one file of assembly, that holds all the methods in this order.
  virtual Checked<ModuleListing> list(std::span<Method* const> methods, IrStage stage) = 0;
  /// Fails with the reason if the method stays bytecode.
  virtual Checked<MethodReport> report(Method* method, ReportParts parts) = 0;
  /// Translates the method as the JIT would for this request, at this moment.
  virtual Checked<Decisions> decisionsFor(CompileRequest request) = 0;
  /// Translates a method of any size in both tiers, and runs LLVM's verifier. Gives the count of IR instructions.
  virtual Checked<size_t> verify(Method* method) = 0;

protected:
  ~Inspector() = default;
};

} // namespace jaot
