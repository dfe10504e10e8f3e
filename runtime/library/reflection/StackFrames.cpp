#include "runtime/library/reflection/StackFrames.h"

#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/MemberName.h"
#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"

namespace jaot {
namespace {

constexpr std::string_view kInfoName = "java/lang/StackFrameInfo";
constinit KnownClass infoClass{kInfoName};
constinit KnownField<int32_t> bciField{infoClass, "bci"}, flagsField{infoClass, "flags"};
constinit KnownField<Object*> memberNameField{infoClass, "memberName"}, subjectField{infoClass, "classOrMemberName"},
    nameField{infoClass, "name"}, typeField{infoClass, "type"};

void describe(Object* info, Object* subject, const Method* method) {
  constexpr int32_t kLibraryFlags = ~0xff'ffff;
  subjectField.set(info, subject);
  flagsField.set(info, (flagsField.get(info) & kLibraryFlags) | memberFlagsOf(method));
}

Result<> expand(Object* info) {
  const Method* method = frameOfInfo(info).method;
  nameField.set(info, TRY(internString(method->name)));
  if (!typeField.get(info)) typeField.set(info, TRY(newString(method->descriptor)));
  return {};
}

constexpr Builtin kBuiltins[] = {builtin<expand>("expandStackFrameInfo")};
const BuiltinClass registration{kInfoName, kBuiltins};

} // namespace

Result<> fillFrameInfo(Object* info, JavaFrame frame) {
  bciField.set(info, static_cast<int32_t>(frame.bci));
  if (!jdk::traits().walksClassFrames) return initializeMemberName(memberNameField.get(info), frame.method);
  describe(info, TRY(newResolvedMethodName(frame.method)), frame.method);
  return {};
}

void fillClassFrameInfo(Object* info, const Method* method) { describe(info, method->holder->mirror(), method); }

JavaFrame frameOfInfo(Object* info) {
  Method* method = jdk::traits().walksClassFrames ? methodOfResolvedName(subjectField.get(info))
                                                  : methodOfMemberName(memberNameField.get(info));
  return {method, static_cast<unsigned>(bciField.get(info))};
}

} // namespace jaot
