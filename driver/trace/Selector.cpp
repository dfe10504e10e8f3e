#include "driver/trace/Selector.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/inspect/Selection.h"
#include "driver/setup/ChildProcess.h"
#include "frontend/image/ModuleImage.h"
#include "runtime/linking/Loading.h"

#include <algorithm>
#include <set>
#include <unistd.h>

namespace jaot::trace {
namespace {

/// Within `withInspectionVm`: the qualified names, each ended by a zero byte, which modified UTF-8 never has.
Checked<std::string> listSelected(const Input& input, const Words& patterns) {
  std::string mainClass = internalName(input.launch.what), names;
  if (std::ranges::binary_search(input.classes, mainClass))
    TRY(linkInspectedClass(TRY(loadInspectedClass(input, mainClass))));
  if (!patterns.empty())
    for (const Method* method : TRY(selectMethods(input, patterns))) names += method->qualifiedName() + '\0';
  return names;
}

/// The traced VM must start with the program's classes unloaded, so a child process's VM loads them to match the
/// patterns. It answers with the names or the error.
Checked<Words> selectInChild(const Input& input, const Words& patterns) {
  int file = TRY(makeFileInMemory());
  int status = TRY(runInChild([&] {
    bool isSelected = false;
    int code = withInspectionVm(input, [&]() -> Checked<> {
      Checked<std::string> names = listSelected(input, patterns);
      isSelected = names.ok();
      if (writeAll(file, bytesOf(isSelected ? *names : names.error().message))) return {};
      return systemFailure("cannot write", "a file in memory");
    });
    return isSelected ? code : kFailureExit;
  }));
  Checked<std::string> answer = readFile(concat("/proc/self/fd/", file));
  close(file);
  std::string text = TRY(std::move(answer));
  if (status != 0) return failure(text.empty() ? "cannot load the program" : text);
  return splitAt(text, '\0');
}

} // namespace

Checked<Selector> selectorOf(const Input& input, const Words& patterns) {
  Words names = TRY(selectInChild(input, patterns));
  if (!patterns.empty())
    return [selected = std::set(names.begin(), names.end())](const Method& method) {
      return selected.contains(method.qualifiedName());
    };
  ModuleImage image = TRY(ModuleImage::open(host.moduleImage));
  return [&input, image](const Method& method) {
    const Class* holder = method.holder;
    return std::ranges::binary_search(input.classes, holder->name) ||
           (!holder->loader->isBoot() && image.moduleOfPackage(packageOf(holder->name)).empty());
  };
}

} // namespace jaot::trace
