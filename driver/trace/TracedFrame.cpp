#include "driver/trace/TracedFrame.h"

#include "driver/inspect/Disassembly.h"
#include "driver/setup/Display.h"
#include "driver/trace/Values.h"
#include "runtime/linking/Abridging.h"
#include "runtime/linking/Linkage.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Lookup.h"

#include <algorithm>

namespace jaot::trace {
namespace {

constexpr std::string_view kKindNames[] = {"unset", "int", "long", "float", "double", "reference", "returnAddress"};

std::vector<ShownSlot> showSlots(const std::vector<SlotKind>& kinds, const Slot* slots) {
  std::vector<ShownSlot> shown;
  for (size_t index = 0; index < kinds.size(); ++index) {
    SlotKind kind = kinds[index];
    if (isTwoSlots(kind)) ++index;
    shown.push_back({.kind = kKindNames[static_cast<size_t>(kind)],
                     .value = kind == SlotKind::Unusable ? "_" : valueText(kind, slots[index])});
    if (isTwoSlots(kind)) shown.push_back({.kind = "second", .value = "~"});
  }
  return shown;
}

bool isMember(ConstantTag tag) { return tag >= ConstantTag::Fieldref && tag <= ConstantTag::InterfaceMethodref; }

bool isResolved(const PoolEntry& entry) { return entry.target || entry.hasObject || entry.readyUses || entry.failed; }

std::string loaderText(const Class* klass) {
  Object* loader = klass->loader->object.get();
  if (!loader) return "the boot loader";
  if (loader->klass->name == "jdk/internal/loader/ClassLoaders$AppClassLoader") return "the application loader";
  if (loader->klass->name == "jdk/internal/loader/ClassLoaders$PlatformClassLoader") return "the platform loader";
  return objectText(loader);
}

std::string fieldText(const Field* field) {
  return concat(field->isStatic() ? "static field " : "field ", classText(field->holder), '.', displayText(field->name),
                field->isStatic() ? "" : concat(" at offset ", field->offset));
}

/// The entry of a signature-polymorphic method holds a CallSite, and only the lookup can tell.
bool isPolymorphic(RuntimePool* constants, unsigned index) {
  auto* klass = constants->entry(constants->pool.first(index)).as<Class>();
  return klass && findPolymorphicMethod(klass, constants->pool.member(index).name);
}

std::string resolutionText(const Class* holder, unsigned index) {
  const ConstantPool& pool = holder->pool;
  const PoolEntry& entry = holder->constants->entry(index);
  if (entry.failed) return concat("fails with ", classText(failureOf(holder->constants, index)->klass));
  switch (pool.tag(index)) {
  case ConstantTag::Class:
    return concat("class ", classText(entry.as<Class>()), ", defined by ", loaderText(entry.as<Class>()));
  case ConstantTag::Fieldref: return fieldText(entry.as<Field>());
  case ConstantTag::Methodref:
  case ConstantTag::InterfaceMethodref:
    if (isPolymorphic(holder->constants, index)) return "a signature-polymorphic call";
    return "method " + methodText(entry.as<Method>());
  default: return objectText(entry.object.get());
  }
}

} // namespace

TracedFrame::TracedFrame(InterpretedFrame& frame) : frame_(&frame) {
  for (BasicType type : frame.method->argumentTypes) appendKind(locals_, slotKindOf(type));
  locals_.resize(frame.body->code.maxLocals, SlotKind::Unusable);
}

void TracedFrame::completeInstruction() {
  if (instruction_.is(OpcodeInfo::kShuffles)) return shuffle(instruction_.info(), stack_);
  StackEffect effect = stackEffect(frame_->method->pool(), instruction_).value_or(StackEffect{});
  auto popped = stack_.end() - effect.poppedSlots;
  if (instruction_.is(OpcodeInfo::kStoresLocal) && effect.poppedSlots) {
    unsigned slot = instruction_.index;
    if (slot > 0 && isTwoSlots(locals_[slot - 1])) locals_[slot - 1] = SlotKind::Unusable;
    std::copy(popped, stack_.end(), &locals_[slot]);
  }
  stack_.erase(popped, stack_.end());
  if (effect.pushedSlots()) appendKind(stack_, effect.pushed);
}

void TracedFrame::catchException() {
  instruction_ = {};
  awaitsCallSite_ = false;
  stack_ = {SlotKind::Reference};
}

Step TracedFrame::step() {
  completeInstruction();
  const Method& method = *frame_->method;
  const ConstantPool& pool = method.pool();
  unsigned bci = frame_->bci();
  instruction_ = decode(method.code(), bci);

  unresolved_.clear();
  awaitsCallSite_ = instruction_.opcode == Opcode::invokedynamic && !isCallSiteLinked();
  if (usesConstant(instruction_) && instruction_.opcode != Opcode::invokedynamic) expectResolution(instruction_.index);

  Step step{bci, method.code().lineAt(pool, bci), instructionText(method, instruction_),
            showSlots(locals_, frame_->locals), showSlots(stack_, frame_->stackBottom() + 1)};
  for (unsigned slot = 0; slot < step.locals.size(); ++slot)
    step.locals[slot].name = displayText(localNameOf(&method, slot, bci));
  return step;
}

bool TracedFrame::isCallSiteLinked() const { return frame_->body->callSiteAt(instruction_.bci).invoker; }

void TracedFrame::expectResolution(unsigned index) {
  const ConstantPool& pool = frame_->method->pool();
  ConstantTag tag = pool.tag(index);
  bool isNumber = tag >= ConstantTag::Integer && tag <= ConstantTag::Double;
  if (isNumber || isResolved(frame_->constants->entry(index)) || std::ranges::count(unresolved_, index)) return;
  if (isMember(tag)) expectResolution(pool.first(index));
  unresolved_.push_back(index);
}

std::vector<std::string> TracedFrame::takeResolutions() {
  std::vector<std::string> texts;
  std::erase_if(unresolved_, [&](unsigned index) {
    if (!isResolved(frame_->constants->entry(index))) return false;
    texts.push_back(concat('#', index, " -> ", resolutionText(frame_->method->holder, index)));
    return true;
  });
  if (awaitsCallSite_ && isCallSiteLinked()) {
    awaitsCallSite_ = false;
    const ConstantPool& pool = frame_->method->pool();
    unsigned member = pool.handleMember(bootstrapSpecifier(frame_->method->constants(), instruction_.index)[0]);
    texts.push_back(concat('#', instruction_.index, " -> call site, linked by ",
                           classText(frame_->constants->entry(pool.first(member)).as<Class>()), '.',
                           displayText(pool.member(member).name)));
  }
  return texts;
}

std::string TracedFrame::dispatchText(const Method* callee, const Slot* arguments) const {
  if (instruction_.opcode == Opcode::invokedynamic) return "call site -> its target method handle";
  if (isPolymorphic(frame_->constants, instruction_.index)) return "signature-polymorphic -> " + methodText(callee);

  std::string target = concat(" -> ", callee->kind == MethodKind::Native ? "native " : "", methodText(callee));
  const auto* resolved = frame_->constants->entry(instruction_.index).as<Method>();
  if (instruction_.opcode == Opcode::invokestatic) return "static" + target;
  if (instruction_.opcode == Opcode::invokespecial || resolved->tableIndex < 0) return "direct" + target;
  std::string table =
      resolved->holder->isInterface() ? concat("the ", classText(resolved->holder), " table") : "the virtual table";
  return concat("entry ", resolved->tableIndex, " of ", table, " of ", classText(arguments[0].as<Object*>()->klass),
                target);
}

} // namespace jaot::trace
