#include "runtime/linking/Access.h"

#include "runtime/linking/Modules.h"
#include "runtime/linking/Resolution.h"
#include "runtime/linking/Speculative.h"

namespace jaot {

bool inSamePackage(const Class* first, const Class* second) {
  return first->loader == second->loader && packageOf(first->name) == packageOf(second->name);
}

bool listsClass(const ConstantPool& pool, Bytes attribute, std::string_view name) {
  for (size_t at = 2; at + 2 <= attribute.size(); at += 2)
    if (pool.text(readBig16(&attribute[at])) == name) return true;
  return false;
}

bool isReflectionAccessor(const Class* klass) {
  const Class* root = klass->display[1];
  return root && root->name == "jdk/internal/reflect/MagicAccessorImpl" && root->loader->isBoot();
}

bool canAccessClass(Class* from, Class* to) {
  to = to->elementClass();
  if (to->isPrimitive() || inSamePackage(from, to) || isReflectionAccessor(from)) return true;
  return to->is(kAccPublic) && (from->module == to->module || moduleAccessFailure(from, to).empty());
}

Result<bool> canAccessMember(Class* from, Class* referenced, Class* holder, uint16_t access) {
  if (access & kAccPublic || from == holder || isReflectionAccessor(from)) return true;
  if (access & kAccPrivate) return inSamePackage(from, holder) && TRY(nestHostOf(from)) == TRY(nestHostOf(holder));
  if (inSamePackage(from, holder)) return true;
  if (!(access & kAccProtected) || from->isInterface() || !from->isSubtypeOf(holder)) return false;
  return access & kAccStatic || from->isSubtypeOf(referenced) || referenced->isSubtypeOf(from);
}

Result<Class*> nestHostOf(Class* klass) {
  if (Class* known = klass->nestHost) return known;
  Class* nestHost = klass;
  if (auto attribute = klass->findAttribute("NestHost"); attribute && klass->majorVersion >= kFirstVersionWithNests) {
    Result<Class*> named = resolveClass(klass->constants, readBig16(attribute->data()));
    if (named.ok()) {
      auto members =
          (*named)->majorVersion >= kFirstVersionWithNests ? (*named)->findAttribute("NestMembers") : std::nullopt;
      if (members && inSamePackage(klass, *named) && listsClass((*named)->pool, *members, klass->name))
        nestHost = *named;
    } else {
      // These failures say nothing about the host, so a later call must try again.
      if (!mayAskLoaders() || pendingExceptionIs("java/lang/VirtualMachineError")) return Thrown{};
      takePendingException();
    }
  }
  // Threads whose loader failed in different ways may disagree, so the first answer holds for all.
  return klass->nestHost.setIfNull(nestHost);
}

} // namespace jaot
