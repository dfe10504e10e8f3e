// Where fields lie in instances and mirrors.
#include "runtime/base/ReleaseTraits.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Known.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Modules.h"

#include <algorithm>

namespace jaot {
namespace {

constinit KnownField<Object*> mirrorLoader{known::classClass, "classLoader"}, mirrorModule{known::classClass, "module"},
    mirrorComponent{known::classClass, "componentType"}, mirrorData{known::classClass, "classData"};
constinit KnownField<uint16_t> mirrorModifiers{known::classClass, "modifiers"};
constinit KnownField<bool> mirrorIsPrimitive{known::classClass, "primitive"};

/// The classes that are loaded before java.lang.Class, and get their mirrors afterwards. Null at any other time.
std::vector<Class*>* awaitingMirrors = nullptr;

uint32_t sizeOf(const Field* field) { return 1U << sizeShift(field->type); }
bool isReference(const Field* field) { return field->type == BasicType::Reference; }

std::vector<Field*> fieldsWhere(Class* klass, FunctionRef<bool(const Field&)> wanted) {
  std::vector<Field*> fields;
  for (Field& field : klass->fields)
    if (wanted(field)) fields.push_back(&field);
  return fields;
}

/// Places at each offset the largest field that is aligned there, and returns the end.
uint32_t place(const std::vector<Field*>& fields, uint32_t offset) {
  // Longs, references (together, so that they form few runs), ints, shorts and bytes, each last to first.
  std::vector<Field*> groups[5];
  for (auto field = fields.rbegin(); field != fields.rend(); ++field)
    groups[sizeOf(*field) == 8 ? 0 : isReference(*field) ? 1 : 4 - sizeShift((*field)->type)].push_back(*field);
  for (size_t left = fields.size(); left;) {
    auto* group =
        std::ranges::find_if(groups, [&](auto& group) { return !group.empty() && offset % sizeOf(group.back()) == 0; });
    if (group == std::end(groups)) {
      ++offset;
      continue;
    }
    group->back()->offset = std::exchange(offset, offset + sizeOf(group->back()));
    group->pop_back();
    --left;
  }
  return offset;
}

void setLoader(Mirror* mirror, Class* klass) {
  mirrorLoader.set(mirror, klass->loader->object.get());
  mirrorModule.set(mirror, moduleObject(klass->module));
}

} // namespace

void layOutInstanceFields(Class* klass) {
  Class* super = klass->super;
  std::vector<Field*> fields = fieldsWhere(klass, [](const Field& field) { return !field.isStatic(); });
  klass->fieldsEnd = place(fields, klass->kind == ClassKind::Mirror ? sizeof(Mirror)
                                   : super                          ? super->fieldsEnd
                                                                    : sizeof(Object));
  klass->instanceSize = alignUp<size_t>(klass->fieldsEnd, objectAlignment());

  if (super) klass->references = super->references;
  std::erase_if(fields, [](Field* field) { return !isReference(field) || field->isReferent; });
  if (fields.empty()) return;
  std::vector<ReferenceRun> runs(klass->references.begin(), klass->references.end());
  for (Field* field : fields) {
    if (!runs.empty() && runs.back().offset + runs.back().count * sizeof(Ref) == field->offset)
      ++runs.back().count;
    else
      runs.push_back({field->offset, 1});
  }
  klass->references = klass->owner->arena.copy<ReferenceRun>(runs);
}

Result<> createMirror(Class* klass, Object* classData) {
  if (awaitingMirrors) {
    awaitingMirrors->push_back(klass);
    return {};
  }
  auto references = fieldsWhere(klass, [](const Field& field) { return field.isStatic() && isReference(&field); });
  auto primitives = fieldsWhere(klass, [](const Field& field) { return field.isStatic() && !isReference(&field); });
  uint32_t end = place(primitives, place(references, known::classClass->instanceSize));
  Mirror* mirror = TRY(heap::allocateMirror(known::classClass, end, references.size()));
  mirror->reflected = klass;
  setLoader(mirror, klass);
  mirrorData.set(mirror, classData);
  if (klass->component) mirrorComponent.set(mirror, klass->component->mirror());
  if (jdk::traits().describesInFields) {
    mirrorModifiers.set(mirror, klass->modifiers);
    mirrorIsPrimitive.set(mirror, klass->isPrimitive());
  }
  klass->mirrorRoot.set(mirror);
  return {};
}

void setLoaderInMirror(Class* klass) { setLoader(klass->mirror(), klass); }

Result<> bootstrapClasses() {
  std::vector<Class*> early;
  awaitingMirrors = &early;
  known::classClass.get();
  awaitingMirrors = nullptr;
  for (Class* klass : early) TRY(createMirror(klass));
  return createPrimitiveClasses();
}

} // namespace jaot
