// The entry point of the library that executables carry.
#include "codegen/library/LlvmJit.h"

#include "codegen/link/Linker.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/linking/Unloading.h"
#include "runtime/threads/Thread.h"

namespace jaot::codegen {

Checked<CompiledCode*> LlvmJit::compile(const CompileRequest& request) {
  Bindings bindings;
  std::unique_ptr<Unit> unit = TRY(translateAndKeepAlive(request, bindings));
  Checked<ObjectCode> object = ObjectCode{};
  Thread::current().blocking([&] {
    object = generate(*unit);
    unit.reset();
  });
  Checked<CompiledCode*> code = object.ok() ? link(request, object->bytes, bindings) : object.error();
  if (user_ && !code.ok()) user_->reportFailure(request.method, code.error());
  return code;
}

Checked<> LlvmJit::usePasses(const UserPasses* user) {
  user_ = user;
  userPipeline_ = std::make_unique<Pipeline>(host_, user);
  TRY(userPipeline_->optimizer());
  return {};
}

Checked<ObjectCode> LlvmJit::generate(Unit& unit) {
  if (user_) {
    // A user's pass need not be safe to run on two threads.
    std::lock_guard guard(userLock_);
    return userPipeline_->compile(unit);
  }
  thread_local Pipeline pipeline(host_);
  return pipeline.compile(unit);
}

/// Profiles lead the translator to classes that nothing else may keep loaded.
Checked<std::unique_ptr<Unit>> LlvmJit::translateAndKeepAlive(const CompileRequest& request, Bindings& bindings) {
  unloading::Pause pause;
  std::unique_ptr<Unit> unit = TRY(translateMethod(request, bindings, host_));
  if (!metaspace::hasRoom(metaspace::User::Vm)) return Error{"the metadata space is full"};
  std::vector<const void*> named;
  for (const auto& symbol : bindings.targets) named.push_back(reinterpret_cast<void*>(symbol.second.address));
  for (const InlineScope& position : bindings.positions) named.push_back(position.method);
  llvm::append_range(named, bindings.inlinedMethods);
  for (auto [word, value] : bindings.assumedWords)
    named.insert(named.end(), {word, reinterpret_cast<void*>(uintptr_t{value})});
  bindings.codeOwner.emplace(unloading::ownerForCode(request.method, named));
  return unit;
}

} // namespace jaot::codegen

extern "C" jaot::JitCompiler* jaotJit() {
  // Without unwind tables, std::bad_alloc would end the process with no message.
  std::set_new_handler([] { jaot::fatal("the compiler is out of memory"); });
  static auto* jit = new jaot::codegen::LlvmJit;
  return jit;
}
