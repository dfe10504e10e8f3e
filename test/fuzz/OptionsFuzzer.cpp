// Tries the input as an argument file and as an environment variable, and applies the VM options in it.
#include "driver/common/PerfMap.h"
#include "driver/common/VmOptionTable.h"
#include "driver/setup/ArgumentFile.h"
#include "test/fuzz/InputFile.h"

using namespace jaot;

// An option names this, and no VM is linked here.
void jaot::writePerfMap() {}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  for (Checked<Words> words :
       {readArgumentFile(pathOfCopy({data, size})), splitOptionVariable("", textOf({data, size}))}) {
    vmOptions = {};
    if (words.ok()) VmOptionParser().applyAll(*words).ok();
  }
  return 0;
}
