#include "runtime/library/reflection/StackFrames.h"

#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/Strings.h"
#include "runtime/library/reflection/MemberNames.h"

namespace jaot {
namespace {

constinit KnownClass infoClass{"java/lang/StackFrameInfo"};
constinit KnownField<int32_t> bciField{infoClass, "bci"}, flagsField{infoClass, "flags"};
constinit KnownField<Object*> memberNameField{infoClass, "memberName"}, subjectField{infoClass, "classOrMemberName"},
    nameField{infoClass, "name"}, typeField{infoClass, "type"};

void describe(Object* info, Object* subject, const Method* method) {
  constexpr int32_t kLibraryFlags = ~0xff'ffff;
  subjectField.set(info, subject);
  flagsField.set(info, (flagsField.get(info) & kLibraryFlags) | memberNames::flagsOf(method));
}

} // namespace

Result<> fillFrameInfo(Object* info, JavaFrame frame) {
  bciField.set(info, static_cast<int32_t>(frame.bci));
  if (!jdk::traits().walksClassFrames) return memberNames::setMethod(memberNameField.get(info), frame.method);
  describe(info, TRY(memberNames::newResolvedMethodName(frame.method)), frame.method);
  return {};
}

void fillClassFrameInfo(Object* info, const Method* method) { describe(info, method->holder->mirror(), method); }

JavaFrame frameOfInfo(Object* info) {
  Method* method = jdk::traits().walksClassFrames ? methodOfResolvedName(subjectField.get(info))
                                                  : methodOfMemberName(memberNameField.get(info));
  return {method, static_cast<unsigned>(bciField.get(info))};
}

Result<> expandFrameInfo(Object* info) {
  const Method* method = frameOfInfo(info).method;
  nameField.set(info, TRY(internString(method->name)));
  if (!typeField.get(info)) typeField.set(info, TRY(newString(method->descriptor)));
  return {};
}

} // namespace jaot
