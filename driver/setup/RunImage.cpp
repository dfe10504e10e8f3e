#include "driver/setup/RunImage.h"

#include "driver/setup/Preparation.h"
#include "runtime/baseline/Baseline.h"
#include "runtime/code/Dependencies.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Exceptions.h"
#include "runtime/library/early/EarlyInitialization.h"
#include "runtime/library/jdk/Prelinking.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Loading.h"

#include <algorithm>

namespace jaot {
namespace {

std::vector<Method*> loadMethods(const RunNotes& notes) {
  std::vector<Method*> methods;
  for (const auto& [name, numbers] : notes) {
    Result<Class*> loaded = loadClassOrNull(applicationLoader(), name);
    Class* klass = loaded.ok() && *loaded && linkClass(*loaded).ok() ? *loaded : nullptr;
    takePendingException();
    for (size_t number : numbers)
      if (klass && number < klass->methods.size()) methods.push_back(&klass->methods[number]);
  }
  return methods;
}

bool needsNoCode(const Method* method) {
  // An intrinsic is left to the JIT, since baseline code has none.
  return method->kind != MethodKind::Bytecode || method->compiled || method->intrinsic ||
         (method->isClassInitializer && method->holder->isInitialized());
}

} // namespace

Checked<> prepareForRuns(const Program& program, const RunNotes& notes) {
  TRY(checkSizeOfClasses(program));
  TRY(prepareProgram(program, ProgramUse::Run, /*leading=*/{},
                     [&](std::string_view name) { return notes.contains(name); }));
  std::vector<Method*> methods = loadMethods(notes);
  early::initialize(methods);
  std::erase_if(methods, needsNoCode);
  std::ranges::for_each(methods, prelinkCallSites);
  forEachClass([&](Class* klass) {
    if (!klass->isHidden || !klass->isInitialized()) return;
    for (Method& method : klass->methods)
      if (!needsNoCode(&method)) methods.push_back(&method);
  });
  std::ranges::for_each(methods, baseline::resolveOperands);
  // Saved code can name only objects that never move.
  heap::freeze();
  for (Method* method : methods)
    if (Checked<CompiledCode*> code = baseline::compileToSave(method); code.ok()) dependencies::install(*code);
  return {};
}

} // namespace jaot
