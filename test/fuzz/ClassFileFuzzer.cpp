// The parser, then everything that reads a parsed class: the verifier, the analysis and the null-pointer messages.
#include "frontend/analysis/FrameAnalysis.h"
#include "frontend/analysis/NullPointerMessage.h"
#include "test/unit/frontend/Library.h"

using namespace jaot;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Checked<ClassFile> file = parseClassFile({data, size}, {});
  if (!file.ok()) return 0;
  ConstantPool pool = file->pool();
  forEachAnnotation(pool, file->attributes, [](std::string_view) {});
  bool verified = test::Library().verify(*file).ok();
  for (const MethodInfo& method : file->methods) {
    Checked<FrameAnalysis> analysis = FrameAnalysis::run(pool, method);
    if (!analysis.ok()) {
      if (verified && method.code.bytecode && file->majorVersion > 50) fatal(analysis.error().message);
      continue;
    }
    for (const BytecodeBlock& block : analysis->blocks()) analysis->frameAt(block, block.last);
    unsigned bci = analysis->blocks().back().last;
    method.code.lineAt(pool, bci);
    describeNullPointer(pool, method, bci);
  }
  return 0;
}
