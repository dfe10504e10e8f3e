#include "test/unit/frontend/ClassBuilder.h"
#include "test/unit/frontend/Library.h"

namespace jaot::test {
namespace {

using enum Opcode;

std::string problem(Bytes bytes) {
  Checked<ClassFile> file = parseClassFile(bytes, {.expectedName = "T", .newestVersion = 61});
  return file.ok() ? "" : file.error().message;
}

std::string problem(ClassBuilder builder) { return problem(builder.bytes()); }

TEST_CASE("descriptors") {
  CHECK(parameterDescriptors("(I[[JLa)b;)V") == std::vector<std::string_view>{"I", "[[J", "La)b;"});
  CHECK(returnDescriptor("(La)b;)Lc)d;") == "Lc)d;");
  CHECK(parameterSlots("(JD[JZ)J") == 6);
  CHECK(sourceTypeName("[[Ljava/lang/String;") == "java.lang.String[][]");
  CHECK(packageOf("a/b/C") == "a/b");
  CHECK(packageOf("C").empty());
}

TEST_CASE("the module image finds packages and classes") {
  const ModuleImage& image = jdkImage();
  CHECK(image.moduleOfPackage("java/lang") == "java.base");
  CHECK(image.moduleOfPackage("java/util/logging") == "java.logging");
  CHECK(image.moduleOfPackage("java").empty());
  CHECK(image.moduleOfPackage("no/such").empty());
  CHECK(image.find("java.base", "module-info.class"));
  CHECK_FALSE(image.find("java.sql", "java/lang/Object.class"));
  CHECK(jdkClass("java/lang/Object")->superClass == 0);
  CHECK(ModuleImage::open(ByteList(64)).error().message == "not a module image");
}

TEST_CASE("every prefix of a class file is truncated") {
  ClassBuilder builder;
  builder.attributes = {builder.attribute("SourceFile", u2(builder.utf8("T.java")))};
  ByteList bytes = builder.field(0, "f", "I").method({.code = {nop, return_}, .handlers = {{0, 1, 1, 0}}}).bytes();
  CHECK(problem(bytes) == "");
  for (size_t size = 0; size < bytes.size(); size++) CHECK(problem(Bytes(bytes).first(size)) == "Truncated class file");
  CHECK(problem(bytes + u2(0)) == "Extra bytes at the end of class file T");
  bytes[0] = 0;
  CHECK(problem(bytes) == "Incompatible magic value 16693950 in class file T");
}

TEST_CASE("versions") {
  for (uint16_t version = 45; version <= 61; version++) CHECK(problem(ClassBuilder(version)) == "");
  CHECK(problem(ClassBuilder(62)) ==
        "T has been compiled by a more recent version of the Java Runtime (class file version 62.0), this version of "
        "the Java Runtime only recognizes class file versions up to 61.0");
  ClassBuilder preview;
  preview.minor = 0xffff;
  CHECK(parseClassFile(preview.bytes(), {.newestVersion = 61}).error().kind == Error::Kind::UnsupportedVersion);
  CHECK(parseClassFile(preview.bytes(), {.newestVersion = 61, .previewEnabled = true}).ok());
}

TEST_CASE("a malformed constant pool") {
  ClassBuilder builder(50);
  std::string expected;
  SUBCASE("unknown tag") {
    builder.constant(ConstantTag{2}, {});
    expected = "Unknown constant tag 2";
  }
  SUBCASE("dangling index") {
    builder.constant(ConstantTag::String, u2(999));
    expected = "Invalid constant pool index 999";
  }
  SUBCASE("overlong text") {
    builder.utf8("\xc1\x81");
    expected = "Illegal UTF8 string in constant pool";
  }
  SUBCASE("dotted class") {
    builder.type("a.b");
    expected = "Illegal class name \"a.b\"";
  }
  SUBCASE("tag too new") {
    builder.constant(ConstantTag::MethodType, u2(1));
    expected = "Class file version does not support constant tag 16";
  }
  CHECK(problem(builder) == expected + " in class file T");
}

TEST_CASE("a class name may start with an angle bracket") {
  ClassBuilder builder;
  builder.type("<init>");
  CHECK(problem(builder) == "");
}

TEST_CASE("malformed members") {
  CHECK(problem(ClassBuilder().field(kAccFinal | kAccVolatile, "f", "I")) ==
        "Illegal field modifiers in class T: 0x50");
  CHECK(problem(ClassBuilder().field(0, "f", "V")) == "Field \"f\" in class T has illegal signature \"V\"");
  CHECK(problem(ClassBuilder().field(0, "f", "I").field(0, "f", "I")) ==
        "Duplicate field name \"f\" with signature \"I\" in class file T");
  CHECK(problem(ClassBuilder(48).field(0, "a-b", "I")) == "Illegal field name \"a-b\" in class T");
  CHECK(problem(ClassBuilder(49).field(0, "a-b", "I")) == "");
  CHECK(problem(ClassBuilder().method({})) ==
        "Absent Code attribute in method that is not native or abstract in class file T");
  CHECK(problem(ClassBuilder().method({.descriptor = "(JJJ)V", .code = {return_}})) ==
        "Arguments can't fit into locals in class file T");
  CHECK(problem(ClassBuilder().method({.code = {return_}, .handlers = {{0, 2, 0, 0}}})) ==
        "Illegal exception table range in class file T");
  CHECK(problem(ClassBuilder().method({.name = "<clinit>", .access = 0, .code = {return_}})) ==
        "Method <clinit> is not static in class file T");
  CHECK(ClassBuilder(50).method({.name = "<clinit>", .access = 0, .code = {return_}}).parse().methods[0].isStatic());
}

TEST_CASE("lines and local names") {
  ClassBuilder builder;
  ByteList lines = builder.attribute("LineNumberTable", u2(2) + u2(3) + u2(20) + u2(1) + u2(10));
  ByteList locals = builder.attribute("LocalVariableTable",
                                      u2(1) + u2(1) + u2(2) + u2(builder.utf8("x")) + u2(builder.utf8("I")) + u2(3));
  const ClassFile& file = builder.method({.code = {nop, nop, nop, return_}, .attributes = {lines, locals}}).parse();
  const Code& code = file.methods[0].code;
  CHECK(code.lineAt(file.pool(), 0) == -1);
  CHECK(code.lineAt(file.pool(), 2) == 10);
  CHECK(code.lineAt(file.pool(), 3) == 20);
  CHECK(code.localName(file.pool(), 3, 2) == "x");
  CHECK(code.localName(file.pool(), 3, 3).empty());
}

TEST_CASE("annotations are listed past nested values, and a malformed one ends the list") {
  ClassBuilder builder;
  ByteList nested = ByteList{'['} + u2(1) + ByteList{'@'} + u2(builder.utf8("LInner;")) + u2(0);
  ByteList first = u2(builder.utf8("LA;")) + u2(1) + u2(1) + nested, second = u2(builder.utf8("LB;")) + u2(0);
  builder.attributes = {builder.attribute("RuntimeVisibleAnnotations", u2(3) + first + second + u2(999))};
  const ClassFile& file = builder.parse();
  std::string types;
  forEachAnnotation(file.pool(), file.attributes, [&](std::string_view type) { types += type; });
  CHECK(types == "LA;LB;");
}

} // namespace
} // namespace jaot::test
