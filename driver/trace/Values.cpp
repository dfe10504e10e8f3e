#include "driver/trace/Values.h"

#include "driver/inspect/FloatingText.h"
#include "driver/setup/Display.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"

#include <algorithm>
#include <unordered_map>

namespace jaot::trace {
namespace {

constexpr int32_t kLongestString = 60;

[[clang::no_destroy]] std::unordered_map<Object*, uint64_t> objectNumbers;
uint64_t lastNumber = 0;

void followObjects(RootSet::Visitor visit) {
  for (auto [object, number] : std::exchange(objectNumbers, {}))
    if (Object* moved = visit(object)) objectNumbers.emplace(moved, number);
}

RootSet numberedObjects(RootSet::Strength::Weak, followObjects);

constinit KnownField<Array*> stringValue{known::string, "value"};

std::string stringText(Object* string) {
  std::string text = toModifiedUtf8(string);
  // Modified UTF-8 has one leading byte for each char.
  int32_t count = 0;
  auto end = std::ranges::find_if(text, [&](char byte) { return (byte & 0xc0) != 0x80 && ++count > kLongestString; });
  return concat(quotedText({text.begin(), end}), end == text.end() ? "" : "...");
}

} // namespace

std::string classText(const Class* klass) {
  if (klass->isArray()) return classText(klass->component) + "[]";
  std::string name = klass->externalName();
  return displayText(name.substr(0, name.find('/')));
}

std::string methodText(const Method* method) {
  return concat(classText(method->holder), '.', displayText(method->name), displayText(method->descriptor));
}

std::string objectText(Object* object) {
  if (!object) return "null";
  Class* klass = object->klass;
  // A string has no characters until its constructor has run.
  if (klass == known::string.get() && stringValue.get(object)) return stringText(object);
  if (klass->kind == ClassKind::Mirror) return classText(static_cast<Mirror*>(object)->reflected) + ".class";
  std::string type = classText(klass);
  type.erase(0, type.rfind('.') + 1);
  if (klass->isArray()) type.insert(type.find('[') + 1, concat(static_cast<Array*>(object)->length));
  auto [entry, isNew] = objectNumbers.try_emplace(object, lastNumber + 1);
  if (isNew) ++lastNumber;
  return concat(type, '@', entry->second);
}

std::string valueText(SlotKind kind, Slot value) {
  switch (kind) {
  case SlotKind::Long: return concat(value.as<int64_t>(), 'L');
  case SlotKind::Float: return floatingText(value.as<float>(), "f");
  case SlotKind::Double: return floatingText(value.as<double>());
  case SlotKind::Reference: return objectText(value.as<Object*>());
  default: return concat(value.as<int32_t>());
  }
}

} // namespace jaot::trace
