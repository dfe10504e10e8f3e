#include "frontend/analysis/FrameAnalysis.h"
#include "test/unit/frontend/ClassBuilder.h"
#include "test/unit/frontend/Library.h"

namespace jaot::test {
namespace {

using enum Opcode;

/// The headline of the error, or nothing.
std::string verdict(ClassBuilder builder, const TestMethod& method) {
  Checked<> result = Library().verify(builder.method(method).parse());
  std::string message = result.ok() ? "" : result.error().message;
  if (message.starts_with("(class: ")) return message.substr(message.find(") ") + 2);
  return message.substr(0, message.find('\n'));
}

TEST_CASE("the JDK's classes verify and analyse") {
  for (const char* name :
       {"java/lang/Object", "java/lang/String", "java/lang/Thread", "java/math/BigDecimal",
        "java/util/concurrent/ConcurrentHashMap", "java/util/regex/Pattern", "java/util/stream/Collectors"}) {
    CAPTURE(name);
    const ClassFile& file = *jdkClass(name);
    CHECK(Library().verify(file).error().message == "");
    for (const MethodInfo& method : file.methods)
      if (method.code.bytecode) CHECK(FrameAnalysis::run(file.pool(), method).error().message == "");
  }
}

TEST_CASE("both verifiers reject ill-typed code") {
  for (uint16_t version : {49, 61}) {
    CAPTURE(version);
    ClassBuilder builder(version);
    int clone = builder.member("java/lang/Object", "clone", "()Ljava/lang/Object;"),
        string = builder.type("java/lang/String");
    int constructor = builder.member("java/lang/Object", "<init>", "()V");
    CHECK(verdict(builder, {.code = {pop, return_}}) == "Operand stack underflow");
    CHECK(verdict(builder, {.code = {lconst_0, return_}, .maxStack = 1}) == "Operand stack overflow");
    CHECK(verdict(builder, {.code = {fconst_0, ineg, return_}}) == "Bad type on operand stack");
    CHECK(verdict(builder, {.code = {lconst_0, swap, return_}}) == "Bad type on operand stack");
    CHECK(verdict(builder, {.code = {lconst_0, lstore_0, iconst_0, istore_1, lload_0, return_}}) ==
          "Bad local variable type");
    CHECK(verdict(builder, {.code = {iconst_1, newarray, 10, iconst_0, baload, return_}}) ==
          "Bad type on operand stack in baload");
    CHECK(verdict(builder, {.code = {new_, 0, string, athrow}}) == "Bad type on operand stack");
    CHECK(verdict(builder, {.code = {new_, 0, string, invokespecial, 0, constructor, return_}}) ==
          "Call to wrong <init> method");
    CHECK(verdict(builder, {.name = "<init>", .access = 0, .code = {return_}}) ==
          "Constructor must call super() or this() before return");
    CHECK(verdict(builder,
                  {.name = "<init>", .access = 0, .code = {aload_0, invokespecial, 0, constructor, return_}}) == "");
    std::vector<CodeByte> clones = {aload_0, invokevirtual, 0, clone, return_};
    CHECK(verdict(builder, {.descriptor = "(Ljava/lang/String;)V", .code = clones}) ==
          "Bad access to protected data in invokevirtual");
    CHECK(verdict(builder, {.descriptor = "([I)V", .code = clones}) == "");
  }
}

TEST_CASE("stack maps are required from version 51") {
  TestMethod method{.code = {iconst_0, ifeq, 0, 3, return_}};
  CHECK(verdict(ClassBuilder(50), method) == "");
  ClassBuilder builder(51);
  CHECK(verdict(builder, method) == "Expecting a stackmap frame at branch target 4");
  method.attributes = {builder.attribute("StackMapTable", {0, 1, 4})};
  CHECK(verdict(builder, method) == "");
  method.attributes = {builder.attribute("StackMapTable", {0, 1, 252, 0, 4, 1})};
  CHECK(verdict(builder, method) == "Inconsistent stackmap frames at branch target 4");
  builder.major = 50;
  CHECK(verdict(builder, method) == "");
  method.attributes = {builder.attribute("StackMapTable", {0, 1, 68, 99})};
  CHECK(verdict(builder, method) == "StackMapTable format error: bad verification type");
}

TEST_CASE("a loop may run while an object is uninitialised") {
  for (uint16_t version : {49, 61}) {
    CAPTURE(version);
    ClassBuilder builder(version);
    int object = builder.type("java/lang/Object"), constructor = builder.member("java/lang/Object", "<init>", "()V");
    ByteList beforeSuper = builder.attribute("StackMapTable", {0, 1, 0}),
             afterNew = builder.attribute("StackMapTable", {0, 1, 64 + 3, 8, 0, 0});
    CHECK(verdict(builder, {.name = "<init>",
                            .access = 0,
                            .code = {iconst_0, ifne, 0xff, 0xff, aload_0, invokespecial, 0, constructor, return_},
                            .attributes = {beforeSuper}}) == "");
    CHECK(
        verdict(builder, {.code = {new_, 0, object, iconst_0, ifne, 0xff, 0xff, invokespecial, 0, constructor, return_},
                          .attributes = {afterNew}}) == "");
  }
}

TEST_CASE("only inference takes an array of primitives for any interface") {
  TestMethod method{.descriptor = "([B)Ljava/util/List;", .code = {aload_0, areturn}};
  CHECK(verdict(ClassBuilder(49), method) == "");
  CHECK(verdict(ClassBuilder(51), method) == "Bad return type");
  method.descriptor = "([Ljava/lang/String;)Ljava/util/List;";
  CHECK(verdict(ClassBuilder(49), method) == "Bad return type");
}

TEST_CASE("subroutines") {
  ClassBuilder old(49);
  TestMethod twoCallers{
      .code = {iconst_0, istore_0, jsr, 0, 11, iload_0, i2f, fstore_0, jsr, 0, 5, fload_0, return_, astore_1, ret, 1}};
  CHECK(verdict(old, twoCallers) == "");
  CHECK(verdict(ClassBuilder(51), twoCallers) == "Bad instruction");
  CHECK(verdict(old, {.code = {iconst_0, istore_0, jsr, 0, 5, iload_0, return_, astore_0, ret, 0}}) ==
        "Bad local variable type");
  CHECK(verdict(old, {.code = {jsr, 0, 4, return_, astore_0, jsr, 0xff, 0xff, ret, 0}}) ==
        "Recursive call to jsr entry");
  CHECK(verdict(old, {.code = {jsr, 0, 5, ret, 0, astore_0, ret, 0}}) == "Illegal return from subroutine");
}

TEST_CASE("classes are loaded only where names do not settle it") {
  auto loadsToReturn = [](std::string_view from, std::string_view to) {
    ClassBuilder builder;
    Library library;
    builder.method({.descriptor = concat("(L", from, ";)L", to, ';'), .code = {aload_0, areturn}});
    std::string outcome = library.verify(builder.parse()).ok() ? "accepted" : "failed";
    for (const std::string& name : library.loaded) outcome += ' ' + name;
    return outcome;
  };
  CHECK(loadsToReturn("Absent", "Absent") == "accepted");
  CHECK(loadsToReturn("Absent", "java/lang/Object") == "accepted");
  CHECK(loadsToReturn("Absent", "java/util/List") == "accepted java/util/List");
  CHECK(loadsToReturn("java/lang/Long", "java/lang/Number") == "accepted java/lang/Number java/lang/Long");
  CHECK(loadsToReturn("java/lang/Long", "Absent") == "failed Absent");
}

TEST_CASE("whatever verifies after a bit flip can be analysed") {
  const ClassFile& original = *jdkClass("java/util/Stack");
  Bytes bytes = jdkImage().find("java.base", concat(original.name(), ".class")).value_or(Bytes{});
  unsigned accepted = 0;
  for (size_t offset = 0; offset < bytes.size(); offset++) {
    ByteList mutant(bytes.begin(), bytes.end());
    mutant[offset] ^= 1 << offset % 8;
    Checked<ClassFile> file = parseClassFile(mutant, {});
    if (!file.ok() || !Library().verify(*file).ok()) continue;
    accepted++;
    for (const MethodInfo& method : file->methods) CHECK(FrameAnalysis::run(file->pool(), method).ok());
  }
  CHECK(accepted > 0);
  CHECK(accepted < bytes.size());
}

} // namespace
} // namespace jaot::test
