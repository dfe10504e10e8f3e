// The natives behind HotSpotDiagnosticMXBean and the DiagnosticCommand bean.
#include "runtime/java/Arrays.h"
#include "runtime/java/Boxing.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jni/PlatformString.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/tools/commands/Commands.h"
#include "runtime/tools/state/Flags.h"
#include "runtime/tools/state/HeapDump.h"
#include "runtime/tools/state/Library.h"

namespace jaot {
namespace {

constinit KnownClass flagClass{"com/sun/management/internal/Flag"}, originClass{"com/sun/management/VMOption$Origin"},
    commandInfo{"com/sun/management/internal/DiagnosticCommandInfo"},
    parameterInfo{"com/sun/management/internal/DiagnosticCommandArgumentInfo"};

Result<Object*> valueOf(const Flag& flag) {
  Flag::Value value = flag.get();
  if (const bool* isOn = std::get_if<bool>(&value)) return box(BasicType::Boolean, Slot::of(*isOn));
  if (const int64_t* number = std::get_if<int64_t>(&value)) return box(BasicType::Long, Slot::of(*number));
  return newPlatformString(std::get<std::string>(value));
}

Result<Object*> describeFlag(const Flag& flag) {
  TRY(initializeClass(originClass));
  std::string_view origin = flag.changedBy() == Flag::Changer::Management ? "MANAGEMENT"
                            : flag.changedBy() == Flag::Changer::Attach   ? "ATTACH_ON_DEMAND"
                            : flag.isGivenAsOption()                      ? "VM_CREATION"
                                                                          : "DEFAULT";
  return construct(flagClass->findMethod("<init>"), TRY(newString(flag.name)), TRY(valueOf(flag)), flag.set != nullptr,
                   /*isExternal=*/true, KnownField<Object*>{originClass, origin}.getStatic());
}

int32_t countFlags() { return static_cast<int32_t>(allFlags().size()); }

Result<Array*> getFlagNames() {
  return mapToArray(known::string, allFlags(), [](const Flag& flag) { return newString(flag.name); });
}

Result<int32_t> getFlags(Array* names, Array* flags, int32_t count) {
  int32_t found = 0;
  for (int32_t index = 0; index < count; ++index) {
    if (names && !names->objectAt(index)) return throwNullPointer();
    if (const Flag* flag = names ? findFlag(toModifiedUtf8(names->objectAt(index))) : &allFlags()[index])
      flags->setObjectAt(found++, TRY(describeFlag(*flag)));
  }
  return found;
}

template <class T> Result<> setFlag(Object* name, T value) {
  const Flag* flag = findFlag(toModifiedUtf8(name));
  if (!flag) return throwIllegalArgument("Flag does not exist.");
  Checked<> changed = flag->change(value, Flag::Changer::Management);
  return changed.ok() ? Result<>{} : throwIllegalArgument(changed.error().message);
}

Result<> setTextFlag(Object* name, Object* value) { return setFlag(name, TRY(toPlatformBytes(value))); }

Result<> dumpHeapTo(Object* /*bean*/, Object* path, bool isLiveOnly) {
  Checked<size_t> size = dumpHeap({TRY(toPlatformBytes(path)), isLiveOnly});
  return size.ok() ? Result<>{} : throwNew("java/io/IOException", size.error().message);
}

Result<Array*> getCommandNames() {
  Words names;
  for (const commands::Command& command : commands::all())
    if (command.isRemote) names.emplace_back(command.name);
  return newStringArray(names);
}

Result<Object*> describeParameter(const commands::Parameter& parameter, int32_t position) {
  using enum commands::Parameter::Kind;
  Object* none = nullptr;
  return construct(
      parameterInfo->findMethod("<init>"), TRY(newString(parameter.name)), TRY(newString(parameter.description)),
      TRY(newString(parameter.kind == Switch ? "BOOLEAN" : "STRING")), none, parameter.kind == RequiredPositional,
      !parameter.isPositional(), /*isMultiple=*/false, parameter.isPositional() ? position : -1);
}

Result<Object*> describeCommand(Object* name) {
  const commands::Command* command = name ? commands::find(toModifiedUtf8(name)) : nullptr;
  if (!command) return throwIllegalArgument("Unknown diagnostic command");
  std::vector<commands::Parameter> parameters(command->parameters.begin(), command->parameters.end());
  // The bean passes arguments only to a command that has parameters.
  if (!command->recorderClass.empty())
    parameters.push_back({"settings", commands::Parameter::Kind::Positional, "see its help"});
  int32_t position = 0;
  Object* list = TRY(
      callStaticByName("java/util/Arrays", "asList", TRY(mapToArray(parameterInfo, parameters, [&](const auto& each) {
                         return describeParameter(each, each.isPositional() ? position++ : position);
                       }))));
  Object *description = TRY(newString(command->description)), *impact = TRY(newString(command->impact));
  Method* constructor = commandInfo->findMethod("<init>");
  // Releases with a security manager also take the permission that it needs.
  if (constructor->descriptor.starts_with("(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Z"))
    return construct(constructor, name, description, impact, /*isEnabled=*/true, list);
  Object* none = nullptr;
  return construct(constructor, name, description, impact, TRY(newString("java.lang.management.ManagementPermission")),
                   TRY(newString("control")), none, /*isEnabled=*/true, list);
}

Result<Array*> describeCommands(Object* /*bean*/, Array* names) {
  if (!names) return throwNullPointer();
  return mapToArray(commandInfo, names->elements<Ref>(), [](const Ref& name) { return describeCommand(name.get()); });
}

Result<Object*> execute(Object* /*bean*/, Object* line) {
  return newString(TRY(commands::execute(TRY(toPlatformBytes(line)), /*isRemote=*/true)));
}

constexpr Builtin kFlag[] = {builtin<doNothing>("initialize"),
                             builtin<countFlags>("getInternalFlagCount"),
                             builtin<getFlags>("getFlags"),
                             builtin<getFlagNames>("getAllFlagNames"),
                             builtin<setFlag<bool>>("setBooleanValue"),
                             builtin<setFlag<int64_t>>("setLongValue"),
                             builtin<setTextFlag>("setStringValue")};
constexpr Builtin kDiagnostic[] = {builtin<dumpHeapTo>("dumpHeap0")};
// The list of commands never changes, so there is nothing to notify of.
constexpr Builtin kCommands[] = {
    builtin<doNothing>("setNotificationEnabled"), builtin<getCommandNames>("getDiagnosticCommands"),
    builtin<describeCommands>("getDiagnosticCommandInfo"), builtin<execute>("executeDiagnosticCommand")};
const BuiltinClass registrations[] = {{"com/sun/management/internal/Flag", kFlag},
                                      {"com/sun/management/internal/HotSpotDiagnostic", kDiagnostic},
                                      {"com/sun/management/internal/DiagnosticCommandImpl", kCommands}};

} // namespace
} // namespace jaot
