#include "driver/trace/Selector.h"

#include "driver/common/Messages.h"
#include "driver/inspect/Selection.h"
#include "frontend/image/ModuleImage.h"
#include "runtime/linking/Loading.h"

#include <algorithm>
#include <set>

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

} // namespace

Checked<Selector> selectorOf(const Input& input, const Words& patterns) {
  // The traced VM must start with the program's classes unloaded.
  Words names = splitAt(TRY(askInspectionVm(input, [&] { return listSelected(input, patterns); })), '\0');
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
