#include "runtime/linking/SavedClassFile.h"

#include "runtime/linking/Abridging.h"
#include "runtime/memory/Sections.h"

#include <algorithm>
#include <unordered_set>

namespace jaot {
namespace {

std::string_view viewOf(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

/// Names are read all through a run, so they go in another section than the text that is seldom read.
const uint8_t* share(Bytes entry, bool isName) {
  // One thread makes a snapshot.
  static std::unordered_set<std::string_view> shared;
  auto found = shared.find(viewOf(entry));
  if (found == shared.end())
    found = shared
                .insert(viewOf({copyToSection(entry, isName ? MetadataSection::Names : MetadataSection::ClassFiles),
                                entry.size()}))
                .first;
  return reinterpret_cast<const uint8_t*>(found->data());
}

/// The text of the Utf8 entries that name a class or a member.
std::unordered_set<const char*> namesIn(const ClassFile& file) {
  ConstantPool pool = file.pool();
  std::unordered_set<const char*> names;
  auto add = [&](const auto& member) { names.insert({member.name.data(), member.descriptor.data()}); };
  std::ranges::for_each(file.fields, add);
  std::ranges::for_each(file.methods, add);
  for (unsigned index = 1; index < pool.size(); ++index) {
    if (pool.tag(index) == ConstantTag::NameAndType) add(pool.nameAndType(index));
    if (pool.tag(index) == ConstantTag::Class) names.insert(pool.text(index).data());
  }
  return names;
}

void shareNames(MemberInfo& member) {
  constexpr size_t kBeforeText = 3;
  for (std::string_view* text : {&member.name, &member.descriptor}) {
    Bytes entry(reinterpret_cast<const uint8_t*>(text->data()) - kBeforeText, kBeforeText + text->size());
    *text = viewOf({share(entry, /*isName=*/true) + kBeforeText, text->size()});
  }
}

void saveBody(ClassFile& file, Bytes bytes) {
  const uint8_t* body = file.body();
  const uint8_t* savedBody = copyToSection({body, std::to_address(bytes.end())}, MetadataSection::ClassFiles);
  auto move = [&](const uint8_t*& pointer) { pointer = pointer ? savedBody + (pointer - body) : nullptr; };
  // Reflection then need not touch the body to learn that a member has nothing for it.
  auto moveTable = [&](Attributes& attributes, bool hasCode) {
    if (attributes.table && readBig16(attributes.table) == hasCode) attributes.table = nullptr;
    move(attributes.table);
  };
  for (MemberInfo& field : file.fields) moveTable(field.attributes, /*hasCode=*/false);
  for (MethodInfo& method : file.methods) {
    moveTable(method.attributes, method.code.bytecode);
    move(method.code.bytecode);
  }
  move(file.attributes.table);
}

} // namespace

RuntimePool* saveClassFile(ClassFile& file, Bytes bytes, bool isInImage) {
  ConstantPool pool = file.pool();
  std::unordered_set<const char*> names = namesIn(file);
  RuntimePool* constants = RuntimePool::make(pool, sectionArena(MetadataSection::Pools), [&](unsigned index) {
    return share(pool.entry(index), pool.tag(index) != ConstantTag::Utf8 || names.contains(pool.utf8(index).data()));
  });
  std::ranges::for_each(file.fields, shareNames);
  std::ranges::for_each(file.methods, shareNames);
  constants->isAbridged = isInImage;
  if (isInImage)
    saveAbridged(file);
  else
    saveBody(file, bytes);
  file.bytes = constants->pool.base;
  file.poolOffsets.assign(constants->pool.offsets.begin(), constants->pool.offsets.end());
  return constants;
}

} // namespace jaot
