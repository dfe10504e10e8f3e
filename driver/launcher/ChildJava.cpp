#include "driver/launcher/ChildJava.h"

#include "driver/launcher/Embedded.h"

#include <algorithm>
#include <filesystem>
#include <sys/auxv.h>

namespace jaot::embedded {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMark = "/./././.";

bool isOfName(unsigned char letter) {
  return letter < 0x80 && (std::isalnum(letter) || std::strchr("/._-", letter)) && letter;
}

/// It needs no quotes in a shell. The file's own path serves even once this process has ended.
std::string pathOfThisProgram() {
  std::error_code error;
  std::string path = fs::read_symlink(kExecutablePath, error);
  if (std::ranges::all_of(path, isOfName) && fs::equivalent(path, kExecutablePath, error)) return path;
  return concat("/proc/", fs::read_symlink("/proc/self", error).native(), "/exe");
}

} // namespace

bool isStartedAsJava() {
  const auto* path = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  return path && std::string_view(path).starts_with(concat(kMark, '/'));
}

std::string redirectJava(std::string command) {
  std::string_view java = kEmbeddedJava;
  for (size_t at = 0; (at = command.find(java, at)) != command.npos; ++at)
    if (!isOfName(command[at + java.size()])) command.replace(at, java.size(), concat(kMark, pathOfThisProgram()));
  return command;
}

} // namespace jaot::embedded
