#include "driver/inspect/Selection.h"

#include "driver/common/Messages.h"
#include "driver/setup/Display.h"
#include "frontend/image/ModuleImage.h"

#include <algorithm>
#include <fnmatch.h>
#include <numeric>
#include <set>

namespace jaot {
namespace {

/// Only * is special, since a descriptor is full of brackets.
bool matchesWildcards(std::string_view pattern, std::string_view text) {
  std::string escaped;
  for (char letter : pattern) escaped += letter == '*' ? "*" : concat('\\', letter);
  return fnmatch(escaped.c_str(), displayText(text).c_str(), 0) == 0;
}

std::string_view simpleName(std::string_view name) { return name.substr(name.find_last_of("./") + 1); }

/// A nested class may be written as in source code: with a dot, or by its own name alone.
bool matchesClass(std::string_view pattern, std::string_view name) {
  std::string dotted = dottedName(name), simple(simpleName(name));
  auto matchesEither = [&] { return matchesWildcards(pattern, dotted) || matchesWildcards(pattern, simple); };
  if (matchesEither()) return true;
  if (simple.find('$') == simple.npos) return false;
  std::ranges::replace(dotted, '$', '.');
  std::ranges::replace(simple, '$', '.');
  return matchesEither() || matchesWildcards(pattern, simpleName(simple));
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

/// Names with their distance from the one that was wanted.
using Candidates = std::vector<std::pair<size_t, std::string>>;

std::string listNearest(Candidates candidates) {
  constexpr size_t kShown = 5;
  std::ranges::sort(candidates);
  candidates.resize(std::min(candidates.size(), kShown));
  std::string list = candidates.empty() ? "" : "; the nearest are:";
  for (const auto& candidate : candidates) list += "\n  " + displayText(candidate.second);
  return list;
}

Checked<std::vector<Method*>> methodsMatching(const Input& input, const std::string& text) {
  MethodPattern pattern(text);
  if (pattern.name.empty()) return failure("--method takes Class.name, not ", text);
  std::vector<Method*> matches;
  bool matchesWithoutBytecode = false;
  std::vector<Class*> classes = TRY(selectClasses(input, pattern.holder));
  for (Class* klass : classes)
    for (Method& method : klass->methods) {
      if (!pattern.matches(method)) continue;
      if (method.kind == MethodKind::Bytecode)
        matches.push_back(&method);
      else
        matchesWithoutBytecode = true;
    }
  if (!matches.empty()) return matches;
  if (text == "*") return failure("the input has no method with bytecode");
  if (matchesWithoutBytecode) return failure(text, " has no bytecode: it is native or abstract");
  Candidates candidates;
  for (Class* klass : classes)
    for (Method& method : klass->methods)
      candidates.emplace_back(editDistance(pattern.name, method.name), method.qualifiedName());
  return failure("there is no method ", text, listNearest(std::move(candidates)));
}

} // namespace

MethodPattern::MethodPattern(std::string_view text) {
  size_t end = std::min(text.find('('), text.size()), dot = text.rfind('.', end);
  if (dot != text.npos) holder = dottedName(text.substr(0, dot));
  name = text.substr(dot + 1, end - (dot + 1));
  descriptor = text.substr(end);
}

bool MethodPattern::matches(const Method& method) const {
  return matchesWildcards(name, method.name) && matchesWildcards(descriptor + '*', method.descriptor) &&
         (holder.empty() || matchesClass(holder, method.holder->name));
}

Checked<Words> findClassNames(const Input& input, std::string_view text) {
  std::string pattern = dottedName(text), exact = internalName(text);
  ModuleImage image = TRY(ModuleImage::open(host.moduleImage));
  if (image.find(image.moduleOfPackage(packageOf(exact)), exact + ".class")) return Words{exact};

  std::set<std::string> known(input.classes.begin(), input.classes.end());
  Words matches;
  auto findMatches = [&] {
    if (known.contains(exact))
      matches = {exact};
    else
      std::ranges::copy_if(known, std::back_inserter(matches), [&](auto& name) { return matchesClass(pattern, name); });
    return !matches.empty();
  };
  if (findMatches()) return matches;
  for (const ProgramPart& part : input.program.parts)
    for (const std::string& name : TRY(part.entry.classNames())) known.insert(name);
  if (findMatches()) return matches;
  // A name without a package is more likely a mistyped class of the user's than one of the JDK's.
  if (known.empty() || pattern.find('.') != pattern.npos)
    image.forEachClass([&](std::string_view, const std::string& name) { known.insert(name); });
  if (findMatches()) return matches;

  Candidates candidates;
  for (const std::string& name : known)
    candidates.emplace_back(editDistance(simpleName(exact), simpleName(name)) * 2 +
                                (packageOf(exact) != packageOf(name)),
                            dottedName(name));
  return failure("class ", text, " was not found", listNearest(std::move(candidates)));
}

Checked<std::vector<Class*>> selectClasses(const Input& input, std::string_view pattern) {
  Words names = pattern.empty() ? input.classes : TRY(findClassNames(input, pattern));
  if (names.empty()) return failure("no class to show; name a source file, a class file, a jar or a class");
  std::vector<Class*> classes;
  for (const std::string& name : names) {
    Checked<Class*> klass = loadInspectedClass(input, name);
    if (klass.ok())
      classes.push_back(*klass);
    else if (names.size() == 1)
      return klass.error();
    else
      printNotice(concat("jaot: warning: ", klass.error().message, "; leaving it out"));
  }
  return classes;
}

Checked<std::vector<Method*>> selectMethods(const Input& input, const Words& patterns) {
  std::vector<Method*> methods;
  std::set<Method*> seen;
  for (const std::string& pattern : patterns.empty() ? Words{"*"} : patterns)
    for (Method* method : TRY(methodsMatching(input, pattern)))
      if (seen.insert(method).second) methods.push_back(method);
  return methods;
}

} // namespace jaot
