#pragma once

#include "codegen/optimize/UserPasses.h"
#include "codegen/pipeline/Pipeline.h"
#include "runtime/base/Mutex.h"

namespace jaot::codegen {

class LlvmJit final : public JitCompiler {
public:
  Checked<CompiledCode*> compile(const CompileRequest& request) override;
  /// Sends all later code through these passes, which must outlast it.
  Checked<> usePasses(const UserPasses* user);

private:
  Checked<ObjectCode> generate(Unit& unit);
  Checked<std::unique_ptr<Unit>> translateAndKeepAlive(const CompileRequest& request, Bindings& bindings);

  Processor host_ = Processor::named("native").take();
  Mutex userLock_{"user passes"};
  const UserPasses* user_ = nullptr;
  std::unique_ptr<Pipeline> userPipeline_;
};

} // namespace jaot::codegen
