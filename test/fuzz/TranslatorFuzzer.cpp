// Whatever the verifier accepts must become IR that LLVM's verifier accepts. The translator needs a VM, so one runs
// here.
#include "codegen/pipeline/Pipeline.h"
#include "driver/setup/Jdk.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Loading.h"
#include "runtime/threads/Thread.h"
#include "runtime/vm/Vm.h"

#include <llvm/IR/Verifier.h>

using namespace jaot;

namespace {

constinit KnownClass loaderClass{"java/security/SecureClassLoader"};
constinit KnownMethod loaderConstructor{loaderClass, "<init>", "()V"};

void translate(const CompileRequest& request) {
  static const codegen::Processor processor = codegen::Processor::named("native").take();
  codegen::Bindings bindings;
  auto unit = codegen::translateMethod(request, bindings, processor);
  if (unit.ok() && llvm::verifyFunction(*(*unit)->function, &llvm::errs())) __builtin_trap();
}

Result<> verifyAndTranslate(Bytes bytes) {
  Object* loader = TRY(construct(loaderConstructor));
  Class* klass = TRY(defineClass({.loader = loaderOf(loader), .bytes = bytes}));
  TRY(linkClass(klass));
  for (Method& method : klass->methods)
    for (Tier tier : {Tier::Light, Tier::Hot}) translate({.method = &method, .tier = tier});
  // The loader must not be unloaded under the translator.
  asm volatile("" : : "r"(loader));
  return {};
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  if (Checked<Jdk> jdk = selectJdk(JAOT_JDK); !jdk.ok()) fatal(jdk.error().message);
  vmOptions.properties.emplace_back("java.class.path", "");
  if (!startHostedVm()) fatal("the VM did not start");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Thread::current().unblocked([&] {
    if (!verifyAndTranslate({data, size}).ok()) takePendingException();
  });
  return 0;
}
