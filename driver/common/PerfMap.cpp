#include "driver/common/PerfMap.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/Output.h"
#include "frontend/support/Text.h"
#include "runtime/code/CompiledCode.h"
#include "runtime/threads/Thread.h"

#include <algorithm>
#include <cstdio>
#include <sys/stat.h>
#include <unistd.h>

namespace jaot {

void writePerfMap() {
  std::string text;
  threads::stopTheWorld([&] {
    for (CompiledCode* code = codeSpace::first(); code; code = code->next) {
      char range[32];
      std::snprintf(range, sizeof range, "%lx %lx ", code->firstAddress(),
                    code->start + code->size - code->firstAddress());
      std::string name = code->method->qualifiedName();
      std::ranges::replace_if(name, [](unsigned char letter) { return letter < ' '; }, '?');
      const char* level = code->tier == Tier::Baseline ? "baseline" : code->tier == Tier::Hot ? "hot" : "light";
      text += concat(range, name, " [", level, code->isAheadOfTime ? ", saved" : "", "]\n");
    }
  });
  Checked<> written = writeAtomically(concat("/tmp/perf-", getpid(), ".map"), S_IRUSR | S_IWUSR,
                                      [&](int descriptor) { return writeAll(descriptor, bytesOf(text)); });
  if (!written.ok()) reportError(written.error());
}

} // namespace jaot
