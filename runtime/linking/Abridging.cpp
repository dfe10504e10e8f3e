#include "runtime/linking/Abridging.h"

#include "frontend/support/ByteWriter.h"
#include "runtime/base/Mutex.h"
#include "runtime/linking/Creation.h"
#include "runtime/memory/Sections.h"

#include <algorithm>
#include <map>

namespace jaot {
namespace {

/// An attribute table with only the wanted ones.
std::vector<uint8_t> tableWith(const ConstantPool& pool, Attributes attributes,
                               FunctionRef<bool(std::string_view)> isWanted) {
  ByteWriter kept;
  unsigned count = 0;
  attributes.forEach(pool, [&](std::string_view name, Bytes whole) {
    if (isWanted(name)) ++count, kept.add(whole);
  });
  return std::move(ByteWriter().u2(count).add(kept.bytes).bytes);
}

struct WholeFile {
  std::vector<uint8_t> bytes;
  ClassFile parsed;
};

/// It is kept, since its class is never unloaded.
const ClassFile& wholeFileOf(const Class* klass) {
  static constinit Mutex lock{"whole class files"};
  [[clang::no_destroy]] static std::map<const Class*, WholeFile> files;
  std::lock_guard guard(lock);
  auto [file, isNew] = files.try_emplace(klass);
  if (isNew) {
    file->second.bytes = readAgainFromImage(klass);
    file->second.parsed = parseClassFile(file->second.bytes, {.previewEnabled = true, .trusted = true}).take();
  }
  return file->second.parsed;
}

} // namespace

void saveAbridged(ClassFile& file) {
  ConstantPool pool = file.pool();
  // Reflection reads these along with the names.
  auto saveTable = [&](Attributes& attributes) {
    std::vector<uint8_t> table = tableWith(pool, attributes, [](std::string_view name) { return name != "Code"; });
    attributes.table = readBig16(table.data()) ? copyToSection(table, MetadataSection::Names) : nullptr;
  };
  saveTable(file.attributes);
  for (MemberInfo& field : file.fields) saveTable(field.attributes);
  for (MethodInfo& method : file.methods) {
    saveTable(method.attributes);
    Code& code = method.code;
    if (!code.bytecode) continue;
    ByteWriter kept;
    kept.add({code.bytecode, code.attributes().table});
    kept.add(tableWith(pool, code.attributes(), [](std::string_view name) { return name == "LineNumberTable"; }));
    code.bytecode = copyToSection(kept.bytes, MetadataSection::ClassFiles);
  }
}

const Code& wholeCodeOf(const Method* method) {
  if (!method->code().bytecode || !method->constants()->isAbridged) return method->code();
  return std::ranges::find_if(
             wholeFileOf(method->holder).methods,
             [&](const MethodInfo& each) { return method->name == each.name && method->descriptor == each.descriptor; })
      ->code;
}

MethodInfo wholeInfoOf(const Method* method) { return {*method, wholeCodeOf(method)}; }

std::string_view localNameOf(const Method* method, unsigned slot, unsigned bci) {
  return wholeCodeOf(method).localName(method->pool(), slot, bci);
}

} // namespace jaot
