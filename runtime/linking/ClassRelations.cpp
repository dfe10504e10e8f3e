#include "runtime/linking/ClassRelations.h"

#include "runtime/java/Exceptions.h"
#include "runtime/linking/Access.h"
#include "runtime/linking/Resolution.h"

#include <ranges>

namespace jaot {
namespace {

constexpr uint16_t kClassModifiers = kAccPublic | kAccPrivate | kAccProtected | kAccStatic | kAccFinal | kAccInterface |
                                     kAccAbstract | kAccSynthetic | kAccAnnotation | kAccEnum;
constexpr uint16_t kFirstVersionWithSealing = 61;

/// An entry of the InnerClasses attribute. All but `access` are constant-pool indices, or 0.
struct InnerClass {
  uint16_t inner, outer, name, access;
};

auto innerClassesOf(Class* klass) {
  std::optional<Bytes> attribute = klass->findAttribute("InnerClasses");
  Bytes entries = attribute && attribute->size() >= 2 ? attribute->subspan(2) : Bytes();
  return std::views::iota(size_t{0}, entries.size() / sizeof(InnerClass)) | std::views::transform([=](size_t index) {
           const uint8_t* at = entries.data() + index * sizeof(InnerClass);
           return InnerClass{readBig16(at), readBig16(at + 2), readBig16(at + 4), readBig16(at + 6)};
         });
}

/// Compares names, so as not to load the classes of other entries.
bool refersTo(RuntimePool* from, uint16_t index, Class* klass) {
  return index &&
         (from->pool.text(index) == klass->name || (klass->isHidden && from->entry(index).as<Class>() == klass));
}

std::optional<InnerClass> ownEntry(Class* klass) {
  for (InnerClass entry : innerClassesOf(klass))
    if (refersTo(klass->constants, entry.inner, klass)) return entry;
  return std::nullopt;
}

Result<> checkIsMember(Class* outer, Class* inner) {
  RuntimePool* constants = outer->constants;
  for (InnerClass entry : innerClassesOf(outer))
    if (refersTo(constants, entry.outer, outer) && refersTo(constants, entry.inner, inner) &&
        TRY(resolveClass(constants, entry.inner)) == inner)
      return {};
  return throwNew("java/lang/IncompatibleClassChangeError",
                  concat(outer->externalName(), " and ", inner->externalName(), " disagree on InnerClasses attribute"));
}

Result<std::vector<Class*>> loadableClasses(Class* klass, std::string_view attribute) {
  std::vector<Class*> classes;
  for (uint16_t index : indexList(klass->findAttribute(attribute))) {
    Result<Class*> listed = resolveClass(klass->constants, index);
    if (listed.ok()) {
      if (!(*listed)->isArray()) classes.push_back(*listed);
    } else if (pendingExceptionIs("java/lang/VirtualMachineError")) {
      return Thrown{};
    } else {
      takePendingException();
    }
  }
  return classes;
}

} // namespace

uint16_t sourceModifiers(Class* klass) {
  std::optional<InnerClass> entry = ownEntry(klass);
  uint16_t modifiers = (entry ? entry->access : klass->access) & kClassModifiers;
  // Old compilers left the flag off interfaces.
  return modifiers & kAccInterface ? modifiers | kAccAbstract : modifiers;
}

std::string_view innerNameOf(Class* klass) {
  std::optional<InnerClass> entry = ownEntry(klass);
  return entry && entry->name ? klass->pool.utf8(entry->name) : std::string_view{};
}

Result<Class*> declaringClassOf(Class* klass) {
  std::optional<InnerClass> entry = ownEntry(klass);
  if (!entry || !entry->outer) return nullptr;
  Class* outer = TRY(resolveClass(klass->constants, entry->outer));
  TRY(checkIsMember(outer, klass));
  return outer;
}

Result<std::vector<Class*>> memberClassesOf(Class* klass) {
  std::vector<Class*> members;
  // A loader may redefine the class meanwhile.
  RuntimePool* constants = klass->constants;
  for (InnerClass entry : innerClassesOf(klass))
    if (entry.inner && refersTo(constants, entry.outer, klass))
      members.push_back(TRY(resolveClass(constants, entry.inner)));
  return members;
}

Result<std::vector<Class*>> nestMembersOf(Class* klass) {
  Class* host = TRY(nestHostOf(klass));
  std::vector<Class*> members{host};
  if (host->majorVersion < kFirstVersionWithNests || host->isHidden) return members;
  for (Class* member : TRY(loadableClasses(host, "NestMembers")))
    if (TRY(nestHostOf(member)) == host) members.push_back(member);
  return members;
}

Result<std::vector<Class*>> permittedSubclassesOf(Class* klass) {
  return loadableClasses(klass, "PermittedSubclasses");
}

bool isSealed(Class* klass) {
  return klass->majorVersion >= kFirstVersionWithSealing && klass->findAttribute("PermittedSubclasses");
}

std::vector<MemberInfo> parseRecordComponents(const ConstantPool& pool, Bytes attribute) {
  std::vector<MemberInfo> components(readBig16(attribute.data()));
  const uint8_t* at = attribute.data() + 2;
  for (MemberInfo& component : components) {
    component = {pool.utf8(readBig16(at)), pool.utf8(readBig16(at + 2)), {at + 4}};
    unsigned attributeCount = readBig16(at + 4);
    for (at += 6; attributeCount; --attributeCount) at += 6 + readBig32(at + 2);
  }
  return components;
}

std::vector<uint16_t> indexList(std::optional<Bytes> attribute) {
  std::vector<uint16_t> indices;
  if (attribute)
    for (size_t at = 2; at + 2 <= attribute->size(); at += 2) indices.push_back(readBig16(attribute->data() + at));
  return indices;
}

} // namespace jaot
