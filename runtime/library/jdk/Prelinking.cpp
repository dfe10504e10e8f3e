#include "runtime/library/jdk/Prelinking.h"

#include "frontend/bytecode/Instruction.h"
#include "runtime/base/Checks.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/Exceptions.h"
#include "runtime/linking/Linkage.h"
#include "runtime/linking/Placeholder.h"
#include "runtime/linking/Policy.h"

#include <algorithm>

namespace jaot {
namespace {

/// Whether a dynamic constant that calls a method of this class only describes something, as a switch's labels do.
bool isPureFactory(std::string_view className) {
  return className == "java/lang/constant/ClassDesc" || className == "java/lang/Enum$EnumDesc";
}

/// Whether a class's bootstrap methods only generate code, so that a build may run them.
bool isPureBootstrap(std::string_view className) {
  return className == "java/lang/invoke/LambdaMetafactory" || className == "java/lang/invoke/StringConcatFactory" ||
         className == "java/lang/runtime/ObjectMethods" ||
         (className == "java/lang/runtime/SwitchBootstraps" && jdk::traits().hasPatternSwitches);
}

std::string_view holderOfHandle(const ConstantPool& pool, unsigned index) {
  return pool.tag(index) == ConstantTag::MethodHandle ? pool.memberClass(pool.handleMember(index)) : "";
}

/// Whether resolving a constant runs only the library's code. A constant may name itself, so the depth is bounded.
bool isPureConstant(Class* klass, unsigned index, unsigned depth = 0) {
  // Enough for the label of an enum switch: an EnumDesc that holds a ClassDesc.
  constexpr unsigned kDeepest = 2;
  if (klass->pool.tag(index) != ConstantTag::Dynamic) return true;
  std::vector<uint16_t> specifier = bootstrapSpecifier(klass->constants, index);
  return depth < kDeepest && specifier.size() > 1 &&
         holderOfHandle(klass->pool, specifier[0]) == "java/lang/invoke/ConstantBootstraps" &&
         isPureFactory(holderOfHandle(klass->pool, specifier[1])) &&
         std::ranges::all_of(specifier, [&](uint16_t argument) { return isPureConstant(klass, argument, depth + 1); });
}

bool hasLibraryBootstrap(Class* klass, unsigned siteIndex) {
  std::vector<uint16_t> specifier = bootstrapSpecifier(klass->constants, siteIndex);
  return isPureBootstrap(holderOfHandle(klass->pool, specifier[0])) &&
         std::ranges::all_of(specifier, [&](uint16_t argument) { return isPureConstant(klass, argument); });
}

Result<> link(Method* method, unsigned bci) {
  TRY(resolveCallSite(method->body, bci));
  return {};
}

Result<> prelink(Method* method, const Instruction& instruction) {
  Class* holder = method->holder;
  if (instruction.opcode == Opcode::invokedynamic && hasLibraryBootstrap(holder, instruction.index))
    TRY(awaitsAdoption(holder) ? placeholder::linkCallSite(method, instruction.bci) : link(method, instruction.bci));
  if (instruction.opcode == Opcode::invokevirtual && !awaitsAdoption(holder) &&
      holder->pool.memberClass(instruction.index).starts_with("java/lang/invoke/"))
    TRY(resolveCall(holder->constants, instruction.index, Use::InvokeVirtual));
  return {};
}

} // namespace

void prelinkCallSites(Method* method) {
  ASSERT(!linkingPolicy.asksLoaders);
  // Linking a lambda initialises its interface, which may be any of the library's.
  Initializers before = std::exchange(linkingPolicy.initializers, Initializers::OfBootLoaderButInterfaces);
  forEachInstruction(method->code(), [&](const Instruction& instruction) {
    // A site that fails here is linked, or fails, when the program reaches it.
    if (prelink(method, instruction).ok()) return;
    bool isExhausted = pendingExceptionIs("java/lang/OutOfMemoryError");
    Object* error = takePendingException();
    if (!isExhausted) return;
    printThrowable(error);
    fatal(concat("cannot link the call sites of ", method->qualifiedName()));
  });
  linkingPolicy.initializers = before;
}

} // namespace jaot
