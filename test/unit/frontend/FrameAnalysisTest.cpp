#include "frontend/analysis/FrameAnalysis.h"
#include "frontend/analysis/NullPointerMessage.h"
#include "test/unit/frontend/ClassBuilder.h"

namespace jaot::test {
namespace {

using enum Opcode;

/// Locals, a bar, and the stack.
std::string show(const FrameKinds& frame) {
  std::string text;
  for (SlotKind kind : frame.locals) text += ".IJFDAR"[static_cast<int>(kind)];
  text += '|';
  for (SlotKind kind : frame.stack) text += ".IJFDAR"[static_cast<int>(kind)];
  return text;
}

struct Analysed {
  Checked<FrameAnalysis> analyse(const TestMethod& method) {
    const ClassFile& file = builder.method(method).parse();
    return FrameAnalysis::run(file.pool(), file.methods.back());
  }

  std::string nullMessage(const TestMethod& method, unsigned bci) {
    const ClassFile& file = builder.method(method).parse();
    return describeNullPointer(file.pool(), file.methods.back(), bci);
  }

  static std::string frameAt(const FrameAnalysis& analysis, unsigned bci) {
    return show(analysis.frameAt(*analysis.blockAt(bci), bci));
  }

  ClassBuilder builder;
};

TEST_CASE("instructions decode with wide folded in") {
  ClassBuilder builder;
  Code code =
      builder
          .method({.code = {wide, iinc, 1, 2, 0xff, 0xfe, tableswitch, 0,    0,        0,    0,   18, 0, 0,      0, 7,
                            0,    0,    0, 7, 0xff, 0xff, 0xff,        0xfa, dstore_2, wide, nop, 0,  0, sipush, 0}})
          .parse()
          .methods[0]
          .code;
  Instruction increment = decode(code, 0), table = decode(code, 6);
  CHECK(increment.opcode == iinc);
  CHECK(increment.index == 258);
  CHECK(increment.value == -2);
  CHECK(table.next() == 24);
  CHECK(table.target == 24);
  CHECK(table.switchCase(0).key == 7);
  CHECK(table.switchCase(0).target == 0);
  CHECK(decode(code, 24).generalOpcode() == dstore);
  CHECK(decode(code, 24).index == 2);
  CHECK(decode(code, 25).length == 0);
  CHECK(decode(code, 29).length == 0);
}

TEST_CASE_FIXTURE(Analysed, "kinds and liveness in a loop") {
  auto analysis =
      analyse({.descriptor = "(IF)J",
               .code = {lconst_0, lstore_2, iload_0, ifeq, 0, 9, iinc, 0, 0xff, goto_, 0xff, 0xf9, lload_2, lreturn}});
  REQUIRE(analysis.ok());
  CHECK(analysis->blocks().size() == 4);
  CHECK(frameAt(*analysis, 1) == "I...|J.");
  CHECK(frameAt(*analysis, 3) == "I.J.|I");
  CHECK(frameAt(*analysis, 12) == "..J.|");
  const BytecodeBlock& header = *analysis->blockAt(2);
  CHECK(header.isLoopHeader);
  CHECK(header.predecessors.size() == 2);
}

TEST_CASE_FIXTURE(Analysed, "a handler keeps a local alive") {
  auto analysis = analyse({.descriptor = "(I)I",
                           .code = {iconst_1, istore_0, iconst_0, ireturn, pop, iload_0, ireturn},
                           .handlers = {{0, 3, 4, 0}}});
  REQUIRE(analysis.ok());
  CHECK(frameAt(*analysis, 0) == "I...|");
  CHECK(frameAt(*analysis, 3) == "....|I");
  CHECK(frameAt(*analysis, 4) == "I...|A");
  CHECK(analysis->blockAt(4)->isHandler());
}

TEST_CASE_FIXTURE(Analysed, "each caller of a subroutine keeps its own kinds") {
  auto analysis = analyse({.code = {iconst_0, istore_0, jsr, 0, 11, iload_0, i2f, fstore_0, jsr, 0, 5, fload_0, return_,
                                    astore_1, ret, 1}});
  REQUIRE(analysis.ok());
  std::vector<std::string> atRet;
  for (const BytecodeBlock& block : analysis->blocks())
    if (block.last == 14)
      atRet.push_back(concat(show(analysis->frameAt(block, 14)), analysis->blocks()[block.successors.at(0)].start));
  CHECK(atRet == std::vector<std::string>{"IR..|5", "FR..|11"});
  CHECK(analysis->blockAt(14) == nullptr);
}

TEST_CASE_FIXTURE(Analysed, "malformed code fails the analysis") {
  CHECK_FALSE(analyse({.name = "underflow", .code = {pop, return_}}).ok());
  CHECK_FALSE(analyse({.name = "runsOff", .code = {nop}}).ok());
  CHECK_FALSE(analyse({.name = "intoOperand", .code = {goto_, 0, 1}}).ok());
  CHECK_FALSE(analyse({.name = "recursive", .code = {jsr, 0, 4, return_, astore_0, jsr, 0xff, 0xff, ret, 0}}).ok());
}

TEST_CASE_FIXTURE(Analysed, "null pointer messages") {
  int length = builder.member("java/lang/String", "length", "()I"), next = builder.member("T", "next", "LT;");
  SUBCASE("a parameter") {
    CHECK(nullMessage({.descriptor = "(JLjava/lang/String;)I", .code = {aload_2, invokevirtual, 0, length, ireturn}},
                      1) == "Cannot invoke \"String.length()\" because \"<parameter2>\" is null");
  }
  SUBCASE("a path of fields") {
    CHECK(nullMessage({.access = 0, .code = {aload_0, getfield, 0, next, aconst_null, putfield, 0, next, return_}},
                      5) == "Cannot assign field \"next\" because \"this.next\" is null");
  }
  SUBCASE("an element") {
    CHECK(
        nullMessage({.code = {aconst_null, astore_0, aload_0, bipush, 9, aaload, iconst_0, lconst_0, lastore, return_}},
                    8) == "Cannot store to long array because \"<local0>[9]\" is null");
  }
  SUBCASE("a result") {
    int make = builder.member("T", "make", "([Ljava/lang/Object;I)Ljava/lang/Error;");
    CHECK(nullMessage({.code = {aconst_null, iconst_0, invokestatic, 0, make, athrow}}, 5) ==
          "Cannot throw exception because the return value of \"T.make(Object[], int)\" is null");
  }
  SUBCASE("either of two values") {
    CHECK(nullMessage({.code = {aconst_null, iconst_0, ifeq, 0, 5, pop, aconst_null, arraylength, return_}}, 7) ==
          "Cannot read the array length");
  }
  SUBCASE("an exception that the program made") {
    int constructor = builder.member("T", "<init>", "()V");
    CHECK(nullMessage({.code = {new_, 0, builder.type("T"), invokespecial, 0, constructor, return_}}, 3) == "");
  }
}

} // namespace
} // namespace jaot::test
