#include "driver/setup/RunNotes.h"

#include "frontend/support/Text.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/code/CompiledCode.h"
#include "runtime/java/Locations.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Loading.h"

#include <algorithm>
#include <cstdlib>

namespace jaot {
namespace {

int64_t savedClassCount = 0;
const SnapshotHook countSaved{SnapshotEvent::Restored, [] { savedClassCount = loadedClassCount(); }};

bool canBePrepared(const Class* klass) {
  return !klass->isHidden && !klass->isArray() &&
         (isJdkLoader(klass->loader) || klass->loader == applicationLoader()) &&
         klass->name.find_first_of(" \n") == std::string_view::npos;
}

bool wasSaved(const Class* klass) { return klass->fileHash != 0; }

bool hasRunWithoutSavedCode(const Method& method) {
  if (method.kind != MethodKind::Bytecode) return false;
  const CompiledCode* code = method.compiled;
  return code ? !code->isAheadOfTime : method.data().counter != 0;
}

} // namespace

RunNotes parseNotes(std::string_view text) {
  RunNotes notes;
  for (const std::string& line : splitAt(text, '\n')) {
    if (line.empty()) continue;
    Words words = splitAt(line, ' ');
    std::set<size_t>& methods = notes[words[0]];
    for (const std::string& number : std::span(words).subspan(1))
      methods.insert(std::strtoul(number.c_str(), nullptr, 10));
  }
  return notes;
}

std::string notesToAdd(std::string_view notes) {
  // An estimate of how many classes take long enough to load. The share bounds how often an image is made again.
  constexpr size_t kLeastClasses = 100, kLeastShare = 4;
  if (std::cmp_less(loadedClassCount() - savedClassCount, kLeastClasses)) return {};
  const RunNotes known = parseNotes(notes);
  std::string text;
  size_t newClasses = 0;
  forEachClass([&](Class* klass) {
    if (!canBePrepared(klass)) return;
    std::string methods;
    for (const Method& method : klass->methods)
      if (hasRunWithoutSavedCode(method)) methods += concat(' ', &method - klass->methods.data());
    if (!wasSaved(klass) || !methods.empty()) text += concat(klass->name, methods, '\n');
    newClasses += !wasSaved(klass) && !known.contains(klass->name);
  });
  return newClasses >= std::max(kLeastClasses, known.size() / kLeastShare) ? text : "";
}

} // namespace jaot
