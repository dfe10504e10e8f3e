#include "runtime/linking/Transformation.h"

#include "frontend/support/ByteReader.h"
#include "frontend/support/ByteWriter.h"
#include "runtime/java/CallByName.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Modules.h"
#include "runtime/linking/Speculative.h"
#include "runtime/model/ClassHistory.h"

#include <algorithm>

namespace jaot {

Result<Class*> defineTransformed(const Definition& definition,
                                 FunctionRef<Result<Class*>(const Definition&, bool)> define) {
  auto transform = transformClassFile.load();
  if (!transform || definition.isHidden || resolvingSpeculatively) return define(definition, false);
  // The caller's bytes may move or change while agents run.
  std::vector<uint8_t> original(definition.bytes.begin(), definition.bytes.end());
  Definition changed = definition;
  changed.bytes = original;
  TransformedFile file = transform(changed);
  if (file.bytes.empty() || file.bytes == original) return define(changed, false);
  changed.bytes = file.bytes;
  Class* klass = TRY(define(changed, true));
  keepUntransformed(klass, file);
  TRY(letModuleReadAgents(klass));
  return klass;
}

void keepUntransformed(Class* klass, const TransformedFile& file) {
  if (file.untransformed.empty() && !klass->history) return;
  Bytes& kept = ClassHistory::of(klass).untransformed;
  if (!std::ranges::equal(kept, file.untransformed)) kept = klass->owner->arena.copy<uint8_t>(file.untransformed);
}

Result<> letModuleReadAgents(Class* klass) {
  Module* module = klass->module;
  if (!module->isNamed() || std::atomic_ref(module->readsAgents).exchange(true)) return {};
  return callStaticByName<void>("jdk/internal/module/Modules", "transformedByAgent", moduleObject(module));
}

std::vector<uint8_t> poolBytesOf(const Class* klass) {
  ByteWriter entries;
  for (unsigned index = 1; index < klass->pool.size(); ++index)
    if (klass->pool.tag(index) != ConstantTag::Invalid) entries.add(klass->pool.entry(index));
  return std::move(entries.bytes);
}

std::vector<uint8_t> classFileOf(const Class* klass) {
  if (klass->constants->isAbridged) return readAgainFromImage(klass);
  constexpr uint32_t kMagic = 0xcafebabe;
  ByteWriter file;
  file.u4(kMagic).u2(klass->minorVersion).u2(klass->majorVersion).u2(klass->pool.size());
  file.add(poolBytesOf(klass));
  // All the rest lies in one piece, which ends with the class's attributes.
  ByteReader attributes({klass->attributes.table, klass->fileSize});
  for (unsigned count = attributes.u2(); count; --count) attributes.u2(), attributes.skip(attributes.u4());
  file.add({attributes.position() - (klass->fileSize - file.bytes.size()), attributes.position()});
  return std::move(file.bytes);
}

} // namespace jaot
