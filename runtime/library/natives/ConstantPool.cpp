#include "runtime/java/Exceptions.h"
#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/library/reflection/Reflection.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Resolution.h"

namespace jaot {
namespace {

// Each native takes the ConstantPool, the mirror that it belongs to and an index.

/// The pool's class, once the entry is known to have one of the tags; any tag will do if none is given.
Result<Class*> checkEntry(Mirror* owner, int32_t index, std::initializer_list<ConstantTag> tags) {
  Class* klass = owner->reflected;
  if (index <= 0 || static_cast<size_t>(index) >= klass->pool.size())
    return throwIllegalArgument("Constant pool index out of bounds");
  for (ConstantTag tag : tags)
    if (klass->pool.tag(index) == tag) return klass;
  if (std::empty(tags)) return klass;
  return throwIllegalArgument("Wrong type at constant pool index");
}

Result<Class*> checkMemberEntry(Mirror* owner, int32_t index) {
  return checkEntry(owner, index, {ConstantTag::Fieldref, ConstantTag::Methodref, ConstantTag::InterfaceMethodref});
}

template <bool Load> Result<Class*> classAt(Class* from, unsigned index) {
  if (Load) return resolveClass(from->constants, index);
  if (Class* resolved = from->constants->entry(index).as<Class>()) return resolved;
  return findLoadedClass(from->loader, from->pool.text(index));
}

int32_t getSize(Object* /*self*/, Mirror* owner) { return static_cast<int32_t>(owner->reflected->pool.size()); }

Result<int8_t> getTag(Object* /*self*/, Mirror* owner, int32_t index) {
  return static_cast<int8_t>(TRY(checkEntry(owner, index, {}))->pool.tag(index));
}

template <bool Load> Result<Mirror*> getClass(Object* /*self*/, Mirror* owner, int32_t index) {
  Class* klass = TRY(classAt<Load>(TRY(checkEntry(owner, index, {ConstantTag::Class})), index));
  return klass ? klass->mirror() : nullptr;
}

template <bool Load> Result<Object*> getMethod(Object* /*self*/, Mirror* owner, int32_t index) {
  Class* from = TRY(checkEntry(owner, index, {ConstantTag::Methodref, ConstantTag::InterfaceMethodref}));
  Class* klass = TRY(classAt<Load>(from, from->pool.first(index)));
  if (!klass) return nullptr;
  auto [name, descriptor] = from->pool.member(index);
  Method* method = lookupMethod(klass, name, descriptor);
  if (!method) return throwNew("java/lang/RuntimeException", "Unable to look up method in target class");
  return reflectMethod(method);
}

template <bool Load> Result<Object*> getField(Object* /*self*/, Mirror* owner, int32_t index) {
  Class* from = TRY(checkEntry(owner, index, {ConstantTag::Fieldref}));
  Class* klass = TRY(classAt<Load>(from, from->pool.first(index)));
  if (!klass) return nullptr;
  auto [name, descriptor] = from->pool.member(index);
  Field* field = lookupField(klass, name, descriptor);
  if (!field) return throwNew("java/lang/RuntimeException", "Unable to look up field in target class");
  return reflectField(field);
}

Result<int32_t> getClassRefIndex(Object* /*self*/, Mirror* owner, int32_t index) {
  return TRY(checkMemberEntry(owner, index))->pool.first(index);
}

Result<int32_t> getNameAndTypeRefIndex(Object* /*self*/, Mirror* owner, int32_t index) {
  bool isCallSite = owner->reflected->pool.tag(index) == ConstantTag::InvokeDynamic;
  Class* from = isCallSite ? owner->reflected.get() : TRY(checkMemberEntry(owner, index));
  return from->pool.second(index);
}

Result<Array*> getMemberRefInfo(Object* /*self*/, Mirror* owner, int32_t index) {
  ConstantPool pool = TRY(checkMemberEntry(owner, index))->pool;
  auto [name, descriptor] = pool.member(index);
  return newStringArray(std::array{std::string{pool.memberClass(index)}, std::string{name}, std::string{descriptor}});
}

Result<Array*> getNameAndTypeRefInfo(Object* /*self*/, Mirror* owner, int32_t index) {
  auto [name, descriptor] = TRY(checkEntry(owner, index, {ConstantTag::NameAndType}))->pool.nameAndType(index);
  return newStringArray(std::array{std::string{name}, std::string{descriptor}});
}

template <class T, ConstantTag Tag> Result<T> getNumber(Object* /*self*/, Mirror* owner, int32_t index) {
  ConstantPool pool = TRY(checkEntry(owner, index, {Tag}))->pool;
  return Slot{sizeof(T) == 8 ? pool.bits64(index) : pool.bits32(index)}.as<T>();
}

Result<Object*> getString(Object* /*self*/, Mirror* owner, int32_t index) {
  return internString(TRY(checkEntry(owner, index, {ConstantTag::String}))->pool.text(index));
}

Result<Object*> getUtf8(Object* /*self*/, Mirror* owner, int32_t index) {
  return newString(TRY(checkEntry(owner, index, {ConstantTag::Utf8}))->pool.utf8(index));
}

constexpr Builtin kBuiltins[] = {
    builtin<getSize>("getSize0"),
    builtin<getTag>("getTagAt0"),
    builtin<getClass<true>>("getClassAt0"),
    builtin<getClass<false>>("getClassAtIfLoaded0"),
    builtin<getMethod<true>>("getMethodAt0"),
    builtin<getMethod<false>>("getMethodAtIfLoaded0"),
    builtin<getField<true>>("getFieldAt0"),
    builtin<getField<false>>("getFieldAtIfLoaded0"),
    builtin<getClassRefIndex>("getClassRefIndexAt0"),
    builtin<getNameAndTypeRefIndex>("getNameAndTypeRefIndexAt0"),
    builtin<getMemberRefInfo>("getMemberRefInfoAt0"),
    builtin<getNameAndTypeRefInfo>("getNameAndTypeRefInfoAt0"),
    builtin<getNumber<int32_t, ConstantTag::Integer>>("getIntAt0"),
    builtin<getNumber<int64_t, ConstantTag::Long>>("getLongAt0"),
    builtin<getNumber<float, ConstantTag::Float>>("getFloatAt0"),
    builtin<getNumber<double, ConstantTag::Double>>("getDoubleAt0"),
    builtin<getString>("getStringAt0"),
    builtin<getUtf8>("getUTF8At0"),
};
const BuiltinClass registration{"jdk/internal/reflect/ConstantPool", kBuiltins};

} // namespace
} // namespace jaot
