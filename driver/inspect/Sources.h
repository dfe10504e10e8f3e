#pragma once

#include "driver/inspect/Input.h"

namespace jaot {

/// Finds the file that a class's SourceFile attribute names: the input or one beside it, in the -sources.jar beside the
/// class's jar, or in the JDK's lib/src.zip.
class SourceFinder {
public:
  explicit SourceFinder(const Input& input) : input_(input) {}

  /// The file's bytes.
  const std::optional<std::string>& textOf(Class* klass);

private:
  std::optional<std::string> find(Class* klass);
  std::optional<std::string> readFromArchive(const std::string& archive, const std::string& path);

  const Input& input_;
  std::map<std::string, Checked<ClassPathEntry>> archives_;
  std::map<const Class*, std::optional<std::string>> texts_;
};

} // namespace jaot
