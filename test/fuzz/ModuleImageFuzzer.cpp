#include "frontend/image/ModuleImage.h"

using namespace jaot;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Checked<ModuleImage> image = ModuleImage::open({data, size});
  if (image.ok()) image->find(image->moduleOfPackage("a"), "a/B.class");
  return 0;
}
