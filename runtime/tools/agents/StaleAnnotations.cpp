#include "runtime/tools/agents/StaleAnnotations.h"

#include "runtime/heap/Walk.h"
#include "runtime/java/Known.h"
#include "runtime/library/jni/References.h"
#include "runtime/library/reflection/Reflection.h"

#include <algorithm>

namespace jaot::jvmti {
namespace {

constinit KnownClass fieldClass{"java/lang/reflect/Field"}, executableClass{"java/lang/reflect/Executable"};

/// The fields of those objects, with the attributes that they hold.
constexpr std::pair<std::string_view, std::string_view> kAttributes[] = {
    {"annotations", kAnnotationsAttribute},
    {"parameterAnnotations", "RuntimeVisibleParameterAnnotations"},
    {"annotationDefault", "AnnotationDefault"}};

} // namespace

bool renumbersAnnotations(const Class* klass, const ClassFile& file) {
  auto isAnnotated = [&](const MemberInfo& member) {
    return std::ranges::any_of(kAttributes,
                               [&](auto each) { return member.attributes.find(klass->pool, each.second).has_value(); });
  };
  if (std::ranges::none_of(klass->methods, isAnnotated) && std::ranges::none_of(klass->fields, isAnnotated))
    return false;
  for (unsigned index = 1; index < klass->pool.size(); ++index)
    if (klass->pool.tag(index) != file.pool().tag(index) ||
        (klass->pool.tag(index) != ConstantTag::Invalid &&
         !std::ranges::equal(klass->pool.entry(index), file.pool().entry(index))))
      return true;
  return false;
}

Result<> refreshAnnotations(std::span<Class* const> classes) {
  Class *field = fieldClass, *executable = executableClass;
  jni::NativeFrame handles;
  std::vector<jobject> members;
  heap::inspect([&] {
    heap::forEachObject([&](Object* object) {
      if (object->klass != field && object->klass->super != executable) return;
      auto* holder = object->get<Mirror*>(object->klass->findField("clazz")->offset);
      if (holder && std::ranges::count(classes, holder->reflected.get())) members.push_back(jni::newLocal(object));
    });
  });
  for (jobject reference : members) {
    Object* member = jni::resolve(reference);
    bool isField = member->klass == field;
    Class* holder = isField ? fieldOf(member)->holder : methodOf(member)->holder;
    for (auto [name, attribute] : kAttributes)
      if (const Field* bytes = member->klass->findField(name))
        member->set(bytes->offset,
                    TRY(attributeBytes(holder, isField ? fieldOf(member)->attributes() : methodOf(member)->attributes(),
                                       attribute)));
  }
  return {};
}

} // namespace jaot::jvmti
