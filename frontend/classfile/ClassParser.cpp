#include "frontend/classfile/ClassParser.h"

#include "frontend/classfile/Descriptor.h"

#include <bit>
#include <cstdio>

namespace jaot {
namespace {

constexpr uint32_t kMagic = 0xcafebabe;
constexpr uint16_t kPreviewMinorVersion = 0xffff;
constexpr uint16_t kVisibility = kAccPublic | kAccPrivate | kAccProtected;
constexpr uint16_t kFieldFlags =
    kVisibility | kAccStatic | kAccFinal | kAccVolatile | kAccTransient | kAccSynthetic | kAccEnum;
constexpr uint16_t kMethodFlags = kVisibility | kAccStatic | kAccFinal | kAccSynchronized | kAccBridge | kAccVarargs |
                                  kAccNative | kAccAbstract | kAccStrict | kAccSynthetic;
constexpr uint16_t kClassFlags =
    kAccPublic | kAccFinal | kAccSuper | kAccInterface | kAccAbstract | kAccSynthetic | kAccAnnotation | kAccEnum;

std::string hex(unsigned flags) {
  char text[16];
  std::snprintf(text, sizeof text, "0x%X", flags);
  return text;
}

bool hasOneVisibility(unsigned flags) { return std::popcount(flags & kVisibility) <= 1; }

} // namespace

Checked<ClassFile> parseClassFile(Bytes bytes, const ParseOptions& options) {
  return ClassParser(bytes, options).parse();
}

ClassParser::ClassParser(Bytes bytes, const ParseOptions& options)
    : in_(bytes), options_(options), strict_(!options.trusted),
      name_(options.expectedName.empty() ? "<Unknown>" : options.expectedName) {
  file_.bytes = bytes.data();
}

Checked<ClassFile> ClassParser::parse() {
  TRY(parseVersion());
  TRY(parsePool());
  TRY(parseHierarchy());

  unsigned fieldCount = in_.u2();
  file_.fields.reserve(fieldCount);
  while (fieldCount--) TRY(parseField());
  TRY(checkDistinct(file_.fields, "field"));

  unsigned methodCount = in_.u2();
  file_.methods.reserve(methodCount);
  while (methodCount--) TRY(parseMethod());
  TRY(checkDistinct(file_.methods, "method"));

  TRY(parseClassAttributes());
  if (in_.truncated() || in_.remaining()) return error(concat("Extra bytes at the end of class file ", name_));
  if (isInterface() && (!file_.superClass || pool_.text(file_.superClass) != "java/lang/Object"))
    return malformed("Interfaces must have java.lang.Object as superclass");
  return std::move(file_);
}

Checked<> ClassParser::parseVersion() {
  uint32_t magic = in_.u4();
  unsigned minor = file_.minorVersion = in_.u2();
  unsigned major = file_.majorVersion = in_.u2();
  if (magic != kMagic || in_.truncated()) return malformed("Incompatible magic value ", magic);

  unsigned newest = options_.newestVersion;
  auto version = [&] { return concat("(class file version ", major, '.', minor, ')'); };
  auto unsupported = [](const auto&... parts) { return Error{concat(parts...), Error::Kind::UnsupportedVersion}; };
  if (major < java(1)) return unsupported(name_, ' ', version(), " was compiled with an invalid major version");
  if (major > newest)
    return unsupported(name_, " has been compiled by a more recent version of the Java Runtime ", version(),
                       ", this version of the Java Runtime only recognizes class file versions up to ", newest, ".0");
  if (!since(12) || minor == 0) return {};
  if (minor != kPreviewMinorVersion)
    return unsupported(name_, ' ', version(), " was compiled with an invalid non-zero minor version");
  if (major != newest)
    return unsupported(name_, ' ', version(),
                       " was compiled with preview features that are unsupported. This version of the Java Runtime "
                       "only recognizes preview features for class file version ",
                       newest, '.', minor);
  if (!options_.previewEnabled)
    return unsupported("Preview features are not enabled for ", name_, ' ', version(),
                       ". Try running with '--enable-preview'");
  return {};
}

Checked<uint16_t> ClassParser::checkClassFlags(uint16_t flags, uint16_t alsoKnown) {
  if (since(9) && flags & kAccModule)
    return Error{concat(name_, " is not a class because access_flag ACC_MODULE is set")};
  flags &= kClassFlags | alsoKnown;
  bool interface = flags & kAccInterface;
  if (interface && !since(6)) flags |= kAccAbstract;
  bool illegal = flags & kAccAbstract ? flags & kAccFinal : interface;
  if (since(5) && flags & (interface ? kAccSuper | kAccEnum : kAccAnnotation)) illegal = true;
  if (strict_ && illegal) return error(concat("Illegal class modifiers in class ", name_, ": ", hex(flags)));
  return flags;
}

Checked<> ClassParser::parseHierarchy() {
  file_.access = TRY(checkClassFlags(in_.u2(), 0));
  if (moduleTag_) return malformed("Unknown constant tag ", moduleTag_);

  file_.thisClass = in_.u2();
  if (!has(file_.thisClass, ConstantTag::Class))
    return malformed("Invalid this class index ", file_.thisClass, " in constant pool");
  if (file_.name().starts_with('[')) return malformed("Bad class name");
  name_ = file_.name();

  unsigned super = file_.superClass = in_.u2();
  if (super ? !has(super, ConstantTag::Class) : name_ != "java/lang/Object")
    return malformed("Invalid superclass index ", super);
  if (super && pool_.text(super).starts_with('[')) return malformed("Bad superclass name");

  std::vector<Text> names;
  for (unsigned count = in_.u2(); count > 0; count--) {
    uint16_t index = in_.u2();
    if (!has(index, ConstantTag::Class)) return malformed("Interface name has bad constant pool index ", index);
    if (pool_.text(index).starts_with('[')) return malformed("Bad interface name");
    file_.interfaces.push_back(index);
    if (strict_) names.push_back(pool_.text(index));
  }
  if (auto duplicate = findDuplicate(std::move(names)))
    return malformed("Duplicate interface name \"", *duplicate, '"');
  return {};
}

bool ClassParser::areLegalFieldFlags(uint16_t flags) const {
  if (!isInterface()) return hasOneVisibility(flags) && !(flags & kAccFinal && flags & kAccVolatile);
  unsigned optional = kAccSynthetic | (since(5) ? 0 : kAccEnum);
  return (flags & ~optional) == (kAccPublic | kAccStatic | kAccFinal);
}

bool ClassParser::areLegalMethodFlags(uint16_t flags, Text name) const {
  unsigned strictfp = since(17) ? 0 : kAccStrict;
  if (isInterface() && since(8)) {
    if (std::popcount<unsigned>(flags & (kAccPublic | kAccPrivate)) != 1) return false;
    if (flags & (kAccNative | kAccProtected | kAccFinal | kAccSynchronized)) return false;
    return !(flags & kAccAbstract && flags & (kAccPrivate | kAccStatic | strictfp));
  }
  if (isInterface()) {
    unsigned forbidden = kAccStatic | kAccFinal | kAccNative;
    if (since(5)) forbidden |= kAccPrivate | kAccProtected | kAccSynchronized | kAccStrict;
    return flags & kAccPublic && flags & kAccAbstract && !(flags & forbidden);
  }
  if (!hasOneVisibility(flags)) return false;
  unsigned forbidden = kAccStatic | kAccFinal | kAccNative;
  if (name == "<init>") return !(flags & (forbidden | kAccSynchronized | kAccAbstract | (since(5) ? kAccBridge : 0)));
  return !(flags & kAccAbstract && flags & (forbidden | kAccPrivate | (since(5) ? kAccSynchronized | strictfp : 0)));
}

Checked<> ClassParser::parseField() {
  MemberInfo& field = file_.fields.emplace_back();
  field.access = in_.u2() & kFieldFlags;
  unsigned name = in_.u2(), descriptor = in_.u2();
  if (strict_ && !areLegalFieldFlags(field.access))
    return error(concat("Illegal field modifiers in class ", name_, ": ", hex(field.access)));
  if (!has(name, ConstantTag::Utf8)) return malformed("Invalid constant pool index ", name, " for field name");
  field.name = pool_.utf8(name);
  if (strict_) TRY(checkFieldName(field.name));
  if (!has(descriptor, ConstantTag::Utf8))
    return malformed("Invalid constant pool index ", descriptor, " for field signature");
  field.descriptor = pool_.utf8(descriptor);
  if (strict_) TRY(checkFieldDescriptor(field.name, field.descriptor));
  return parseFieldAttributes(field);
}

Checked<> ClassParser::parseMethod() {
  MethodInfo& method = file_.methods.emplace_back();
  unsigned flags = in_.u2(), name = in_.u2(), descriptor = in_.u2();
  if (!has(name, ConstantTag::Utf8)) return malformed("Illegal constant pool index ", name, " for method name");
  method.name = pool_.utf8(name);
  if (strict_) TRY(checkMethodName(method.name));
  if (!has(descriptor, ConstantTag::Utf8))
    return malformed("Illegal constant pool index ", descriptor, " for method signature");
  method.descriptor = pool_.utf8(descriptor);

  if (method.name == "<clinit>") {
    if (since(7) && !(flags & kAccStatic)) return malformed("Method <clinit> is not static");
    flags = kAccStatic | (since(7) && !since(17) ? flags & kAccStrict : 0);
  } else if (strict_ && !areLegalMethodFlags(flags, method.name)) {
    return error(concat("Method ", method.name, " in class ", name_, " has illegal modifiers: ", hex(flags)));
  }
  method.access = flags & kMethodFlags;
  if (isInterface() && method.name == "<init>") return malformed("Interface cannot have a method named <init>");
  if (strict_) {
    TRY(checkMethodDescriptor(method.name, method.descriptor));
    if (parameterSlots(method.descriptor) + !method.isStatic() > 255)
      return malformed("Too many arguments in method signature");
  }
  return parseMethodAttributes(method);
}

template <class Member> Checked<> ClassParser::checkDistinct(const std::vector<Member>& members, Text what) {
  if (!strict_) return {};
  std::vector<std::pair<Text, Text>> keys;
  keys.reserve(members.size());
  for (const Member& member : members) keys.emplace_back(member.name, member.descriptor);
  if (auto duplicate = findDuplicate(std::move(keys)))
    return malformed("Duplicate ", what, " name \"", duplicate->first, "\" with signature \"", duplicate->second, '"');
  return {};
}

} // namespace jaot
