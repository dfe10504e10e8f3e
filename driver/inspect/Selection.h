// Choosing classes and methods by the names that a user gives.
#pragma once

#include "driver/inspect/Input.h"

namespace jaot {

/// `Class.name(descriptor)`, with * for any text. The class, its package, and the descriptor or its end may be left
/// out.
class MethodPattern {
public:
  explicit MethodPattern(std::string_view text);
  bool matches(const Method& method) const;

  /// With dots; empty for any.
  std::string holder;
  std::string name, descriptor;
};

/// The internal names that a class's name with wildcards stands for: among the input's classes, or else on its class
/// path, or else in the JDK. Fails with the nearest names if there is none.
Checked<Words> findClassNames(const Input& input, std::string_view pattern);

/// Within `withInspectionVm`: those classes, or the input's for an empty pattern. Of several, one that cannot be loaded
/// is left out with a warning.
Checked<std::vector<Class*>> selectClasses(const Input& input, std::string_view pattern);

/// Within `withInspectionVm`: the methods with bytecode that the patterns match, or all of the input's if there is no
/// pattern. Those of one pattern come by class name, and then in class-file order. Their classes are not linked.
Checked<std::vector<Method*>> selectMethods(const Input& input, const Words& patterns);

} // namespace jaot
