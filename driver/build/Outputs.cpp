#include "driver/build/Outputs.h"

#include "driver/build/ElfWriter.h"
#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/Output.h"

#include <algorithm>
#include <filesystem>

namespace jaot {
namespace {

namespace fs = std::filesystem;

bool isSameFile(const std::string& first, const std::string& second) {
  std::error_code error;
  return fs::equivalent(first, second, error);
}

/// Whether two paths name the same file, which need not exist yet.
bool isSamePlace(const std::string& first, const std::string& second) {
  std::error_code error;
  return isSameFile(first, second) || fs::weakly_canonical(fs::absolute(first, error), error) ==
                                          fs::weakly_canonical(fs::absolute(second, error), error);
}

std::string nameOf(const CommandLine& line, const Program& program) {
  if (line.launch.mode == Launch::Mode::Module) return splitAt(line.launch.what, '/')[0];
  return program.isJar ? fs::path(line.launch.what).stem().string() : splitAt(program.mainClass, '.').back();
}

/// Named after the program. A script that starts the jar often has that name too, and must not be replaced.
Checked<std::string> defaultOutput(const CommandLine& line, const Program& program) {
  std::string name = nameOf(line, program);
  std::error_code error;
  if (!fs::exists(fs::symlink_status(name, error))) return name;
  if (Checked<Bytes> file = mapFile(name); file.ok() && isBuiltExecutable(*file)) return name;
  return failure("the executable would be named ", name,
                 ", but that exists and jaot did not write it; name it with -o");
}

} // namespace

bool Outputs::includes(const std::string& path) const {
  return isSameFile(path, executable) || isSameFile(path, report) || isSameFile(path, sbom) || isSameFile(path, base);
}

Checked<Outputs> chooseOutputs(const CommandLine& line, const Program& program, const Words& profiles) {
  Outputs outputs{line.output.empty() ? TRY(defaultOutput(line, program)) : line.output, line.report, line.sbom,
                  line.base};
  Words earlier;
  for (const std::string& output : {outputs.executable, outputs.report, outputs.sbom, outputs.base}) {
    if (output.empty()) continue;
    auto isOutput = [&](const std::string& path) { return isSamePlace(output, path); };
    if (std::ranges::any_of(program.allEntries(), isOutput, &ClassPathEntry::path))
      return failure("the output ", output, " would replace an input");
    if (std::ranges::any_of(profiles, isOutput)) return failure("the output ", output, " would replace a profile");
    if (std::ranges::any_of(earlier, isOutput)) return failure(output, " is named for two outputs");
    TRY(checkWritable(output));
    earlier.push_back(output);
  }
  return outputs;
}

} // namespace jaot
