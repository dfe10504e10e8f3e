#include "codegen/translate/Guesses.h"

#include "frontend/bytecode/Instruction.h"
#include "runtime/linking/Resolution.h"

namespace jaot::codegen {
namespace {

/// What programs mostly use for these interfaces.
constexpr std::pair<std::string_view, std::string_view> kUsualClasses[] = {
    {"java/lang/CharSequence", "java/lang/String"},  {"java/lang/Iterable", "java/util/ArrayList"},
    {"java/util/Collection", "java/util/ArrayList"}, {"java/util/List", "java/util/ArrayList"},
    {"java/util/Map", "java/util/HashMap"},          {"java/util/Set", "java/util/HashSet"},
};

/// The class in `field = new Class(...)`, if the holder's initialisers name just one.
Class* initialClassOf(const Field* field) {
  Class* holder = field->holder;
  if (holder->state == ClassState::Loaded) return nullptr;
  llvm::SmallPtrSet<Class*, 2> classes;
  for (Method& method : holder->methods) {
    if (!(field->isStatic() ? method.isClassInitializer : method.isConstructor)) continue;
    Instruction previous;
    forEachInstruction(method.code(), [&](const Instruction& instruction) {
      bool isStore = instruction.opcode == Opcode::putfield || instruction.opcode == Opcode::putstatic;
      if (isStore && previous.opcode == Opcode::invokespecial &&
          method.pool().member(previous.index).name == "<init>" &&
          method.pool().member(instruction.index).name == field->name)
        classes.insert(peekClass(method.constants(), method.pool().first(previous.index)));
      previous = instruction;
    });
  }
  return classes.size() == 1 ? *classes.begin() : nullptr;
}

} // namespace

Class* guessClassOf(const Knowledge& known, Value* receiver, const Method* called) {
  // The result of a call that was itself guessed, such as an iterator.
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(receiver))
    for (Value* incoming : phi->incoming_values())
      if (ReferenceInfo info = known.of(incoming, {}); info.isExact) return info.klass;
  if (const Field* field = known.fieldOf(receiver))
    if (Class* klass = initialClassOf(field)) return klass;
  for (auto [interface, usual] : kUsualClasses)
    if (called->holder->name == interface) return findLoadedClass(bootLoader(), usual);
  return nullptr;
}

} // namespace jaot::codegen
