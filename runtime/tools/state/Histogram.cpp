#include "frontend/support/Text.h"
#include "runtime/base/Utf8.h"
#include "runtime/heap/Heap.h"
#include "runtime/heap/Shape.h"
#include "runtime/heap/Walk.h"
#include "runtime/model/Module.h"
#include "runtime/tools/state/HeapDump.h"

#include <algorithm>
#include <unordered_map>

namespace jaot {

std::string classHistogram(bool isLiveOnly) {
  struct Row {
    size_t instances = 0, bytes = 0;
    std::string name;
  };
  if (isLiveOnly) heap::collect("Heap Inspection Initiated GC");
  std::vector<Row> rows;
  heap::inspect([&] {
    std::unordered_map<Class*, Row> byClass;
    heap::forEachObject([&](Object* object) {
      Row& row = byClass[object->klass];
      ++row.instances;
      row.bytes += heap::sizeOf(object);
    });
    // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): the rows are sorted
    for (auto& [klass, row] : byClass) {
      row.name = klass->externalName();
      if (const Module* module = klass->module; module && module->isNamed())
        row.name += concat(" (", module->name, module->version.empty() ? "" : "@", module->version, ')');
      rows.push_back(std::move(row));
    }
  });
  std::ranges::sort(rows, [](const Row& one, const Row& other) {
    return std::tie(other.bytes, one.name) < std::tie(one.bytes, other.name);
  });
  std::string text = concat(" num     #instances         #bytes  class name (module)\n", std::string(55, '-'), '\n');
  Row total;
  for (size_t number = 0; const Row& row : rows) {
    text += formatted("%4zu: %13zu  %13zu  %s\n", ++number, row.instances, row.bytes,
                      printableLine(standardUtf8(row.name)).c_str());
    total.instances += row.instances;
    total.bytes += row.bytes;
  }
  return text + formatted("Total %13zu  %13zu\n", total.instances, total.bytes);
}

} // namespace jaot
