#include "driver/commands/Commands.h"
#include "driver/commands/Images.h"
#include "driver/commands/Installation.h"
#include "driver/commands/Program.h"
#include "driver/common/Messages.h"
#include "runtime/Exceptions.h"
#include "runtime/classes/Initialization.h"
#include "runtime/classes/Loading.h"
#include "runtime/classes/Prepared.h"

#include <algorithm>
#include <cstdio>
#include <numeric>

namespace jaot {
namespace {

struct MethodName {
  /// The descriptor may be empty.
  std::string holder, name, descriptor;
};

Checked<MethodName> parseMethodName(const std::string& text) {
  size_t end = std::min(text.find('('), text.size()), dot = text.rfind('.', end);
  if (dot == text.npos || dot == 0 || dot + 1 == end) return failure("--method takes Class.name, not ", text);
  return MethodName{text.substr(0, dot), text.substr(dot + 1, end - dot - 1), text.substr(end)};
}

size_t editDistance(std::string_view first, std::string_view second) {
  std::vector<size_t> row(second.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char letter : first) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i)
      diagonal = std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter != second[i - 1])}));
  }
  return row.back();
}

/// Each candidate is the text to compare with `wanted`, and the text to show.
std::string listNearest(std::string_view wanted, std::vector<std::pair<std::string, std::string>> candidates) {
  constexpr size_t kShown = 5;
  std::ranges::sort(candidates, {},
                    [&](const auto& each) { return std::pair(editDistance(wanted, each.first), each.second); });
  candidates.resize(std::min(candidates.size(), kShown));
  std::string list = candidates.empty() ? "" : "; the nearest are:";
  for (const auto& candidate : candidates) list += "\n  " + candidate.second;
  return list;
}

Checked<Class*> findClass(const Program& program, const std::string& wanted) {
  std::string name = internalName(wanted), simpleName = name.substr(name.rfind('/') + 1);
  std::vector<std::pair<std::string, std::string>> candidates;
  for (Class* klass : TRY(prepareProgram(program))) {
    if (klass->name == name) return klass;
    candidates.emplace_back(klass->name.substr(klass->name.rfind('/') + 1), klass->externalName());
  }
  Result<Class*> loaded = loadClassOrNull(bootLoader(), name);
  if (!loaded.ok()) return pendingExceptionError("load " + wanted);
  if (*loaded) return *loaded;
  for (const ProgramPart& part : program.parts)
    if (part.entry.contains(name + ".class"))
      return failure("class ", wanted, " in ", part.entry.path(),
                     " cannot be loaded ahead of time: it is signed, invalid or too new, or lacks a supertype");
  return failure("class ", wanted, " was not found", listNearest(simpleName, std::move(candidates)));
}

Checked<Method*> findMethod(Class* klass, const MethodName& wanted) {
  std::vector<Method*> matches;
  std::vector<std::pair<std::string, std::string>> candidates;
  for (Method& method : klass->methods) {
    if (method.name == wanted.name && method.descriptor.starts_with(wanted.descriptor)) matches.push_back(&method);
    candidates.emplace_back(method.name, method.qualifiedName());
  }
  std::string text = concat(wanted.holder, '.', wanted.name, wanted.descriptor);
  if (matches.empty()) return failure("there is no method ", text, listNearest(wanted.name, std::move(candidates)));
  if (matches.size() > 1) {
    std::string message = text + " is overloaded; name one of:";
    for (Method* method : matches) message += "\n  " + method->qualifiedName();
    return failure(message);
  }
  if (matches[0]->kind != MethodKind::Bytecode) return failure(text, " has no bytecode: it is native or abstract");
  return matches[0];
}

Checked<> printIr(const Program& program, const MethodName& name, IrStage stage) {
  Method* method = TRY(findMethod(TRY(findClass(program, name.holder)), name));
  if (!linkClass(method->holder).ok()) return pendingExceptionError("link " + name.holder);
  prelinkCallSites(method);
  CompileRequest request{.method = method, .aheadOfTime = true, .readableNames = true};
  std::string text = TRY(TRY(loadCompiler())->print(request, stage));
  if (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0)
    return systemFailure("cannot write", "standard output");
  return {};
}

Checked<IrStage> parseStage(std::string_view name) {
  if (name == "translated") return IrStage::Translated;
  if (name == "optimized") return IrStage::Optimized;
  if (name == "lowered") return IrStage::Lowered;
  if (name == "assembly") return IrStage::Assembly;
  return failure("--stage takes translated, optimized, lowered or assembly, not ", name);
}

} // namespace

Checked<int> irCommand(const CommandLine& line) {
  if (line.method.empty()) return failure("no method named; add --method Class.name");
  MethodName name = TRY(parseMethodName(line.method));
  IrStage stage = TRY(parseStage(line.stage));
  Jdk jdk = TRY(selectJdk(line.jdkHome));
  Program program = TRY(openProgram(line));
  std::optional<SnapshotFile> base = line.useSnapshot ? obtainImageToRun(jdk, ImageLayer::Boot) : std::nullopt;
  vmOptions = {};
  return withBuildVm(base, [&] {
    Checked<> result = printIr(program, name, stage);
    return result.ok() ? 0 : reportError(result.error());
  });
}

} // namespace jaot
